"""`todo-desktop export` and `todo-desktop calendar`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.cli.account import ask_secret, certificate_offered
from todo_desktop.cli.output import Commands, complain, counted, say
from todo_desktop.errors import UserError

if TYPE_CHECKING:
    from todo_desktop.core import App
    from todo_desktop.core.calendars import DavCalendar, Entry, Format

_Command = Callable[["App", argparse.Namespace], int]

PROGRAMS = ("google", "outlook", "apple", "thunderbird", "nextcloud", "other")
_FORMS = ("event", "task")


def register(commands: Commands) -> None:
    def command(group: Commands, name: str, act: _Command, purpose: str) -> argparse.ArgumentParser:
        parser = group.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        parser.set_defaults(run=partial(_run, act), wrong_call=parser.error)
        return parser

    export = command(commands, "export", _export, "write the accepted to-dos for a calendar, or as a list")
    export.add_argument("ids", nargs="*", type=int, metavar="ID", help="only these, in whatever state they are")
    _add_formats(export, (*_FORMS, "csv", "markdown", "todotxt", "json"))
    export.add_argument("-o", "--output", type=Path, metavar="FILE", help="in place of standard output")

    actions = commands.add_parser("calendar", help="keep a CalDAV calendar or an .ics file current").add_subparsers(
        required=True, metavar="ACTION"
    )
    connect = command(actions, "connect", _connect, "sign in to a CalDAV server and send it the accepted to-dos")
    connect.add_argument("url", metavar="URL")
    connect.add_argument("--user", required=True)
    connect.add_argument("--calendar", metavar="NAME", help="needed when the account has several")
    connect.add_argument("--as", dest="format", choices=_FORMS, help="by default tasks, where the calendar takes them")
    connect.add_argument("--password-command", metavar="COMMAND", help="in place of a password in the keyring")
    connect.add_argument("--ca-file", metavar="FILE", help="trust these authorities in place of the system's")
    connect.add_argument("--pin", metavar="FINGERPRINT", help="trust only the certificate with this SHA-256")
    command(actions, "disconnect", _disconnect, "forget the server and its password; its entries stay")
    file = command(actions, "file", _file, "keep an .ics file current, for a calendar to subscribe to")
    place = file.add_mutually_exclusive_group(required=True)
    place.add_argument("path", nargs="?", type=Path, metavar="FILE")
    place.add_argument("--off", action="store_true", help="stop; the file stays")
    _add_formats(file, _FORMS)
    command(actions, "sync", _sync, "send what is waiting, and take back what was completed")
    command(actions, "status", _status, "show what is kept current, and how that went")


def pass_on(app: "App", *, retry: bool = False) -> bool:
    """Brings the calendars up to date after a command that may have changed the list. Returns whether that worked."""
    try:
        problems = app.calendars.update(retry=retry)
    except UserError as error:
        problems = [str(error)]
    for problem in problems:
        complain(f"Calendar: {problem} Your changes are kept for the next try.")
    return not problems


def _add_formats(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--for", dest="program", choices=PROGRAMS, help="your calendar, which settles the form")
    which.add_argument("--as", dest="format", choices=formats)


def _run(act: _Command, args: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        return act(app, args)


def _format(app: "App", args: argparse.Namespace) -> "Format":
    from todo_desktop.core.calendars import PROGRAMS

    program = PROGRAMS.get(args.program or app.settings.calendar or "")
    chosen: Format | None = args.format or (program.form if program else None)
    return chosen or args.wrong_call("name your calendar with --for, or a format with --as")


def _export(app: "App", args: argparse.Namespace) -> int:
    export = app.exports.make(_format(app, args), args.ids or None)
    if args.output:
        export.save(args.output)
        complain(f"Wrote {counted(len(export.entries), 'to-do')} to {args.output}.")
    else:
        sys.stdout.buffer.write(export.render())
    if not (export.entries or export.undated):
        complain("No to-do is accepted yet. Accept some with: todo-desktop accept ID")
    _name_undated(export.undated)
    return int(bool(args.ids and export.undated))


def _connect(app: "App", args: argparse.Namespace) -> int:
    from todo_desktop.core.calendars import DavServer

    server = DavServer(
        url=args.url, username=args.user, password_command=args.password_command, ca_file=args.ca_file, pinned=args.pin
    )
    password = None if args.password_command else ask_secret(f"Password for {args.user}: ")
    with certificate_offered():
        calendar = _chosen(app.calendars.discover(server, password), args)
    app.calendars.connect(server, password, calendar, args.format or calendar.forms[0])
    return _sync(app, args)


def _chosen(calendars: Sequence["DavCalendar"], args: argparse.Namespace) -> "DavCalendar":
    name = args.calendar or args.url
    named = [calendar for calendar in calendars if name.casefold() == calendar.name.casefold() or name == calendar.url]
    fitting = named if named or args.calendar else calendars
    if len(fitting) == 1:
        return fitting[0]
    for calendar in calendars:
        complain(f"{calendar.name}  ({' or '.join(f'{form}s' for form in calendar.forms)})  {calendar.url}")
    raise UserError("Choose one of these with --calendar and its name or address.")


def _disconnect(app: "App", _: argparse.Namespace) -> int:
    if app.calendars.status("server") is None:
        raise UserError("No calendar server is connected.")
    app.calendars.disconnect()
    say("Disconnected. The entries on the server stay as they are.")
    return 0


def _file(app: "App", args: argparse.Namespace) -> int:
    if args.off:
        app.calendars.drop_file()
        say("No file is kept current now.")
        return 0
    app.calendars.keep_file(args.path, "task" if _format(app, args) == "task" else "event")
    return _status(app, args)


def _sync(app: "App", args: argparse.Namespace) -> int:
    problems = app.calendars.update(retry=True)
    return _status(app, args) or int(bool(problems))


def _status(app: "App", _: argparse.Namespace) -> int:
    statuses = [status for status in (app.calendars.status("server"), app.calendars.status("file")) if status]
    for status in statuses:
        say(f"{status.place}, as {status.form}s: {status.summary}")
        for entry, note in status.notes:
            say(f"  {entry.id}  {entry.title}: {note}")
    _name_undated(next((status.undated for status in statuses if status.undated), []))
    if not statuses:
        complain("No calendar is kept current. See: todo-desktop calendar --help")
    return 0


def _name_undated(entries: Sequence["Entry"]) -> None:
    if entries:
        complain("An event needs a day, so these are left out:")
        for entry in entries:
            complain(f"  {entry.id}  {entry.title}")
        complain(f'Give one a day with: todo-desktop edit {entries[0].id} --due "next fri"')
