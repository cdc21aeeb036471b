"""`todo-desktop sync`: one pass over every account."""

import argparse
from typing import TYPE_CHECKING

from todo_desktop.cli.account import days
from todo_desktop.cli.calendar import pass_on
from todo_desktop.cli.output import Commands, complain, counted, say
from todo_desktop.errors import UserError

if TYPE_CHECKING:
    from todo_desktop.core.sync import AccountStatus


def register(commands: Commands) -> None:
    parser = commands.add_parser("sync", help="read the new mail of every account")
    parser.add_argument("--days", type=days, metavar="N", help="this once, read N days back, or 'all'")
    parser.set_defaults(run=_sync)


def _sync(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from todo_desktop.core import App

    added: set[int] = set()
    with App() as app, tqdm(unit=" messages", leave=False, disable=None, delay=1) as bar:

        def show(status: "AccountStatus") -> None:
            bar.desc, bar.total = status.address, status.total or None
            bar.update(status.done - bar.n)

        app.changes.subscribe(lambda changes: added.update(changes.added))
        statuses = app.sync.run(arguments.days, show)
        passed_on = pass_on(app, retry=True)
    if not statuses:
        raise UserError("There is no account yet. Add one with: todo-desktop account add ADDRESS")
    for status in statuses:
        for problem in filter(None, (*status.errors, status.problem)):
            complain(f"{status.address}: {problem}")
        if not status.problem:
            say(f"{status.address}: {counted(status.done, 'new message')}")
    say(counted(len(added), "new to-do"))
    return int(not passed_on or any(status.problem or status.errors for status in statuses))
