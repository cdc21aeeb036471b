"""Starting the tray app, on the user's mail or on the sample."""

import argparse
import os
import sys

from todo_desktop.cli.output import Commands, complain
from todo_desktop.errors import UserError


def register(commands: Commands) -> None:
    commands.add_parser("demo", help="try the app on a sample mailbox; your own data is not touched").set_defaults(
        run=_demo
    )


def open_window(_: argparse.Namespace, demo: bool = False) -> int:
    if not _has_display():
        raise UserError("There is no display to open the window on. See todo-desktop --help for the commands.")
    from todo_desktop.ui.app import run

    return run(demo=demo)


def _demo(args: argparse.Namespace) -> int:
    if _has_display():
        return open_window(args, demo=True)
    from todo_desktop.cli.listing import print_todos
    from todo_desktop.core import App, View

    complain("There is no display, so the list is printed. Reading the sample mailbox...")
    with App.temporary() as app:
        app.load_sample()
        complain(str(app.model.status))
        print_todos(app, app.todos.view(View.OPEN), as_json=False)
    return 0


def _has_display() -> bool:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    return named or sys.platform in ("darwin", "win32")
