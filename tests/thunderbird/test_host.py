"""The app's side, over a real pipe."""

import base64
import io
import json
import os
import struct
import subprocess
import sys
import threading
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.core.letters import everything, only, sources
from tests.thunderbird.mails import ME, letter
from todo_desktop.cli import main
from todo_desktop.core import App
from todo_desktop.thunderbird import frames, install
from todo_desktop.thunderbird.host import serve

ASKED = "Please send the budget by Friday."
TEXT = f"Hi 🎉! {ASKED} And bring\nsome *cake*!\n\nOn Friday, Tom wrote:\n> Water the plants."


class AddOn:
    def __init__(self, requests, answers):
        self._requests, self._answers = requests, frames.read_frames(answers)

    def send(self, body):
        self._requests.write(struct.pack("=I", len(body)) + body)
        self._requests.flush()
        return json.loads(next(self._answers))

    def ask(self, op, **values):
        answer = self.send(json.dumps({"id": 7, "op": op} | values).encode())
        assert answer["id"] == 7
        return answer.get("result") or answer["error"]

    def open(self, raw, me=(ME,)):
        return self.ask("open", raw=base64.b64encode(raw).decode(), me=me)


@pytest.fixture
def addon(home, model):
    model.finds(ASKED, "recipient", "Send the budget", due=date(2026, 5, 8), due_words="by Friday")
    (their_in, our_out), (our_in, their_out) = (
        [os.fdopen(end, mode) for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)] for _ in range(2)
    )
    host = threading.Thread(target=serve, args=(home, their_in, their_out, lambda home: App(home, model=model)))
    host.start()
    with their_in, their_out, our_in:
        with our_out:
            yield AddOn(our_out, our_in)
        host.join()


def test_open_accept_edit_and_dismiss(addon, app):
    shown = addon.open(letter("Budget", TEXT))
    (todo,) = shown["todos"]
    assert (todo["state"], todo["kind"], todo["due"]) == ("suggested", "request", "2026-05-08")
    assert todo["sources"] == [
        {"role": "trigger", "text": ASKED, "lead": "Hi 🎉! "},
        {"role": "deadline", "text": "by Friday", "lead": "Hi 🎉! Please send the budget "},
    ]
    about = {"message": shown["message"], "todo": todo["id"]}
    assert addon.ask("accept", **about)["todos"][0]["state"] == only(app).state == "accepted"
    assert "Cannot tell which day" in addon.ask("edit", **about, title="Lost", due="whenever")
    addon.ask("edit", **about, title="Budget", kind="waiting")
    assert (only(app).title, only(app).kind, only(app).due) == ("Budget", "waiting", date(2026, 5, 8))
    addon.ask("dismiss", **about)
    assert addon.open(letter("Budget", TEXT))["todos"][0]["state"] == "dismissed"


def test_a_reply_shows_the_to_do_that_it_answers(addon, model):
    model.finds("It is attached.", "done", "Send the budget")
    addon.open(letter("Budget", TEXT))
    reply = letter("Re", "It is attached.", From=ME, To="dana@example.org", In_Reply_To="<Budget@example.org>")
    (todo,) = addon.open(reply)["todos"]
    assert (todo["news"], [source["role"] for source in todo["sources"]]) == ("done", ["update"])


def test_a_selection_becomes_a_to_do(addon, app):
    message = addon.open(letter("Budget", TEXT))["message"]
    shown = addon.ask("add", message=message, selected=" bring some\xa0cake")
    assert ([todo["title"] for todo in shown["todos"]], shown["note"]) == (
        ["Send the budget", "bring some *cake*!"],
        None,
    )
    assert sources(app, everything(app)[1]) == ["bring\nsome *cake*!"]
    shown = addon.ask("add", message=message, selected="Water the plants.")
    assert "not linked" in shown["note"] and everything(app)[2].title == "Water the plants"


@pytest.mark.parametrize("sync_first", [False, True])
def test_no_duplicate_whoever_sees_it_first_and_it_goes_with_its_account(addon, app, model, mailbox, sync_first):
    account = app.accounts.add(mailbox.account())
    raw = letter("Budget", TEXT, date=datetime.now(UTC), To=account.address)
    mailbox.deliver(raw)
    if sync_first:
        app.sync.run()
    shown = addon.open(b"X-Mozilla-Status: 0001\r\n" + raw.replace(b"\n", b"\r\n"), me=[account.address])
    addon.ask("accept", message=shown["message"], todo=shown["todos"][0]["id"])
    assert [status.problem for status in app.sync.run()] == [None]
    assert (only(app).state, app.mailbox.count(), len(model.read)) == ("accepted", 1, 1)
    app.accounts.remove(account.address)
    assert (everything(app), app.mailbox.count()) == ([], 0)


def test_bad_requests_get_an_answer_and_the_host_goes_on(addon, monkeypatch):
    assert "your own address" in addon.open(letter("Budget", TEXT), me=[])
    assert addon.open(b"") == "It is empty."
    assert "error" in addon.send(b"{not json")
    assert "does not match" in addon.ask("format the disk")
    assert "no to-do 99" in addon.ask("accept", todo=99)
    assert "not a kind" in addon.ask("edit", todo=1, kind="chore")
    with monkeypatch.context() as patch:
        patch.setattr(frames, "LONGEST_ANSWER", 300)
        assert "more to show" in addon.open(letter("Budget", TEXT))
    assert len(addon.open(letter("Budget", TEXT))["todos"]) == 1


@pytest.mark.parametrize("stream", [b"\x05", b"\x05\0\0\0{}", b"\xff\xff\xff\xff{}"])
def test_a_cut_or_absurd_frame_ends_the_stream(stream):
    assert list(frames.read_frames(io.BytesIO(stream))) == []


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "user")
    return tmp_path / "user"


@pytest.mark.skipif(sys.platform != "linux", reason="it would register the host for real")
def test_install_registers_a_host_that_runs(user_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TODO_DESKTOP_HOME", str(home := tmp_path / "it's my $HOME é"))
    xpi = tmp_path / "a.xpi"
    assert main(["thunderbird", "install", "-o", str(xpi)]) == 0
    manifest = user_folder / ".mozilla/native-messaging-hosts/todo_desktop.json"
    host = json.loads(manifest.read_text())
    with zipfile.ZipFile(xpi) as archive:
        addon = json.loads(archive.read("manifest.json"))
    assert host["allowed_extensions"] == [addon["browser_specific_settings"]["gecko"]["id"]]
    with App(home) as app:
        app.triage.add("Buy milk")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([host["path"], str(manifest), "id"], env={}, cwd="/", **pipes) as process:
        AddOn(process.stdin, process.stdout).ask("done", todo=1)
    with App(home) as app:
        assert (process.returncode, only(app).state) == (0, "done")
    assert main(["thunderbird", "uninstall"]) == 0
    assert not manifest.exists() and (home / "store.sqlite3").exists()


def test_where_macos_and_windows_are_told(user_folder, home, monkeypatch):
    assert install.install(home, platform="darwin")[0].parent == user_folder / "Library/Mozilla/NativeMessagingHosts"
    monkeypatch.setitem(sys.modules, "winreg", registry := Mock())
    manifest, _ = install.install(home / "100%", platform="win32")
    key = registry.HKEY_CURRENT_USER, r"Software\Mozilla\NativeMessagingHosts\todo_desktop"
    registry.SetValue.assert_called_once_with(*key, registry.REG_SZ, str(manifest))
    assert Path(json.loads(manifest.read_text())["path"]).read_bytes().endswith(b'100%%"\r\n')
    install.uninstall(home / "100%", "win32")
    registry.DeleteKey.assert_called_once_with(*key)
