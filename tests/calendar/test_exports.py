"""Exports, read back by vobject, which shares no code with the library that wrote them."""

import csv
import io
import json
import random
import stat
from datetime import UTC, date, datetime, timedelta

import pytest
import vobject

from tests.core.letters import DANA, ME, mail
from todo_desktop.cli import calendar as commands
from todo_desktop.cli import main
from todo_desktop.core import View
from todo_desktop.core.calendars import PROGRAMS
from todo_desktop.errors import UserError


def add(app, title, due=""):
    (todo,) = app.triage.add(title, due=due).added
    return todo


def parsed(data):
    calendar = vobject.readOne(data.decode(), validate=True)
    assert calendar.version.value == "2.0"
    return list(calendar.components())


def exported(app, form, todos=None):
    return parsed(app.exports.make(form, todos).render())


def text(app, format):
    return app.exports.make(format).render().decode()


@pytest.mark.parametrize("form", ["event", "task"])
def test_an_entry_has_the_title_deadline_reminder_sentence_and_link(app, budget, form):
    (entry,) = exported(app, form)
    link = "mid:a%2Fb%2B1@example.org"
    assert (entry.summary.value, entry.uid.value, entry.url.value) == ("Send the budget", budget.uid, link)
    assert entry.description.value.splitlines() == [
        "“Please send the budget by Friday.”",
        "Asked by Dana Reyes",
        "Subject: Budget",
        link,
    ]
    assert entry.dtstamp.value == app.now()
    assert (entry.valarm.action.value, entry.valarm.trigger.value) == ("DISPLAY", timedelta(hours=-15))
    if form == "event":
        assert (entry.name, entry.dtstart.value, entry.dtend.value) == ("VEVENT", date(2026, 5, 8), date(2026, 5, 9))
    else:
        assert (entry.name, entry.due.value, entry.status.value) == ("VTODO", date(2026, 5, 8), "NEEDS-ACTION")
        assert entry.valarm.trigger.params["RELATED"] == ["END"]


@pytest.mark.parametrize(
    ("home_zone", "typed", "instant"),
    [
        ("Europe/Berlin", "2026-10-24 17:00", "2026-10-24 15:00"),
        ("Europe/Berlin", "2026-10-25 17:00", "2026-10-25 16:00"),
        ("America/New_York", "2027-03-14 01:55", "2027-03-14 06:55"),
        ("America/New_York", "2027-03-14 03:00", "2027-03-14 07:00"),
        ("Australia/Lord_Howe", "2026-10-04 09:00", "2026-10-03 22:00"),
        ("America/Los_Angeles", "2026-12-31T23:30+05:45", "2026-12-31 17:45"),
    ],
)
def test_a_time_is_the_same_instant_across_zones_and_daylight_saving(app, zone, home_zone, typed, instant):
    zone(home_zone)
    add(app, "Call", typed)
    due = datetime.fromisoformat(instant).replace(tzinfo=UTC)
    (event,), (task,) = exported(app, "event"), exported(app, "task")
    assert (task.due.value, event.dtstart.value, event.dtend.value) == (due, due, due + timedelta(minutes=15))
    assert "TZID" not in text(app, "event") + text(app, "task")


@pytest.mark.parametrize("home_zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_day_stays_that_day_in_every_zone(app, zone, home_zone):
    zone(home_zone)
    add(app, "Pay", "2026-12-31")
    assert "DTSTART;VALUE=DATE:20261231\r\nDTEND;VALUE=DATE:20270101\r\n" in text(app, "event")
    assert "DUE;VALUE=DATE:20261231\r\n" in text(app, "task")


def test_long_lines_and_other_scripts_survive(app):
    pieces = [*"ab ,;:\"\\'^é", "\\n", "\\N", "%2C", "予算を送る", "Отчёт", "تقرير", "बजट", "👩‍💻", "END:VTODO"]
    chance = random.Random(7)
    for _ in range(60):
        add(app, "x" + "".join(chance.choices(pieces, k=chance.randrange(1, 90)))[:490])
    data = app.exports.make("task").render()
    assert {e.uid.value: e.summary.value for e in parsed(data)} == {t.uid: t.title for t in app.todos.view(View.ALL)}
    assert all(len(line) <= 75 and "\n" not in line.decode() for line in data.split(b"\r\n"))


def test_mail_cannot_add_properties(app, model):
    sentence = "Pay\r\nATTENDEE:mailto:x@example.org\r\n\x1b[2Jnow."
    model.finds(sentence, "recipient", "Pay\nEND:VTODO")
    changes = app.intake.add([mail(DANA, ME, sentence, subject="a\rB:c", message_id="x\r\nATTACH:y@z")])
    (entry,) = exported(app, "task", changes.added)
    assert entry.summary.value == "Pay END:VTODO"
    assert {"attendee", "attach", "b"}.isdisjoint(entry.contents)
    assert "\x1b" not in entry.description.value


def test_a_second_export_updates_the_first(app, budget):
    seen = exported(app, "task")
    for change in (lambda: app.triage.edit(budget.id, due="2026-06-01"), app.triage.undo):
        change()
        seen += exported(app, "task")
    assert {entry.uid.value for entry in seen} == {budget.uid}
    first, second, third = (int(entry.sequence.value) for entry in seen)
    assert first < second < third
    app.triage.done([budget.id])
    assert exported(app, "task") == []
    assert exported(app, "task", [budget.id])[0].status.value == "COMPLETED"
    app.triage.dismiss([budget.id])
    assert exported(app, "event", [budget.id])[0].status.value == "CANCELLED"


def test_only_accepted_ones_go_and_an_event_needs_a_day(app, model, budget):
    model.finds("Call me.", "recipient", "Call Dana")
    app.intake.add([mail(DANA, ME, "Call me.")])
    app.triage.snooze([add(app, "Buy milk")], date(2026, 7, 1))
    events = app.exports.make("event")
    assert ([e.title for e in events.entries], [e.title for e in events.undated]) == (["Send the budget"], ["Buy milk"])
    assert [entry.summary.value for entry in exported(app, "task")] == ["Send the budget", "Buy milk"]


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1+1", 'a; "=cmd|x'])
def test_no_cell_is_a_formula_whichever_way_the_sheet_is_split(app, title):
    add(app, title)
    (row,) = csv.DictReader(io.StringIO(text(app, "csv")))
    assert row["title"].replace("'", "") == title
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text(app, "csv")), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip(' "').startswith(tuple("=+-@＝")) for cell in cells)


def test_lists(app, zone, budget):
    zone("Europe/Berlin")
    add(app, "x (A) [see](http://example.org) <b>+this</b> @home due:now", "2026-06-01T12:30+00:00")
    add(app, "1. Stretch")
    link = "mid:a%2Fb%2B1@example.org"
    assert text(app, "markdown").splitlines() == [
        "- [ ] Send the budget (Dana Reyes; due 2026-05-08)",
        f"  > Please send the budget by Friday. [mail]({link})",
        r"- [ ] x (A) \[see\](http://example.org) \<b\>+this\</b\> @home due:now (due 2026-06-01 14:30)",
        r"- [ ] 1\. Stretch",
    ]
    assert text(app, "todotxt").splitlines()[:2] == [
        f"2026-05-05 Send the budget @request due:2026-05-08 {link}",
        "2026-05-05 x (A) [see](http://example.org) <b>+this</b> @ home due: now @commitment due:2026-06-01 at:1430",
    ]
    first, second, _ = json.loads(text(app, "json"))
    assert (first["sentence"], first["link"]) == ("Please send the budget by Friday.", link)
    assert (second["due"], second["person"]) == ("2026-06-01T12:30:00+00:00", None)


def test_the_export_command(app, budget, tmp_path, capsysbinary):
    milk = add(app, "Buy milk")
    assert main(["export", "--for", "google"]) == 0
    out, err = capsysbinary.readouterr()
    assert [entry.name for entry in parsed(out)] == ["VEVENT"]
    assert f"{milk}  Buy milk".encode() in err and f"edit {milk} --due".encode() in err
    assert main(["export", str(milk), "--as", "event"]) == 1
    assert main(["export", "--as", "task", "-o", str(file := tmp_path / "list")]) == 0
    assert [entry.name for entry in parsed(file.read_bytes())] == ["VTODO", "VTODO"]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert main(["export", "--as", "csv", "-o", str(file)]) == 0
    assert file.read_bytes().startswith(b"\xef\xbb\xbfid,title,due")
    assert main(["export", "--as", "task", "-o", str(tmp_path / "no" / "such")]) == 1
    assert main(["export", "99", "--as", "task"]) == 1
    with pytest.raises(SystemExit, match="2"):
        main(["export"])
    assert tuple(PROGRAMS) == commands.PROGRAMS


def test_a_file_is_kept_current_by_every_command(budget, tmp_path):
    file = tmp_path / "to-dos.ics"
    assert main(["calendar", "file", str(file), "--for", "apple"]) == 0
    file.chmod(0o640)
    main(["edit", str(budget.id), "--due", "2026-06-01"])
    assert [entry.dtstart.value for entry in parsed(file.read_bytes())] == [date(2026, 6, 1)]
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    main(["done", str(budget.id)])
    assert parsed(file.read_bytes()) == []
    main(["calendar", "file", "--off"])
    main(["undo"])
    assert parsed(file.read_bytes()) == []


def test_another_programs_file_is_never_replaced(app, budget, tmp_path):
    file, theirs = tmp_path / "holidays.ics", b"BEGIN:VCALENDAR\r\nPRODID:other\r\nEND:VCALENDAR\r\n"
    app.calendars.keep_file(file, "task")
    file.write_bytes(theirs)
    assert "another program" in app.calendars.update()[0]
    with pytest.raises(UserError, match="another program"):
        app.calendars.keep_file(file, "event")
    assert file.read_bytes() == theirs
