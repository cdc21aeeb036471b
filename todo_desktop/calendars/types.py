"""What leaves the app for a calendar, and where it goes. Light to import."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from lhs_runtime.ownership import Kind

Form = Literal["event", "task"]
ListFormat = Literal["csv", "markdown", "todotxt", "json"]
Format = Form | ListFormat
SUFFIXES: dict[Format, str] = {
    "event": ".ics",
    "task": ".ics",
    "csv": ".csv",
    "markdown": ".md",
    "todotxt": ".txt",
    "json": ".json",
}


class Program(NamedTuple):
    name: str
    form: Form


PROGRAMS = {
    "google": Program("Google Calendar", "event"),
    "outlook": Program("Outlook", "event"),
    "apple": Program("Apple Calendar", "event"),
    "thunderbird": Program("Thunderbird", "task"),
    "nextcloud": Program("Nextcloud", "task"),
    "other": Program("Another calendar", "event"),
}
"""Every calendar shows events, and some ignore tasks."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One to-do. Each text is one line with no control characters, and empty if there is none."""

    id: int
    uid: str
    sequence: int
    status: Literal["open", "done", "cancelled"]
    kind: Kind
    title: str
    due: date | datetime | None
    person: str
    subject: str
    sentence: str
    link: str
    created: datetime
    modified: datetime
    closed: datetime | None

    def fits(self, format: Format) -> bool:
        """An event needs a day."""
        return format != "event" or self.due is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class DavServer:
    """Nothing here is secret."""

    url: str
    username: str
    password_command: str | None = None
    ca_file: str | None = None
    pinned: str | None = None


class DavCalendar(NamedTuple):
    url: str
    name: str
    forms: tuple[Form, ...]
    """Those that it takes, the better one first."""
