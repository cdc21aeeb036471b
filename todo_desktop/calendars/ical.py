"""Entries as iCalendar (RFC 5545). Times are written in UTC, so no file needs a time zone's rules."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from icalendar import Alarm, Calendar, Component, Event, Todo, vText

from todo_desktop.calendars.types import Entry, Form

PRODUCT = "-//todo-desktop//EN"

_KINDS = {
    "commitment": ("I promised", "Promised to"),
    "request": ("Asked of me", "Asked by"),
    "waiting": ("Waiting on others", "Waiting on"),
}
_TASK_STATUS = {"open": "NEEDS-ACTION", "done": "COMPLETED", "cancelled": "CANCELLED"}
_EVENT_LENGTH = timedelta(minutes=15)
_BEFORE_A_TIME = timedelta(hours=1)
_BEFORE_A_DAY = timedelta(hours=15)  # Nine in the morning of the day before.


class _Verbatim(vText):
    r"""icalendar would write the "\N" of "C:\Notes" as a line break."""

    def to_ical(self) -> bytes:
        return rb"\\N".join(vText(piece).to_ical() for piece in self.split("\\N"))


def render(entries: Iterable[Entry], form: Form, *, feed: bool = False) -> bytes:
    """A `feed` has a name and asks to be read again. Some programs would import such a file as a new calendar."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", PRODUCT)
    if feed:
        calendar.add("x-wr-calname", "To-dos")
        calendar.add("x-published-ttl", "PT15M")
    for entry in entries:
        calendar.add_component(component(entry, form))
    return serialise(calendar)


def serialise(calendar: Component) -> bytes:
    for part in calendar.walk():
        for name, value in part.items():
            if isinstance(value, vText) and "\\N" in value:
                part[name] = _Verbatim(str(value), params=value.params)
    return bytes(calendar.to_ical())


def component(entry: Entry, form: Form) -> Component:
    made = Event() if form == "event" else Todo()
    due = entry.due.astimezone(UTC).replace(microsecond=0) if isinstance(entry.due, datetime) else entry.due
    timed = isinstance(due, datetime)
    values: dict[str, object] = {
        "uid": entry.uid,
        "sequence": entry.sequence,
        "dtstamp": entry.modified,
        "created": entry.created,
        "last-modified": entry.modified,
        "summary": f"✓ {entry.title}" if form == "event" and entry.status == "done" else entry.title,
        "description": _description(entry) or None,
        "url": entry.link or None,
        "categories": [_KINDS[entry.kind][0]],
    }
    if form == "task":
        values |= {"due": due, "status": _TASK_STATUS[entry.status]}
        if entry.status == "done":
            values |= {"completed": entry.closed, "percent-complete": 100}
    else:
        assert due
        end = due + (_EVENT_LENGTH if timed else timedelta(days=1))
        values |= {"dtstart": due, "dtend": end, "transp": "TRANSPARENT"}
        if entry.status == "cancelled":
            values["status"] = "CANCELLED"
    for name, value in values.items():
        if value is not None:
            made.add(name, value)
    if due and entry.status == "open":
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", "A to-do is due")
        ahead = _BEFORE_A_TIME if timed else _BEFORE_A_DAY
        alarm.add("trigger", -ahead, {"related": "END"} if form == "task" else {})
        made.add_component(alarm)
    return made


def _description(entry: Entry) -> str:
    """It repeats the link, since few programs show the URL property."""
    lines = (
        entry.sentence and f"“{entry.sentence}”",
        entry.person and f"{_KINDS[entry.kind][1]} {entry.person}",
        entry.subject and f"Subject: {entry.subject}",
        entry.link,
    )
    return "\n".join(filter(None, lines))
