"""The commands that read mail files: `extract` and `import`, and `me` for the addresses that they were given."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.cli.calendar import pass_on
from todo_desktop.cli.output import Commands, complain, counted, day_words, emit, say, source_record
from todo_desktop.errors import UserError

if TYPE_CHECKING:
    from lhs_runtime.types import Finding
    from todo_desktop.core.extraction import Extracted


def register(commands: Commands) -> None:
    for name, run, purpose in (
        ("extract", _extract, "show the to-dos in mail files, and store nothing"),
        ("import", _import, "add mail files and their to-dos to your list"),
    ):
        parser = commands.add_parser(name, help=purpose)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".eml file, folder, mbox or Maildir")
        parser.add_argument(
            "--me", required=True, action="extend", type=_addresses, metavar="ADDRESS", help="yours; repeat for aliases"
        )
        parser.add_argument("--model", choices=("auto", "full", "distilled"), help="instead of the one in the settings")
        parser.add_argument("--json", action="store_true", help="print one object a line")
        parser.set_defaults(run=run)
    parser = commands.add_parser("me", help="show the addresses that count as yours")
    parser.add_argument("--forget", type=_addresses, metavar="ADDRESS", help="take back one that was given to import")
    parser.set_defaults(run=_me)


def _addresses(text: str) -> set[str]:
    from todo_desktop.core.typed import read_addresses

    try:
        return read_addresses([text])
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _extract(args: argparse.Namespace) -> int:
    from todo_desktop.core.extraction import LocalModel, extract

    model = LocalModel(args.model)
    read = found = failed = 0
    for name, result in extract(args.paths, set(args.me), model):
        if isinstance(result, UserError):
            failed += 1
            _report(name, str(result), args.json)
            continue
        read += 1
        found += len(result.todos)
        if not sys.stdout.isatty():
            _progress(read)
        if args.json:
            emit(_record(name, result))
        else:
            _describe(name, result)
    sys.stdout.flush()
    complain(f"{counted(found, 'to-do')} in {counted(read, 'message')}. {model.status or ''}".strip())
    return 1 if failed else 0


def _import(args: argparse.Namespace) -> int:
    from dataclasses import replace

    from todo_desktop.cli.listing import print_todos
    from todo_desktop.core import App, View

    with App() as app:
        app.settings = replace(app.settings, model=args.model or app.settings.model)
        imported = app.intake.import_paths(args.paths, args.me, _progress)
        for name, cause in imported.errors:
            _report(name, cause, args.json)
        added = [todo for todo in app.todos.view(View.OPEN) if todo.id in imported.changes.added]
        print_todos(app, added, as_json=args.json)
        known = len(imported.messages) - imported.new
        summary = f"{counted(len(added), 'new to-do')} in {counted(imported.new, 'new message')}"
        complain(f"{summary}; {known:,} seen before. {app.model.status or ''}".strip())
        pass_on(app)
    return 1 if imported.errors else 0


def _me(args: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        if args.forget:
            given = app.intake.addresses(in_files=True)
            if unknown := args.forget - given:
                raise UserError(f"{min(unknown)} was never given to import.")
            app.intake.set_addresses(None, given - args.forget)
        for address in sorted(app.intake.addresses()):
            say(address)
    return 0


def _progress(read: int) -> None:
    if sys.stderr.isatty():
        print(counted(read, "message"), end="\r", file=sys.stderr, flush=True)


def _report(name: str, cause: str, as_json: bool) -> None:
    complain(f"{name}: {cause}")
    if as_json:
        emit({"file": name, "error": cause})


def _record(name: str, result: "Extracted") -> dict[str, object]:
    text = result.message.text

    def fields(found: "Finding") -> dict[str, object]:
        return {
            "title": found.title,
            "due": found.due,
            "confidence": round(found.confidence, 3),
            "maybe": found.maybe,
            "sources": [source_record(span, span.of(text)) for span in found.sources],
        }

    return {
        "file": name,
        "subject": result.message.subject,
        "text": text,
        "todos": [{"kind": kind, **fields(task)} for kind, task in result.todos],
        "updates": [{"change": update.change, **fields(update)} for update in result.updates],
        **({"skipped": result.skipped} if result.skipped else {}),
    }


def _describe(name: str, result: "Extracted") -> None:
    say(f"{name}: {result.message.subject}")
    findings: list[tuple[str, Finding]] = [*result.todos, *((update.change, update) for update in result.updates)]
    for label, found in findings:
        due = f", due {day_words(found.due)}" if found.due else ""
        say(f"  {label:<10}  {found.title}{due}{' (maybe)' if found.maybe else ''}")
        say(f'  {"":<10}  "{found.sources[0].of(result.message.text)}"')
    if not findings:
        say(f"  Skipped: {result.skipped}" if result.skipped else "  Nothing to do.")
