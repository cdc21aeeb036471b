"""What the store hands out. Every value is immutable, so it can cross threads."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Literal, NamedTuple
from urllib.parse import quote

from lhs_runtime.ownership import Kind
from lhs_runtime.types import Action, Category, Change, Message, Person, Span

Due = date | datetime
State = Literal["suggested", "accepted", "done", "dismissed"]
Reason = Literal["not_a_todo", "not_mine", "already_done"]
Role = Literal["trigger", "support", "deadline", "update"]

PATIENCE = timedelta(days=7)
"""How long something without a deadline is awaited before a follow-up is offered."""


class View(StrEnum):
    """Snoozed to-dos are in SNOOZED, OPEN and ALL only. Suggestions from muted senders are in none."""

    REVIEW = "review"
    """Suggestions, and accepted to-dos that look done or cancelled. Newest mail first."""
    MAYBE = "maybe"
    """Suggestions that the model doubts. They are not in REVIEW."""
    TODAY = "today"
    """Accepted, and due today or earlier. This view and the next four are ordered by deadline."""
    UPCOMING = "upcoming"
    PROMISED = "promised"
    ASKED = "asked"
    WAITING = "waiting"
    SNOOZED = "snoozed"
    DONE = "done"
    DISMISSED = "dismissed"
    OPEN = "open"
    """Suggested or accepted."""
    ALL = "all"


class Todo(NamedTuple):
    """One row of the list: the user's edits laid over what the model found."""

    id: int
    uid: str
    """Unique across stores, and never changes."""
    revision: int
    """Rises with every change."""
    state: State
    kind: Kind
    title: str
    due: Due | None
    previous_due: Due | None
    """The deadline that later mail replaced."""
    mail_due: Due | None
    """The deadline according to the mail. It differs from `due` once the user has set their own."""
    news: Change | None
    """What the latest reply says, until the user answers it: with done, dismiss, or accept to keep the to-do."""
    person: Person | None
    """The other party."""
    message: int | None
    """The message that it first came up in. None for a to-do that was typed in."""
    subject: str
    confidence: float
    maybe: bool
    last_mail: datetime | None
    """When the newest of its sources was written."""
    snoozed_until: datetime | None
    reason: Reason | None
    """Why it was dismissed."""

    @property
    def is_open(self) -> bool:
        return self.state in ("suggested", "accepted")

    def overdue(self, now: datetime) -> bool:
        """`now` is in the user's zone. A day-only deadline lasts until that day ends."""
        if self.due is None or not self.is_open:
            return False
        return self.due < now if isinstance(self.due, datetime) else self.due < now.date()

    def long_awaited(self, now: datetime) -> bool:
        """Whether to offer a follow-up."""
        if self.kind != "waiting" or self.person is None or not self.is_open or self.news in ("done", "cancelled"):
            return False
        if self.due is None:
            return self.last_mail is not None and now - self.last_mail >= PATIENCE
        return self.overdue(now)


class Source(NamedTuple):
    """A stretch of a message's text that a to-do rests on."""

    message: int
    span: Span
    text: str
    role: Role
    """A `deadline` is a few words, the others are sentences. An `update` says that it is done, moved or cancelled."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredMessage:
    id: int
    message: Message
    message_id: str | None
    quoted: str
    skipped: str | None
    """Why the model did not read it."""
    category: Category | None
    actions: tuple[Action, ...]
    """The action graph."""

    @property
    def link(self) -> str | None:
        return message_link(self.message_id)


def message_link(message_id: str | None) -> str | None:
    """The `mid:` URL that opens a message in a mail client."""
    return f"mid:{quote(message_id, safe='@')}" if message_id else None
