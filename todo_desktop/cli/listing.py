"""The `list` command, and how every command prints stored to-dos."""

import argparse
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from todo_desktop.cli.output import Commands, complain, day_words, emit, say, source_record

if TYPE_CHECKING:
    from todo_desktop.core import App, Source, Todo

VIEWS = ("review", "maybe", "today", "upcoming", "promised", "asked", "waiting", "snoozed", "done", "dismissed")
_NEWS = {"done": "looks done", "cancelled": "looks cancelled", "moved": "moved"}


def register(commands: Commands) -> None:
    parser = commands.add_parser("list", help="show your open to-dos, the soonest first")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--all", dest="view", action="store_const", const="all", help="done and dismissed ones too")
    which.add_argument("--view", choices=VIEWS, metavar="VIEW", help=f"one of {', '.join(VIEWS)}")
    parser.add_argument("--search", default="", metavar="WORDS", help="in the title, the people and the message")
    parser.add_argument("--json", action="store_true", help="print one object a line")
    parser.set_defaults(run=_list, view="open")


def print_todos(app: "App", todos: Sequence["Todo"], *, as_json: bool) -> None:
    if as_json:
        sources = app.todos.sources([todo.id for todo in todos])
        for todo in todos:
            emit(_record(todo, sources[todo.id]))
        return
    now = app.now()
    width = len(str(max((todo.id for todo in todos), default=0)))
    for todo in todos:
        notes = "; ".join(_notes(todo, now))
        say(f"{todo.id:>{width}}  {todo.state:<9}  {todo.kind:<10}  {todo.title}{f'  ({notes})' if notes else ''}")


def _list(args: argparse.Namespace) -> int:
    from todo_desktop.core import App, View

    with App() as app:
        todos = app.todos.view(View(args.view), search=args.search)
        print_todos(app, todos, as_json=args.json)
        if not todos and not args.json:
            first = "" if app.mailbox.count() else " Add mail with `todo-desktop account add` or `todo-desktop import`."
            complain(f"No to-dos.{first}")
    return 0


def _notes(todo: "Todo", now: datetime) -> list[str]:
    notes = (
        todo.person and (todo.person.name or todo.person.address),
        todo.due and f"{'overdue since' if todo.overdue(now) else 'due'} {day_words(todo.due)}",
        todo.previous_due and f"was {day_words(todo.previous_due)}",
        todo.mail_due and todo.mail_due != todo.due and f"the mail says {day_words(todo.mail_due)}",
        todo.news and _NEWS[todo.news],
        todo.snoozed_until and f"snoozed until {day_words(todo.snoozed_until)}",
        todo.maybe and "maybe",
    )
    return [note for note in notes if isinstance(note, str) and note]


def _record(todo: "Todo", sources: Sequence["Source"]) -> dict[str, object]:
    def having(*roles: str) -> list[dict[str, object]]:
        return [
            source_record(source.span, source.text) | {"message": source.message}
            for source in sources
            if source.role in roles
        ]

    return {
        "id": todo.id,
        "state": todo.state,
        "kind": todo.kind,
        "title": todo.title,
        "due": todo.due,
        "confidence": round(todo.confidence, 3),
        "maybe": todo.maybe,
        "sources": having("trigger", "support"),
        "subject": todo.subject,
        "person": todo.person and todo.person._asdict(),
        "previous_due": todo.previous_due,
        "update": todo.news and {"change": todo.news, "sources": having("update")[-1:]},
        "snoozed_until": todo.snoozed_until,
        "reason": todo.reason,
    }
