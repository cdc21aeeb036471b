"""Whatever goes wrong, the list ends as after a clean run, and the user's edits are kept."""

import logging
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.servers.dovecot import HOST, wait_until
from tests.servers.relay import Cut
from tests.sync.child import KILLS
from tests.sync.errands import POISON, ErrandModel, crates, errand, fill, load, synced
from todo_desktop.core import App, View
from todo_desktop.core.inference import ModelProcess
from todo_desktop.mail.imap import signin

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "todo_desktop"]

pytestmark = pytest.mark.usefixtures("small_batches")


def listed(app):
    todos = app.todos.view(View.ALL)
    sources = app.todos.sources([todo.id for todo in todos])
    return sorted((todo.subject, todo.title, todo.kind, todo.state, len(sources[todo.id])) for todo in todos)


def child(mode, home):
    command = [sys.executable, "-m", "tests.sync.child", mode, home]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def finished(process):
    output = process.communicate()[0]
    assert process.returncode == 0
    return output


@pytest.fixture
def clean(home, mailbox, relay, tmp_path):
    """The list that a clean run gives, with `home` left as it was before that run: edited, and with mail waiting."""
    fill(mailbox, [0, 1])
    with App(home, model=ErrandModel()) as app:
        app.accounts.add(mailbox.account(port=relay.port))
        synced(app)
        first, second = app.todos.view(View.ALL)
        app.triage.edit(first.id, title="In my own words")
        app.triage.dismiss([second.id])
    fill(mailbox, range(2, 12))
    mailbox.deliver_all([errand(number, "dana@example.com", sender=mailbox.address) for number in (12, 13)], "Sent")
    with App(shutil.copytree(home, tmp_path / "clean"), model=ErrandModel()) as app:
        synced(app)
        assert crates(app) == list(range(14))
        assert {"In my own words", "dismissed"} <= {field for row in listed(app) for field in row}
        relay.commands.clear()
        return listed(app)


def test_killed_at_fifty_points(clean, home):
    finished(child("killed", home))
    survived = set()
    for number in range(KILLS):
        with App(home.with_name(str(number)), model=(model := ErrandModel())) as app:
            survived.add(stored := app.mailbox.count())
            assert synced(app).done == len(model.read) == 14 - stored  # The cursor is neither ahead nor behind.
            assert listed(app) == clean
    assert survived >= {2, 6, 10, 12}


@pytest.mark.parametrize("stays_down", [False, True])
def test_the_connection_is_cut_in_the_middle_of_a_fetch(clean, app, relay, stays_down):
    def cut(line):
        if b"weigh crate 6" in line:
            relay.on_answer = refuse if stays_down else lambda line: line
            raise Cut(line[:9])
        return line

    def refuse(line):
        raise Cut

    relay.on_answer = cut
    [status] = app.sync.run()
    assert relay.on_answer is not cut
    if stays_down:
        assert (status.state, len(crates(app))) == ("offline", 6)
        relay.on_answer = lambda line: line
        synced(app)
    assert listed(app) == clean


@pytest.mark.parametrize("word", [b"AUTHENTICATE", b"EXAMINE", b"BODY.PEEK"])
def test_the_server_hangs(clean, app, relay, monkeypatch, word):
    relay.on_command = lambda line: b"" if word in line else None
    with monkeypatch.context() as patch:
        patch.setattr(signin, "TIMEOUT_SECONDS", 0.4)
        [status] = app.sync.run()
    assert (status.state, status.problem) == ("offline", f"{HOST}:{relay.port} does not answer.")
    relay.on_command = lambda line: None
    synced(app)
    assert listed(app) == clean


def test_the_disk_is_full(clean, home):
    assert "store.sqlite3" in finished(child("out_of_space", home))
    with App(home, model=ErrandModel()) as app:
        assert 2 < len(crates(app)) < 14
        synced(app)
        assert listed(app) == clean


def test_a_message_crashes_the_worker(clean, home, mailbox):
    mailbox.deliver(errand(99, mailbox.address, text=POISON), "Sent")
    with App(home, model=ModelProcess(lambda: app.settings, load=load)) as app:
        synced(app)
        assert listed(app) == clean
        assert [stored.message.subject for stored in app.mailbox.passed_over(skipped=True)] == ["Crate 99"]
        assert synced(app).done == 0


def test_the_command_line_and_the_window_write_at_once(clean, app, home, model, relay):
    """While the window's sync is held in the model, the command line starts its own, and both front ends edit."""
    analyse, held, go = model.analyse, threading.Event(), threading.Event()
    model.analyse = lambda messages: held.set() or (go.wait(60) and analyse(messages))
    mine, other = sorted(app.todos.view(View.ALL), key=lambda todo: todo.title)
    app.sync.start()
    assert held.wait(60)
    logins = relay.count(b"AUTHENTICATE")
    second_sync = child("plain", home)
    wait_until(lambda: relay.count(b"AUTHENTICATE") > logins)
    edit = subprocess.Popen([*COMMAND, "edit", str(other.id), "--due", "2031-05-08"], cwd=ROOT, stdout=subprocess.PIPE)
    go.set()
    while edit.poll() is None:
        app.triage.edit(mine.id, due="2031-05-01")
        app.triage.edit(mine.id, due="2031-05-02")
    finished(edit)
    assert finished(second_sync) == "0\n"
    assert listed(app) == clean
    assert [str(app.todos.get(todo.id).due) for todo in (mine, other)] == ["2031-05-02", "2031-05-08"]


def test_logs_hold_no_mail_and_no_secret_even_at_their_most_talkative(app, mailbox, relay, model, caplog, capfd):
    def fail(messages):
        raise ValueError(messages[0].text)

    caplog.set_level(1)
    fill(mailbox, [1])
    for name in ("imapclient", "imapclient.imaplib"):
        caplog.set_level(logging.DEBUG, name)
    app.accounts.add(mailbox.account(port=relay.port, password_command=None), mailbox.password)
    add, app.intake.add = app.intake.add, lambda mails, **_: fail([mail.message for mail in mails])
    problem = app.sync.run()[0].problem
    app.intake.add = add
    relay.on_answer = lambda line: line.replace(b"BODY[] {", b'BODY[] "Please weigh crate 1. {')
    garbled = app.sync.run()[0].errors
    relay.on_answer = lambda line: line
    synced(app)
    assert "ValueError during a sync" in caplog.text
    said = f"{caplog.text} {capfd.readouterr()} {problem} {garbled}".lower()
    sign_in = next(line for line in relay.commands if b" " not in line).strip().decode()
    assert [word for word in ("crate", "dana", mailbox.password, sign_in.lower()) if word in said] == []


def test_a_whole_sync_with_the_real_model_connects_only_to_the_mail_server(app, mailbox, tmp_path):
    assert shutil.which("strace"), "this test needs: apt-get install strace"
    html = b'<p>Could you send me the budget by Friday?</p><img src="http://127.0.0.1:9/pixel.png">'
    raw = errand(1, mailbox.address).replace(b"text/plain", b"text/html").replace(b"Please weigh crate 1.", html)
    mailbox.deliver(raw)
    app.accounts.add(mailbox.account())
    trace = [
        "strace",
        "--follow-forks",
        "--seccomp-bpf",
        "--trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        tmp_path / "trace",
    ]
    done = subprocess.run([*trace, *COMMAND, "sync"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, "budget" in done.stderr) == (0, False)
    assert crates(app) == [1]
    places = re.findall(r'sin6?_port=htons\((\d+)\).*?"(.*?)"', (tmp_path / "trace").read_text())
    assert set(places) == {(str(mailbox.server.port), HOST)}
