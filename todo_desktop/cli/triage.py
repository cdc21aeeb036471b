"""The commands that change to-dos. Each prints them as they now are."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from todo_desktop.cli.calendar import pass_on
from todo_desktop.cli.listing import print_todos
from todo_desktop.cli.output import Commands, say

if TYPE_CHECKING:
    from todo_desktop.core import App, Reason

_Command = Callable[["App", argparse.Namespace], object]

_KINDS = ("commitment", "request", "waiting")
_REASONS: dict[str, "Reason"] = {"not-a-todo": "not_a_todo", "not-mine": "not_mine", "already-done": "already_done"}
_WHEN = 'such as "next fri", "3 May 14:00" or 2027-05-03'


def register(commands: Commands) -> None:
    def command(name: str, act: _Command, purpose: str, ids: int | str | None = None) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=purpose)
        if ids:
            parser.add_argument("ids", nargs=ids, type=int, metavar="ID", help="as `list` shows it")
        parser.set_defaults(run=partial(_run, act), ids=[], wrong_call=parser.error)
        return parser

    command("accept", lambda app, args: app.triage.accept(args.ids), "put to-dos on your list, or reopen them", "+")
    command("done", lambda app, args: app.triage.done(args.ids), "mark to-dos as done", "+")
    command("dismiss", _dismiss, "take to-dos off your list", "+").add_argument("--reason", choices=_REASONS)
    snooze = command("snooze", _snooze, "keep to-dos out of the views for a while", "+")
    snooze.add_argument("--until", required=True, metavar="WHEN", help=f'{_WHEN}; "none" wakes them')
    edit = command("edit", _edit, "change a to-do's title, deadline or kind", 1)
    edit.add_argument("--title")
    edit.add_argument("--due", metavar="WHEN", help=f'{_WHEN}; "none" removes it')
    edit.add_argument("--kind", choices=_KINDS)
    add = command("add", _add, "add a to-do by hand")
    add.add_argument("title", metavar="TITLE")
    add.add_argument("--due", default="", metavar="WHEN", help=_WHEN)
    add.add_argument("--kind", choices=_KINDS, default="commitment")
    mute = command("mute", _mute, "hide the suggestions from senders; with none, show who is muted")
    mute.add_argument("senders", nargs="*", metavar="ADDRESS")
    mute.add_argument("--off", action="store_true", help="show their suggestions again")
    command("undo", _undo, "take back the latest change, made here or in the window")


def _run(act: _Command, args: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        act(app, args)
        print_todos(app, [app.todos.get(todo) for todo in args.ids], as_json=False)
        pass_on(app)
    return 0


def _dismiss(app: "App", args: argparse.Namespace) -> None:
    app.triage.dismiss(args.ids, _REASONS.get(args.reason))


def _snooze(app: "App", args: argparse.Namespace) -> None:
    app.triage.snooze(args.ids, app.triage.read_deadline(args.until))


def _edit(app: "App", args: argparse.Namespace) -> None:
    if args.title is args.due is args.kind is None:
        args.wrong_call("give --title, --due or --kind")
    app.triage.edit(args.ids[0], title=args.title, due=args.due, kind=args.kind)


def _add(app: "App", args: argparse.Namespace) -> None:
    args.ids = app.triage.add(args.title, kind=args.kind, due=args.due).added


def _mute(app: "App", args: argparse.Namespace) -> None:
    from todo_desktop.core.typed import read_addresses

    (app.triage.unmute if args.off else app.triage.mute)(read_addresses(args.senders))
    for sender in app.triage.muted():
        say(sender)


def _undo(app: "App", _: argparse.Namespace) -> None:
    label = app.triage.undo().label
    say(f"Undone: {label}." if label else "Nothing to undo.")
