"""`todo-desktop account`: add, list, show, change and remove mail accounts."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from todo_desktop.cli.output import Commands, complain, emit, say
from todo_desktop.errors import UserError

if TYPE_CHECKING:
    from todo_desktop.core import App
    from todo_desktop.core.accounts import Account, Local, Server

_PROVIDERS = ("gmail", "microsoft", "icloud", "fastmail", "yahoo", "proton")


def register(commands: Commands) -> None:
    actions = commands.add_parser("account", help="add, change and remove mail accounts").add_subparsers(
        required=True, metavar="ACTION"
    )
    listing = actions.add_parser("list", help="list the accounts and how their sync went")
    listing.add_argument("--json", action="store_true", help="print one JSON object a line")
    listing.set_defaults(run=_list)
    for name, run, purpose in (
        ("add", _add, "sign in to an account and keep it"),
        ("show", _show, "sign in and show the account's folders and likely aliases"),
        ("set", _set, "change an account's settings, or sign in again"),
        ("remove", _remove, "remove an account with its password, mail and to-dos"),
    ):
        parser = actions.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        parser.add_argument("address", metavar="ADDRESS")
        parser.set_defaults(run=run)
        if run in (_add, _set):
            _add_settings(parser)
        if run is _set:
            parser.add_argument("--sign-in", action="store_true", help="give a new password, or sign in again")


def days(text: str) -> int:
    from todo_desktop.core.accounts import ALL_DAYS

    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is neither a number of days nor 'all'")
    return ALL_DAYS if text == "all" else int(text)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    server = parser.add_argument_group("where the mail is (by default, worked out from a well-known address)")
    place = server.add_mutually_exclusive_group()
    place.add_argument("--provider", choices=_PROVIDERS, help="for a domain of your own at one of these")
    place.add_argument("--host", help="the IMAP server")
    place.add_argument("--local", metavar="PATH", help="an mbox, a Maildir, or an account's folder in Thunderbird")
    server.add_argument("--port", type=int, help="993, or 143 with --starttls")
    server.add_argument("--starttls", action=argparse.BooleanOptionalAction, help="in place of implicit TLS")
    server.add_argument("--ca-file", metavar="FILE", help="trust these authorities in place of the system's")
    server.add_argument("--pin", metavar="FINGERPRINT", help="trust only the certificate with this SHA-256")
    signing = parser.add_argument_group("signing in (by default, a password is asked for and kept in the keyring)")
    signing.add_argument("--user", help="the user name, if it is not the address")
    proof = signing.add_mutually_exclusive_group()
    proof.add_argument("--password-command", metavar="COMMAND", help="a shell command that prints the password")
    proof.add_argument("--client-id", metavar="ID", help="sign in to Google or Microsoft through the browser")
    reading = parser.add_argument_group("what to read (an empty value takes a setting back)")
    reading.add_argument("--days", type=days, metavar="N", help="how far back: 30 by default, or 'all'")
    reading.add_argument("--alias", action="append", metavar="ADDRESS", help="another address of yours; repeatable")
    reading.add_argument("--sent", metavar="FOLDER", help="the folder of sent mail, if it is not found")
    reading.add_argument("--folder", action="append", help="a folder to read besides the inbox and Sent; repeatable")


def _add(arguments: argparse.Namespace) -> int:
    from todo_desktop.core import App
    from todo_desktop.core.accounts import Account, clean_address

    address = clean_address(arguments.address)
    account = _configured(Account(address=address, source=_source(arguments, address, None)), arguments)
    with App() as app:
        account = _save(app, account, _secret(app, account))
        say(f"Added {account.address}. Read its mail with: todo-desktop sync")
        _print_survey(app, account, brief=True)
    return 0


def _set(arguments: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        old = app.accounts.get(arguments.address)
        account = _configured(replace(old, source=_source(arguments, old.address, old.source)), arguments)
        _save(app, account, _secret(app, account) if arguments.sign_in or arguments.client_id else None)
    say(f"Changed {account.address}.")
    return 0


def _list(arguments: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        accounts = app.accounts.all()
        statuses = {status.account_id: status for status in app.sync.statuses()}
    for account in accounts:
        status = statuses[account.id]
        if arguments.json:
            fields = {
                name: getattr(account, name) for name in ("address", "place", "aliases", "sent", "folders", "days")
            }
            emit(fields | {"synced_at": status.synced_at, "problem": status.problem})
        else:
            say(f"{account.address}  {account.place}  {status.summary}")
    if not accounts:
        complain("There is no account yet. Add one with: todo-desktop account add ADDRESS")
    return 0


def _show(arguments: argparse.Namespace) -> int:
    from todo_desktop.core import App

    with App() as app:
        _print_survey(app, app.accounts.get(arguments.address), brief=False)
    return 0


def _remove(arguments: argparse.Namespace) -> int:
    from todo_desktop.cli.calendar import pass_on
    from todo_desktop.core import App

    with App() as app:
        app.accounts.remove(arguments.address)
        pass_on(app)
    say(f"Removed {arguments.address}, with its mail and to-dos. The mailbox itself is untouched.")
    return 0


def _source(arguments: argparse.Namespace, address: str, old: "Server | Local | None") -> "Server | Local":
    from todo_desktop.core.accounts import PROVIDERS, USUAL_PORTS, Local, Server, provider_at, provider_for

    if arguments.local is not None:
        return Local(arguments.local)
    if arguments.provider:
        server = PROVIDERS[arguments.provider].server
    elif arguments.host:
        server = replace(old, host=arguments.host) if isinstance(old, Server) else Server(host=arguments.host)
    elif isinstance(old, Local):
        return old
    elif old:
        server = old
    elif known := provider_for(address):
        server = known.server
    else:
        raise UserError(f"Say where the mail of {address} is: with --host, --provider or --local.")

    changes: dict[str, Any] = {}
    if arguments.starttls is not None and arguments.starttls != (server.security == "starttls"):
        changes["security"] = "starttls" if arguments.starttls else "tls"
        changes["port"] = USUAL_PORTS[changes["security"]]
    if arguments.port is not None:
        changes["port"] = arguments.port
    for name, option in (("username", "user"), ("ca_file", "ca_file"), ("pinned", "pin")):
        if (given := getattr(arguments, option)) is not None:
            changes[name] = given or None
    if arguments.password_command is not None:
        changes |= {"password_command": arguments.password_command or None, "oauth": None}
    server = replace(server, **changes)

    provider = provider_at(server)
    if arguments.client_id:
        if provider is None or provider.oauth is None:
            raise UserError("--client-id is for Google and Microsoft. Name one with --provider.")
        return replace(server, oauth=replace(provider.oauth, client_id=arguments.client_id), password_command=None)
    if provider and provider.password is None and server.oauth is None:
        raise UserError(f"{provider.needs} Give it with --client-id.")
    return server


def _configured(account: "Account", arguments: argparse.Namespace) -> "Account":
    return replace(
        account,
        days=account.days if arguments.days is None else arguments.days,
        aliases=account.aliases if arguments.alias is None else tuple(filter(None, arguments.alias)),
        sent=account.sent if arguments.sent is None else arguments.sent or None,
        folders=account.folders if arguments.folder is None else tuple(filter(None, arguments.folder)),
    )


def _secret(app: "App", account: "Account") -> str | None:
    import webbrowser

    from todo_desktop.core.accounts import Local, provider_at

    def browse(url: str) -> None:
        complain(f"If no browser opens, sign in at {url}")
        webbrowser.open(url)

    server = account.source
    if isinstance(server, Local) or server.password_command:
        return None
    provider = provider_at(server)
    if server.oauth:
        client_secret = ask_secret("Client secret: ") if provider and provider.client_secret else ""
        return app.accounts.authorise(account.address, server.oauth, client_secret, browse)
    if provider:
        complain(provider.needs)
    if password := ask_secret(f"Password for {account.address}: "):
        return password
    raise UserError("No password was given. Type it, pipe it in, or use --password-command.")


def ask_secret(prompt: str) -> str:
    from getpass import getpass

    return getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")


def _save(app: "App", account: "Account", secret: str | None) -> "Account":
    with certificate_offered():
        return (app.accounts.update if account.id else app.accounts.add)(account, secret)


@contextmanager
def certificate_offered() -> Iterator[None]:
    """Shows a certificate that cannot be verified, and says how to trust it."""
    from todo_desktop.core.accounts import UntrustedCertificate

    try:
        yield
    except UntrustedCertificate as error:
        offered = error.certificate
        for line in (f"Issued to: {offered.subject}", f"Issued by: {offered.issuer}", f"Expires:   {offered.expires}"):
            complain(line)
        raise UserError(
            f"{error} If you know this to be your server's certificate, repeat with --pin {offered.fingerprint}"
        ) from None


def _print_survey(app: "App", account: "Account", *, brief: bool) -> None:
    survey = app.accounts.survey(account)
    change = f"todo-desktop account set {account.address}"
    lines = [
        f"Sent mail: {survey.sent}" if survey.sent else f"No Sent folder was found. Pick one: {change} --sent FOLDER"
    ]
    if not brief:
        lines += [f"Aliases: {', '.join(account.aliases) or 'none'}", f"Days read back: {account.days}", "Folders:"]
        read = (survey.sent, *account.folders)
        lines += [f"  [{'x' if name in read else ' '}] {name}" for name in survey.folders]
    if survey.proposed:
        lines.append(f"You have also sent mail as: {', '.join(survey.proposed)}")
        lines.append(f"Name each one that is yours: {change} --alias ADDRESS")
    for line in lines:
        say(line)
