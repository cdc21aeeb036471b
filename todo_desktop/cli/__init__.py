"""The command line. Each module imports what it needs when its command runs, so that `--help` and `list` stay quick."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from lhs_runtime.types import ModelError
from todo_desktop.cli.output import complain
from todo_desktop.errors import UserError

_MODULES = ("window", "files", "account", "sync", "listing", "triage", "calendar", "thunderbird", "model")
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    try:
        status: int = args.run(args)
        print(end="", flush=True)
    except BrokenPipeError:  # As under `| head`. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (UserError, ModelError, OSError) as error:
        complain(f"todo-desktop: {error}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _parser() -> argparse.ArgumentParser:
    from todo_desktop.cli.window import open_window

    parser = argparse.ArgumentParser(
        prog="todo-desktop",
        description="Your to-do list, kept from your mail. With no command, opens the tray app.",
        epilog="TODO_DESKTOP_HOME moves all settings and data. "
        "Exit status: 0, 1 if any input failed, 2 for a wrong call.",
    )
    parser.set_defaults(run=open_window)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in _MODULES:
        import_module(f"{__name__}.{name}").register(commands)
    return parser
