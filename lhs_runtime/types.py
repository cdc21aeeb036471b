"""What goes into the model and what comes out. Importing this module loads no model."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple, get_args

Doer = Literal["sender", "recipient"]
Change = Literal["done", "moved", "cancelled"]
Category = Literal["work", "private", "bulk"]

DOERS: tuple[str, ...] = get_args(Doer)


class Span(NamedTuple):
    """Characters `[start, end)` of a message's text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


class Person(NamedTuple):
    name: str
    """The display name; may be empty."""
    address: str
    """In lower case."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    sender: Person
    to: tuple[Person, ...] = ()
    cc: tuple[Person, ...] = ()
    subject: str = ""
    date: datetime | None = None
    """When it was written, in the sender's zone. Without it no deadline is resolved."""
    text: str
    """What the sender wrote in this message, without quotes. Every span points into it."""
    previous: str = ""
    """The text of the message that this one answers or forwards."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    title: str
    confidence: float
    maybe: bool
    """The model has its doubts: show it apart from the others."""
    sources: tuple[Span, ...]
    """The trigger sentence, then the sentences that support it."""
    due: date | datetime | None = None
    due_words: Span | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Task(Finding):
    """Work that the message leaves for someone, whoever's mailbox it is in."""

    doer: Doer
    assignees: tuple[str, ...] = ()
    """The recipients that a request singles out. Empty for a promise."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Update(Finding):
    """News about something that was asked or promised earlier."""

    change: Change


@dataclass(frozen=True, slots=True)
class Action:
    """One triple of the action graph."""

    subject: str
    predicate: str
    object: str
    """Empty when the verb has none."""
    sentence: Span
    highlight: float
    """The action highlight classifier's probability."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    tasks: tuple[Task, ...] = ()
    updates: tuple[Update, ...] = ()
    actions: tuple[Action, ...] = ()
    """The action graph, built only for a message with a task or an update."""
    category: Category | None = None
    skipped: str | None = None
    """Why the model did not read the message."""


ModelChoice = Literal["auto", "full", "distilled"]


@dataclass(frozen=True, slots=True)
class ModelStatus:
    """Which model is running, and why."""

    name: Literal["full", "distilled"]
    device: Literal["cuda", "cpu"]
    reason: str

    def __str__(self) -> str:
        return f"{self.name.capitalize()} model on the {'GPU' if self.device == 'cuda' else 'CPU'}: {self.reason}"


class ModelError(Exception):
    """A model cannot be run, or trained, as asked. The text is meant for the user."""
