"""Changing an entry on a server without losing what anyone changed there.

An entry has a few parts. Each is known by a mark, and is rewritten only while it bears a mark that this app gave it.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime
from hashlib import sha256
from typing import NamedTuple

from icalendar import Calendar, Component

from todo_desktop.calendars.ical import serialise
from todo_desktop.errors import UserError

Ours = Mapping[str, Collection[str]]
"""For each part, the marks that are this app's: one, or more while it is unknown whether a write got through."""

_PROPERTIES = {
    "title": ("SUMMARY",),
    "deadline": ("DTSTART", "DTEND", "DUE", "DURATION", "RRULE"),
    "notes": ("DESCRIPTION", "URL"),
    "kind": ("CATEGORIES",),
    "status": ("STATUS", "COMPLETED", "PERCENT-COMPLETE"),
}
_KNOWN = {"UID", "DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE", "TRANSP"}.union(*_PROPERTIES.values())


class NotOurs(UserError):
    def __init__(self) -> None:
        super().__init__("The server holds something else or something unreadable in its place, which is left alone.")


class Merge(NamedTuple):
    data: bytes | None
    """What to write, if anything."""
    ours: Ours
    """Once that has been written."""
    conflicts: Sequence[str]
    """The parts that were changed on both sides. They stay as they are on the server."""


def marks(entry: Component) -> dict[str, str]:
    """Digests that are the same however a server spells the values. The status is open, done or cancelled."""
    values = {part: [_plain(entry.get(name)) for name in names] for part, names in _PROPERTIES.items()}
    values["reminder"] = [_plain(alarm.get("TRIGGER")) for alarm in entry.subcomponents]
    values["additions"] = sorted(name for name in entry if name not in _KNOWN and not name.startswith("X-"))
    digests = {part: sha256(repr(found).encode()).hexdigest()[:16] for part, found in values.items()}
    status = str(entry.get("STATUS", "COMPLETED" if "COMPLETED" in entry else "")).upper()
    return digests | {"status": {"COMPLETED": "done", "CANCELLED": "cancelled"}.get(status, "open")}


class ServerCopy:
    def __init__(self, data: str, uid: str) -> None:
        try:
            self._calendar = Calendar.from_ical(data.encode())
            entries = [part for part in self._calendar.subcomponents if part.name != "VTIMEZONE"]
            (self._entry,) = (entry for entry in entries if "RECURRENCE-ID" not in entry)
            self._sequence = int(self._entry.get("SEQUENCE", 0))
            self.marks = marks(self._entry)
        except (ValueError, TypeError):
            raise NotOurs from None
        # What the parser could not read would be lost in writing it back.
        if self._entry.get("UID") != uid or any(part.errors for part in self._calendar.walk()):
            raise NotOurs

    def is_untouched(self, ours: Ours) -> bool:
        return all(mark in ours[part] for part, mark in self.marks.items())

    def merge(self, wanted: Component, ours: Ours) -> Merge:
        """Call it once."""
        if wanted.name != self._entry.name:
            raise NotOurs
        new = marks(wanted)
        differing = [part for part in new if new[part] != self.marks[part]]
        theirs = {part for part in differing if self.marks[part] not in ours[part]}
        conflicts = [part for part in ("title", "deadline", "status") if part in theirs and new[part] not in ours[part]]
        if "deadline" in theirs and "reminder" in differing and wanted.subcomponents:
            theirs.add("reminder")  # It would count back from a deadline that may be gone.
        after = {part: ours[part] if part in theirs else [new[part]] for part in new}
        if not (changing := [part for part in differing if part not in theirs]):
            return Merge(None, after, conflicts)
        if "reminder" in changing:
            self._entry.subcomponents = wanted.subcomponents
        for name in ("DTSTAMP", "LAST-MODIFIED", *(name for part in changing for name in _PROPERTIES.get(part, ()))):
            if name in wanted:
                self._entry[name] = wanted[name]
            else:
                self._entry.pop(name, None)
        self._entry["SEQUENCE"] = max(self._sequence + 1, wanted.get("SEQUENCE"))
        return Merge(serialise(self._calendar), after, conflicts)


def _plain(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_plain, value))
    when = getattr(value, "dt", None)
    if isinstance(when, datetime) and when.tzinfo:
        return when.astimezone(UTC).isoformat()
    if when is not None:
        return when.isoformat() if isinstance(when, date) else str(when)
    if not isinstance(value, str) and hasattr(value, "to_ical"):
        return repr(value.to_ical())
    return " ".join(str(value or "").split())
