"""The commands, from argument to output, with a scripted model."""

import json
import subprocess
import sys
from datetime import date
from email.message import EmailMessage

import pytest

from todo_desktop.cli import main
from todo_desktop.cli.listing import VIEWS
from todo_desktop.core import View

ME = "alex@example.com"
ASK = "Please send the budget by Friday."
ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e"


@pytest.fixture
def run(model, monkeypatch, capsys):
    model.finds(ASK, "recipient", "Send Dana the budget", due=date(2026, 5, 8), due_words="by Friday")
    monkeypatch.setattr("todo_desktop.core.extraction.load_engine", lambda _: model)
    monkeypatch.setattr("todo_desktop.core.app.ModelProcess", lambda _: model)

    def run(*argv, status=0):
        try:
            assert main([str(argument) for argument in argv]) == status
        except SystemExit as stop:
            assert stop.code == status
        run.out, run.err = capsys.readouterr()
        return [json.loads(line) for line in run.out.splitlines()] if "--json" in argv else run.out

    return run


@pytest.fixture
def write(tmp_path):
    (folder := tmp_path / "mail").mkdir()

    def write(name, text, **headers):
        message = EmailMessage()
        usual = {"From": "Dana <dana@example.org>", "To": ME, "Subject": "Budget", "Message-ID": f"<{name}@x>"}
        for header, value in (usual | {"Date": "Mon, 4 May 2026 09:00:00 +0200"} | headers).items():
            message[header.replace("_", "-")] = value
        message.set_content(text)
        (path := folder / f"{name}.eml").write_bytes(bytes(message))
        return path

    return write


def test_extract_prints_the_documented_json_and_stores_nothing(run, write, model, home):
    model.finds("The room is booked.", "done", "Book the room")
    text = f"🎉 {ASK} The room is booked."
    path = write("a", text)
    found = {"confidence": 0.9, "maybe": False}
    assert run("extract", path, "--me", "Alex <ALEX@example.com>", "--json") == [
        {
            "file": str(path),
            "subject": "Budget",
            "text": text,
            "todos": [
                {"kind": "request", "title": "Send Dana the budget", "due": "2026-05-08", **found}
                | {"sources": [{"start": 2, "end": 35, "text": ASK}]}
            ],
            "updates": [
                {"change": "done", "title": "Book the room", "due": None, **found}
                | {"sources": [{"start": 36, "end": 55, "text": "The room is booked."}]}
            ],
        }
    ]
    assert not home.exists()


def test_the_kind_depends_on_whose_mailbox_it_is(run, write):
    path = write("a", ASK, Cc="tom@example.org")
    for me, kinds in (("dana@example.org", ["waiting"]), ("tom@example.org", []), (f"a@b, {ME}", ["request"])):
        assert [todo["kind"] for todo in run("extract", path, "--me", me, "--json")[0]["todos"]] == kinds


def test_a_bad_message_is_named_and_the_rest_go_on(run, write, model, monkeypatch, tmp_path):
    analyse = model.analyse
    monkeypatch.setattr(model, "analyse", lambda mails: [1 / 0 if "Boom" in m.text else analyse([m])[0] for m in mails])
    paths = [
        tmp_path / "gone.eml",
        write("b", "Boom."),
        write("c", ASK, Auto_Submitted="auto-replied"),
        write("d", ASK),
    ]
    gone, boom, away, good = run("extract", *paths, "--me", ME, "--json", status=1)
    assert set(gone) == set(boom) == {"file", "error"}
    assert (away["todos"], bool(away["skipped"]), len(good["todos"])) == ([], True, 1)
    assert "Send Dana the budget" in run("import", *paths, "--me", ME, status=1)
    assert "gone.eml: " in run.err
    assert "b.eml: The model failed" in run.err


def test_extract_answers_a_batch_before_it_reads_the_next(run, write, model, monkeypatch, capsys):
    monkeypatch.setattr("todo_desktop.core.extraction.BATCH", 2)
    printed, analyse = [], model.analyse
    monkeypatch.setattr(model, "analyse", lambda m: printed.append(capsys.readouterr().out.count("\n")) or analyse(m))
    run("extract", *(write(f"m{n}", ASK) for n in range(5)), "--me", ME, "--json")
    assert printed == [0, 2, 2]


def test_from_import_to_done(run, write):
    folder = write("a", ASK).parent
    run("import", folder, "--me", ME)
    (todo,) = run("list", "--json")
    assert (todo["state"], todo["kind"], todo["due"]) == ("suggested", "request", "2026-05-08")
    assert [source["text"] for source in todo["sources"]] == [ASK]
    run("accept", todo["id"])
    run("edit", todo["id"], "--title", "Budget for Dana", "--due", "2026-06-01")
    assert run("import", folder, "--me", ME) == ""
    assert "1 seen before" in run.err
    assert [(t["state"], t["title"], t["due"]) for t in run("list", "--json")] == [
        ("accepted", "Budget for Dana", "2026-06-01")
    ]
    for command, state in ((["done"], "done"), (["dismiss", "--reason", "not-mine"], "dismissed")):
        run(*command, todo["id"])
        assert run("list", "--json") == []
        assert [todo["state"] for todo in run("list", "--all", "--json")] == [state]
    assert run("undo") == "Undone: Dismiss a to-do.\n"
    assert "Budget for Dana" in run("list", "--view", "done", "--search", "friday")


def test_the_list_shows_what_a_reply_changed(run, write, model):
    model.finds("Monday will do.", "moved", "Send Dana the budget", due=date(2026, 5, 11))
    run("import", write("b", "Monday will do.", In_Reply_To="<a@x>"), write("a", ASK), "--me", ME)
    assert "Mon 2026-05-11; was Fri 2026-05-08; moved" in run("list")
    (todo,) = run("list", "--json")
    assert (todo["previous_due"], todo["update"]["sources"][0]["text"]) == ("2026-05-08", "Monday will do.")


def test_add_snooze_mute_and_me(run, write):
    run("import", write("a", ASK), "--me", ME, "--me", "dana@example.org")
    assert run("me", "--forget", "dana@example.org") == f"{ME}\n"
    assert "request" in run("list")
    assert run("mute", "Dana@example.org") == "dana@example.org\n"
    assert run("add", "Buy milk").split() == ["2", "accepted", "commitment", "Buy", "milk"]
    run("snooze", 2, "--until", "tomorrow")
    assert [(todo["title"], bool(todo["snoozed_until"])) for todo in run("list", "--json")] == [("Buy milk", True)]
    assert run("mute", "--off", "dana@example.org") == ""


def test_escapes_in_mail_and_in_file_names_stay_inert(run, write, model, tmp_path):
    model.finds("Pay up", "recipient", f"Pay {ESCAPES}\nup")
    path = write("a", f"Pay up {ESCAPES}", Subject="=?utf-8?q?Hi=1B[2J?=", From="=?utf-8?q?D=1B[2J?= <d@example.org>")
    files = [path, tmp_path / f"{ESCAPES}.eml", "--me", ME]
    for argv, status in ((["extract", *files], 1), (["import", *files], 1), (["list"], 0)):
        for form in ([], ["--json"]):
            run(*argv, *form, status=status)
            assert (run.out + run.err).replace("\n", "").isprintable()
    assert "Pay \\x1b]0;owned\\x07" in run("list")


@pytest.mark.parametrize(
    "argv",
    [["nonsense"], ["extract", "a.eml"], ["extract", "a.eml", "--me", "alex"], ["done", "x"], ["edit", "1"]],
    ids=" ".join,
)
def test_a_wrong_call_exits_with_2(run, argv):
    run(*argv, status=2)
    assert "usage:" in run.err


def test_an_unknown_id_exits_with_1(run):
    run("done", 7, status=1)
    assert run.err == "todo-desktop: There is no to-do 7.\n"


def test_every_view_can_be_listed():
    assert set(VIEWS) == set(View) - {View.OPEN, View.ALL}


@pytest.mark.skipif(sys.platform in ("darwin", "win32"), reason="there is always a display")
def test_without_a_display_the_demo_prints_its_list(run, model, monkeypatch, home):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    model.finds("?", "recipient", "Answer the question")
    assert "Answer the question" in run("demo")
    assert len(model.read) > 30
    assert not home.exists()
    run(status=1)
    assert "no display" in run.err


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_quick_commands_load_nothing_heavy(argument):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "todo_desktop", argument], capture_output=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "todo_desktop" in loaded) == (0, True)
    assert not loaded & {"PySide6", "numpy", "spacy", "onnxruntime", "imapclient", "keyring", "fast_mail_parser"}
