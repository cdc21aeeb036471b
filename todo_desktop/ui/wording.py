"""How dates, people and to-dos are put into words."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from PySide6.QtCore import QDate, QLocale, QTime

from lhs_runtime.types import ModelStatus, Person
from todo_desktop.core import Due, Kind, Reason, Todo
from todo_desktop.ui.widgets import one_line


class KindWords(NamedTuple):
    alone: str
    before_name: str
    color: str


class Remark(NamedTuple):
    text: str
    color: str


KINDS: dict[Kind, KindWords] = {
    "commitment": KindWords("I promised", "Promised to", "violet"),
    "request": KindWords("Asked of me", "Asked by", "accent"),
    "waiting": KindWords("Waiting on others", "Waiting on", "teal"),
}
REASONS: dict[Reason, str] = {"not_a_todo": "Not a to-do", "not_mine": "Not mine", "already_done": "Already done"}
_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
_ENGLISH = QLocale(QLocale.Language.English)


def local_day(when: Due) -> date:
    return when.astimezone().date() if isinstance(when, datetime) else when


def short_date(when: Due, now: datetime) -> str:
    """Such as "Tomorrow", "Friday 15:00" or "8 Jan"."""
    days = (local_day(when) - now.date()).days
    return (_NEAR_DAYS.get(days) or _day(when, now, "dddd" if 1 < days < 7 else "d MMM")) + _time(when, " ")


def long_date(when: Due, now: datetime) -> str:
    return _day(when, now, "dddd d MMMM") + _time(when, " at ")


def _day(when: Due, now: datetime, pattern: str) -> str:
    day = local_day(when)
    if day.year != now.year and pattern != "dddd" and abs((day - now.date()).days) > 60:
        pattern += " yyyy"
    return _ENGLISH.toString(QDate(day.year, day.month, day.day), pattern)


def _time(when: Due, joint: str) -> str:
    if not isinstance(when, datetime):
        return ""
    twelve_hours = "a" in QLocale.system().timeFormat(QLocale.FormatType.ShortFormat).lower()
    local = when.astimezone()
    return joint + _ENGLISH.toString(QTime(local.hour, local.minute), "h:mm AP" if twelve_hours else "HH:mm")


def name(person: Person) -> str:
    return one_line(person.name or person.address or "Unknown sender", 80)


def relation(todo: Todo) -> str:
    words = KINDS[todo.kind]
    return f"{words.before_name} {name(todo.person)}" if todo.person else words.alone


def deadline(todo: Todo, now: datetime) -> Remark | None:
    if todo.due is None:
        return None
    if todo.overdue(now):
        return Remark(f"Overdue · {short_date(todo.due, now)}", "red")
    pressing = todo.is_open and local_day(todo.due) == now.date()
    return Remark(short_date(todo.due, now), "amber" if pressing else "muted")


def is_snoozed(todo: Todo, now: datetime) -> bool:
    return todo.is_open and todo.snoozed_until is not None and todo.snoozed_until > now


def wake_time(until: datetime) -> Due:
    """A snooze that ends at midnight is spoken of as a day."""
    local = until.astimezone()
    return local if local.hour or local.minute else local.date()


def badge(todo: Todo, now: datetime) -> Remark | None:
    """The one thing about a to-do that most needs saying."""
    if not todo.is_open:
        return Remark(REASONS[todo.reason], "muted") if todo.reason else None
    if todo.snoozed_until and is_snoozed(todo, now):
        return Remark(f"Back {short_date(wake_time(todo.snoozed_until), now)}", "violet")
    if todo.news == "done":
        return Remark("Looks done", "green")
    if todo.news == "cancelled":
        return Remark("Looks cancelled", "amber")
    return Remark("Follow up?", "teal") if todo.long_awaited(now) else None


def model(status: ModelStatus | None) -> tuple[str, str]:
    """Which model is running, and why."""
    if status is None:
        return "The model is idle", "It starts when mail arrives."
    which, _, why = str(status).partition(": ")
    return which, why[:1].upper() + why[1:]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(todos: Sequence[Todo]) -> str:
    return f"“{one_line(todos[0].title, 60)}”" if len(todos) == 1 else count(len(todos), "to-do")
