"""Against a real Radicale."""

import io
import logging
import socket
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from dateutil.tz import UTC, gettz

from tests.core.letters import DANA, ME, add_account, mail
from tests.servers.dovecot import wait_until
from tests.servers.radicale import HOST, PASSWORD
from todo_desktop.calendars import dav
from todo_desktop.cli import main
from todo_desktop.core import App
from todo_desktop.core.accounts import UntrustedCertificate
from todo_desktop.core.calendars import keeper
from todo_desktop.errors import UserError

TITLE = "Send the budget"
STRANGER = """BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:other\r\nBEGIN:VTODO\r\nUID:{}\r\nDTSTAMP:20260501T000000Z\r
SUMMARY:Dentist\r\nEND:VTODO\r\nEND:VCALENDAR\r\n"""


def update(app):
    assert app.calendars.update() == []


def notes(app):
    return [note for _, note in app.calendars.status("server").notes]


def before_the_next_write(radicale, act):
    waiting = [act]
    earlier = radicale.hook

    def hook(request, answer):
        if request["REQUEST_METHOD"] in ("PUT", "DELETE") and waiting:
            waiting.pop()()
        return earlier(request, answer)

    radicale.hook = hook


@pytest.mark.parametrize("path", ["", "/.well-known/caldav", "/{}/", "/{}/Home/", "/no/such/page"])
def test_discovery(app, user, radicale, path):
    user.make_calendar("Diary", "VJOURNAL")
    user.make_calendar("Work", "VEVENT")
    found = app.calendars.discover(replace(user.server, url=f" {radicale.url}{path.format(user.name)} "), PASSWORD)
    assert [(calendar.name, calendar.forms) for calendar in found] == [
        ("Home", ("task", "event")),
        ("Work", ("event",)),
    ]
    with pytest.raises(UserError, match="only events"):
        app.calendars.connect(user.server, PASSWORD, found[1], "task")


def test_discovery_behind_a_web_site(app, user, radicale):
    def site(request, answer):
        if request["PATH_INFO"] == "/.well-known/caldav":
            return "301 Moved", [("Location", f"/{user.name}/")], b""
        return ("200 OK", [("Content-Type", "text/html")], b"<p>Hello") if request["PATH_INFO"] == "/" else answer()

    radicale.hook = site
    assert [calendar.name for calendar in app.calendars.discover(user.server, PASSWORD)] == ["Home"]


def test_create_edit_complete_and_reopen_here(app, user, radicale, budget, connect):
    connect()
    first = user.entries()[TITLE]
    assert (first.uid.value, first.due.value) == (budget.uid, date(2026, 5, 8))
    app.triage.edit(budget.id, title="Отчёт; 予算, now\\", due="2026-06-01T17:00+02:00", kind="waiting")
    update(app)
    (second,) = user.entries().values()
    assert (second.summary.value, second.due.value) == ("Отчёт; 予算, now\\", datetime(2026, 6, 1, 15, tzinfo=UTC))
    assert "Waiting on Dana" in second.description.value and second.valarm.trigger.value == timedelta(hours=-1)
    assert int(second.sequence.value) > int(first.sequence.value)
    for act, status in ((app.triage.done, "COMPLETED"), (app.triage.accept, "NEEDS-ACTION")):
        act([budget.id])
        update(app)
        (entry,) = user.entries().values()
        assert (entry.status.value, "completed" in entry.contents) == (status, status == "COMPLETED")
    update(app)
    create, *changes = radicale.writes()
    assert create["HTTP_IF_NONE_MATCH"] == "*"
    assert [write["HTTP_IF_MATCH"][0] for write in changes] == ['"'] * 3
    assert (app.calendars.status("server").summary, notes(app)) == ("Up to date.", [])


def test_complete_and_reopen_there(app, user, budget, connect):
    connect()
    user.change(budget, status="COMPLETED", completed=datetime(2026, 5, 6, tzinfo=UTC))
    app.triage.edit(budget.id, title="Send it")
    update(app)
    assert app.todos.get(budget.id).state == "done"
    assert user.entries()["Send it"].completed.value == datetime(2026, 5, 6, tzinfo=UTC)
    user.change(budget, status="NEEDS-ACTION", completed=None)
    update(app)
    assert app.todos.get(budget.id).state == "accepted"
    app.triage.undo()
    update(app)
    assert user.entries()["Send it"].status.value == "COMPLETED"


def test_events(app, user, budget, connect):
    (milk,) = app.triage.add("Buy milk").added
    connect("event")
    user.make_calendar("Another", "VTODO")
    offered = app.calendars.discover(user.server, PASSWORD)
    assert [(calendar.name, calendar.forms) for calendar in offered] == [("Home", ("event",)), ("Another", ("task",))]
    assert user.entries()[TITLE].dtend.value == date(2026, 5, 9)
    assert [entry.id for entry in app.calendars.status("server").undated] == [milk]
    app.triage.edit(milk, due="2026-06-01")
    app.triage.done([budget.id])
    update(app)
    assert set(user.entries()) == {f"✓ {TITLE}", "Buy milk"}
    assert "valarm" not in user.entries()[f"✓ {TITLE}"].contents
    app.triage.edit(milk, due="none")
    update(app)
    assert set(user.entries()) == {f"✓ {TITLE}"}


@pytest.mark.parametrize("in_a_race", [False, True])
def test_a_conflict_keeps_the_servers_change_and_sends_the_rest(app, user, radicale, budget, connect, in_a_race):
    def theirs():
        user.change(budget, summary="Their title", priority="1", x_colour="red", location=r"C:\Notes\new, 100%2C")

    connect()
    before_the_next_write(radicale, theirs) if in_a_race else theirs()
    app.triage.edit(budget.id, title="My title", due="2026-06-01")
    update(app)
    entry = user.entries()["Their title"]
    assert (entry.due.value, entry.priority.value, entry.x_colour.value) == (date(2026, 6, 1), "1", "red")
    assert entry.location.value == r"C:\Notes\new, 100%2C"
    assert app.todos.get(budget.id).title == "My title"
    assert notes(app) == ["Changed on both sides. The server keeps its own title."]
    for title in ("Their title", "Ours again"):
        app.triage.edit(budget.id, title=title)
        update(app)
    assert (list(user.entries()), notes(app)) == (["Ours again"], [])


def test_a_deadline_in_another_zone_is_no_change_but_a_moved_one_is_kept(app, user, budget, connect):
    app.triage.edit(budget.id, due="2026-06-01T15:00+00:00")
    connect()
    user.change(budget, due=datetime(2026, 6, 1, 17, tzinfo=gettz("Europe/Berlin")))
    app.triage.edit(budget.id, due="2026-06-02")
    update(app)
    assert user.entries()[TITLE].due.value == date(2026, 6, 2)
    moved = datetime(2026, 7, 1, 9, tzinfo=UTC)
    user.change(budget, due=moved)
    app.triage.done([budget.id])
    update(app)
    assert (user.entries()[TITLE].due.value, user.entries()[TITLE].status.value) == (moved, "COMPLETED")


@pytest.mark.parametrize("tags", ["marked weak", "weak", "missing"])
def test_servers_with_poor_etags(app, user, radicale, budget, connect, tags):
    def hook(request, answer):
        if tags == "weak" and request.get("HTTP_IF_MATCH", "*") != "*":
            return "412 Precondition Failed", [], b""
        request.pop("HTTP_ACCEPT_ENCODING", None)
        status, headers, body = answer()
        body = body.replace(b"getetag", b"other") if tags == "missing" else body.replace(b'getetag>"', b'getetag>W/"')
        return status, [header for header in headers if header[0] != "ETag"], body

    radicale.hook = hook
    connect()
    update(app)
    user.change(budget, description="Mine")
    if tags != "missing":
        before_the_next_write(radicale, lambda: user.change(budget, priority="1"))
    app.triage.edit(budget.id, title="New")
    update(app)
    entry = user.entries()["New"]
    assert (entry.description.value, "priority" in entry.contents) == ("Mine", tags != "missing")
    user.change(budget, status="COMPLETED")
    update(app)
    assert app.todos.get(budget.id).state == "done"


@pytest.mark.parametrize("theirs", [{}, {"description": "Notes"}, {"location": "Office"}])
def test_a_dismissed_one_is_withdrawn_unless_it_was_changed_there(app, user, budget, connect, theirs):
    connect()
    user.change(budget, **theirs)
    app.triage.dismiss([budget.id])
    update(app)
    assert list(user.entries()) == ([TITLE] if theirs else [])
    app.triage.undo()
    update(app)
    assert list(user.entries()) == [TITLE]


def test_one_deleted_there_stays_deleted_there_and_stays_on_the_list(app, user, budget, connect):
    connect()
    user.send("DELETE", f"Home/{budget.uid}.ics")
    app.triage.edit(budget.id, title="New")
    update(app)
    assert (user.entries(), app.todos.get(budget.id).state) == ({}, "accepted")
    assert "deleted on the server" in notes(app)[0]


def test_entries_that_are_not_ours_are_not_touched(app, user, radicale, budget, connect):
    (milk,) = app.triage.add("Buy milk").added
    paths = "Home/dentist.ics", f"Home/{budget.uid}.ics"
    for number, path in enumerate(paths):
        user.send("PUT", path, STRANGER.format(number))
    before = [user.send("GET", path) for path in paths]
    connect()
    assert "Buy milk" in user.entries() and "left alone" in notes(app)[0]
    app.triage.dismiss([budget.id, milk])
    update(app)
    assert [user.send("GET", path) for path in paths] == before
    assert not any("dentist" in request["PATH_INFO"] for request in radicale.requests)


@pytest.mark.parametrize("damage", [b"DTSTART:soon", b"SEQUENCE:1\nSEQUENCE:2", b"END:VEVENT", b"no colon"])
def test_an_entry_that_cannot_be_read_is_left_alone(app, user, radicale, budget, connect, damage):
    def hook(request, answer):
        request.pop("HTTP_ACCEPT_ENCODING", None)
        status, headers, body = answer()
        return status, headers, body.replace(b"TRANSP:TRANSPARENT", damage)

    connect("event")
    radicale.hook = hook
    app.triage.edit(budget.id, title="New")
    update(app)
    assert list(user.entries()) == [TITLE] and "left alone" in notes(app)[0]


def test_one_that_is_refused_does_not_hold_up_the_others(app, user, budget, connect):
    app.triage.add("Buy milk")
    user.send("PUT", "Home/imported.ics", STRANGER.format(budget.uid))
    connect()
    assert set(user.entries()) == {"Dentist", "Buy milk"}
    assert "HTTP 409" in notes(app)[0]


def test_changes_wait_out_an_outage_and_a_restart(app, home, model, user, radicale, budget, connect):
    connect()
    radicale.stop()
    app.triage.edit(budget.id, title="New")
    app.triage.add("Buy milk")
    assert "Cannot reach" in app.calendars.update()[0]
    assert app.calendars.status("server").summary.endswith("2 changes are waiting.")
    radicale.start()
    with App(home, model=model) as restarted:
        update(restarted)
    assert (set(user.entries()), app.calendars.status("server").summary) == ({"New", "Buy milk"}, "Up to date.")


def test_a_write_whose_answer_is_lost_is_not_taken_for_a_conflict(app, user, radicale, budget, connect):
    def lose(request, answer):
        real = answer()
        return ("502 Bad Gateway", [], b"") if request["REQUEST_METHOD"] == "PUT" else real

    connect()
    (milk,) = app.triage.add("Buy milk").added
    radicale.hook = lose
    assert app.calendars.update()
    app.triage.edit(budget.id, title="Second")
    assert app.calendars.update()
    assert set(user.entries()) == {"Second", "Buy milk"}
    radicale.reset()
    app.triage.edit(budget.id, title="Third")
    app.triage.edit(milk, title="Buy tea")
    update(app)
    assert (set(user.entries()), notes(app)) == ({"Third", "Buy tea"}, [])


def test_a_server_that_hangs(app, user, monkeypatch):
    monkeypatch.setattr(dav, "TIMEOUT_SECONDS", 0.2)
    with socket.create_server((HOST, 0)) as silent, pytest.raises(UserError, match="Cannot reach"):
        app.calendars.discover(replace(user.server, url=f"https://{HOST}:{silent.getsockname()[1]}"), PASSWORD)


def test_a_wrong_password_or_a_lost_calendar_stops_the_retries(app, user, radicale, vault, budget, connect):
    connect()
    (key,) = vault.entries
    vault.entries[key] = "wrong"
    assert "refused the user name or password" in app.calendars.update()[0]
    radicale.requests.clear()
    assert app.calendars.update() and radicale.requests == []
    connect()
    assert list(vault.entries.values()) == [PASSWORD]
    user.send("DELETE", "Home/")
    assert "no longer on" in app.calendars.update()[0]
    assert (app.calendars.status("server").halted, notes(app)) == (True, [])
    app.calendars.disconnect()
    assert (vault.entries, app.calendars.status("server")) == ({}, None)


def test_no_password_goes_to_an_unverified_server(app, user, radicale):
    server = replace(user.server, ca_file=None)
    with pytest.raises(UntrustedCertificate) as refusal:
        app.calendars.discover(server, PASSWORD)
    assert radicale.requests == []
    server = replace(server, pinned=refusal.value.certificate.fingerprint)
    assert app.calendars.discover(server, PASSWORD)
    radicale.requests.clear()
    radicale.start(radicale.authority.issue_cert(HOST, "localhost"))
    with pytest.raises(UntrustedCertificate, match="pinned"):
        app.calendars.discover(server, PASSWORD)
    radicale.start(radicale.authority.issue_cert("localhost"))
    with pytest.raises(UntrustedCertificate):
        app.calendars.discover(user.server, PASSWORD)
    assert radicale.requests == []


def test_nothing_is_sent_in_the_clear_or_to_another_site(app, user, radicale, monkeypatch):
    """Both guards are aimed at the tests' own server, which here counts as another computer."""
    monkeypatch.setattr(dav, "_THIS_COMPUTER", ())
    with pytest.raises(UserError, match="not encrypted"):
        app.calendars.discover(replace(user.server, url=f"http://{HOST}:{radicale.port}"), PASSWORD)

    def elsewhere(request, answer):
        request.pop("HTTP_ACCEPT_ENCODING", None)
        status, headers, body = answer()
        moved = f"calendar-home-set><href>https://localhost:{radicale.port}/".encode()
        return status, headers, body.replace(b"calendar-home-set><href>/", moved)

    radicale.hook = elsewhere
    with pytest.raises(UserError, match="points to another server"):
        app.calendars.discover(user.server, PASSWORD)


@pytest.mark.parametrize("url", ["", "ftp://127.0.0.1", "https://127.0.0.1:port", "https://me:secret@127.0.0.1"])
def test_a_bad_address_is_refused(app, user, url):
    with pytest.raises(UserError, match="server's address"):
        app.calendars.discover(replace(user.server, url=url), PASSWORD)


def test_no_secret_or_mail_in_logs_and_none_left_by_a_removed_account(app, home, model, user, connect, caplog):
    caplog.set_level(logging.DEBUG)
    account = add_account(app, "work@example.com")
    model.finds("Feed the axolotl.", "recipient", "Feed the axolotl")
    app.triage.accept(app.intake.add([mail(DANA, ME, "Feed the axolotl.")], account=account).added)
    connect()
    update(app)
    assert list(user.entries()) == ["Feed the axolotl"]
    logged = "".join(record.getMessage() for record in caplog.records if "vobject" not in record.name)
    assert "axolotl" not in logged and PASSWORD not in logged and "Basic " not in logged
    app.intake.remove_account(account)
    update(app)
    assert user.entries() == {}
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert b"axolotl" not in stored and PASSWORD.encode() not in stored


def test_the_background_sends_changes_recovers_and_takes_back(app, user, radicale, budget, connect, monkeypatch):
    for name, value in (("SETTLE_SECONDS", 0.01), ("BACK_OFF_SECONDS", (0.05,)), ("POLL_SECONDS", 3600)):
        monkeypatch.setattr(keeper, name, value)
    connect()
    app.calendars.start()
    for title in ("One", "Two"):
        app.triage.edit(budget.id, title=title)
        wait_until(lambda: not app.calendars.status("server").queued)
    radicale.stop()
    app.triage.edit(budget.id, title="Three")
    wait_until(lambda: app.calendars.status("server").problem)
    monkeypatch.setattr(keeper, "POLL_SECONDS", 0.05)
    radicale.start()
    wait_until(lambda: "Three" in user.entries())
    user.change(budget, status="COMPLETED")
    wait_until(lambda: app.todos.get(budget.id).state == "done")


def test_the_commands(user, radicale, budget, monkeypatch, capsys):
    def connect(*more):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
        return main(["calendar", "connect", radicale.url, "--user", user.name, *more])

    user.make_calendar("Work", "VEVENT")
    assert connect() == 1 and "--pin" in capsys.readouterr().err
    assert connect("--ca-file", radicale.ca_file) == 1 and "Work  (events)" in capsys.readouterr().err
    assert connect("--ca-file", radicale.ca_file, "--calendar", "home") == 0
    assert capsys.readouterr().out == f"Home on {HOST}, as tasks: Up to date.\n"
    assert main(["add", "Buy milk"]) == 0
    assert set(user.entries()) == {TITLE, "Buy milk"}
    radicale.stop()
    assert main(["done", str(budget.id)]) == 0 and "Cannot reach" in capsys.readouterr().err
    assert main(["calendar", "sync"]) == 1
    radicale.start()
    assert main(["calendar", "sync"]) == 0
    assert user.entries()[TITLE].status.value == "COMPLETED"
    assert (main(["calendar", "disconnect"]), main(["calendar", "disconnect"])) == (0, 1)
