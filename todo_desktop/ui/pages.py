"""The pages of the list, and the rows that each one holds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from todo_desktop.core import Kind, StoredMessage, Todo, View
from todo_desktop.ui.session import Session
from todo_desktop.ui.wording import KINDS, local_day

BATCH = 200
"""Rows are loaded this many at a time, as the list is scrolled."""


class Heading(NamedTuple):
    title: str


class Fold(NamedTuple):
    """A heading that hides the rows below it until it is opened."""

    title: str
    note: str
    open: bool


Row = Todo | StoredMessage | Heading | Fold


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    icon: str
    color: str
    view: View | None
    """None for the page that lists mail."""
    empty_title: str
    empty_text: str
    group: Callable[[Todo, datetime], str] | None = None
    kind: Kind = "commitment"
    """With `due`, what a to-do that is added on this page starts as."""
    due: str = ""


def _lateness(todo: Todo, now: datetime) -> str:
    return "Overdue" if todo.due and local_day(todo.due) < now.date() else "Due today"


def _nearness(todo: Todo, now: datetime) -> str:
    if todo.due is None:
        return "No deadline"
    days = (local_day(todo.due) - now.date()).days
    return "Tomorrow" if days <= 1 else "Within a week" if days <= 7 else "Later"


def _kind_page(kind: Kind, view: View, empty_title: str, empty_text: str) -> Page:
    return Page(KINDS[kind].alone, kind, KINDS[kind].color, view, empty_title, empty_text, kind=kind)


REVIEW = Page(
    "To review", "review", "accent", View.REVIEW,
    "All caught up", "What new mail asks of you, or promises, shows up here first.",
)  # fmt: skip
TODAY = Page(
    "Today", "today", "amber", View.TODAY,
    "Nothing due today", "Accepted to-dos show up here on their day. Press N to add one.", _lateness, due="today",
)  # fmt: skip
UPCOMING = Page(
    "Upcoming", "upcoming", "red", View.UPCOMING,
    "Nothing coming up", "Accepted to-dos with a later deadline are listed here.", _nearness, due="tomorrow",
)  # fmt: skip
KIND_PAGES: dict[Kind, Page] = {
    "commitment": _kind_page(
        "commitment", View.PROMISED, "No open promises", "What you said you would do is kept here."
    ),
    "request": _kind_page("request", View.ASKED, "No open requests", "Requests that you accept are kept here."),
    "waiting": _kind_page("waiting", View.WAITING, "Not waiting on anyone", "What others owe you is kept here."),
}
SNOOZED = Page(
    "Snoozed", "snoozed", "violet", View.SNOOZED, "Nothing snoozed", "Press S on a to-do to put it away until later."
)
DONE = Page("Done", "done", "green", View.DONE, "Nothing done yet", "Press D on a to-do when it is finished.")
DISMISSED = Page(
    "Dismissed", "dismissed", "muted", View.DISMISSED,
    "Nothing dismissed", "What you dismiss is kept here, in case you want it back.",
)  # fmt: skip
OTHER_MAIL = Page(
    "Other mail", "mail", "muted", None,
    "No other mail", "Messages that gave no to-do are listed here, so that you can pick out what was missed.",
)  # fmt: skip
SEARCH = Page(
    "Search", "search", "muted", View.ALL, "No match", "Search looks at titles, people, subjects and the mail's text."
)
GROUPS = ((REVIEW, TODAY, UPCOMING), tuple(KIND_PAGES.values()), (SNOOZED, DONE, DISMISSED, OTHER_MAIL))
PAGES = [page for group in GROUPS for page in group]


@dataclass(frozen=True, slots=True)
class Query:
    page: Page = REVIEW
    search: str = ""
    limit: int = BATCH
    """For each side of the fold. -1 is no limit."""
    unfolded: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    counts: dict[View, int]
    cut: int | None
    """Where the rows that were not loaded would begin."""
    limit: int
    has_mail: bool


def load(session: Session, query: Query) -> Listing:
    app, page, limit = session.app, query.page, query.limit
    counts = session.counts()
    rows: list[Row]
    below: list[Row] = []
    fold = None
    if page.view is None:
        rows = [*app.mailbox.passed_over(skipped=False, limit=limit)]
        if below := [*app.mailbox.passed_over(skipped=True, limit=limit if query.unfolded else 1)]:
            fold = Fold("Skipped", "Mail that the model did not read", query.unfolded)
        full = len(rows) == limit
    else:
        todos = app.todos.view(page.view, search=query.search, limit=limit)
        rows, full = _grouped(todos, page, app.now()), len(todos) == limit
        if page is REVIEW and counts[View.MAYBE]:
            fold = Fold("Maybe", f"{counts[View.MAYBE]:,} that the model is unsure of", query.unfolded)
            below = [*app.todos.view(View.MAYBE, limit=limit)] if query.unfolded else []
    cut = len(rows) if full else None
    if fold:
        rows += [fold, *below] if fold.open else [fold]
        if cut is None and len(below) == limit:
            cut = len(rows)
    return Listing(rows, counts, cut, limit, bool(rows or counts[View.ALL] or app.mailbox.count()))


def _grouped(todos: list[Todo], page: Page, now: datetime) -> list[Row]:
    if (group := page.group) is None:
        return [*todos]
    rows: list[Row] = []
    for title, members in groupby(todos, lambda todo: group(todo, now)):
        rows += [Heading(title), *members]
    return rows


def key(row: Row) -> tuple[type, object]:
    """What stays the same when a row is loaded again."""
    return type(row), row.title if isinstance(row, Heading | Fold) else row.id
