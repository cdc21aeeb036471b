"""An account's settings: as they are typed, and as they are stored."""

import re
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from email.utils import parseaddr
from pathlib import Path
from typing import Any

from todo_desktop.errors import UserError
from todo_desktop.mail.imap.server import OAuthClient, Server
from todo_desktop.remote.certificates import read_fingerprint
from todo_desktop.store.accounts import StoredAccount

ALL_DAYS = 36_500
"""Far enough back for all mail."""


@dataclass(frozen=True, slots=True)
class Local:
    path: str
    """An mbox file, a Maildir, or a folder of them such as Thunderbird keeps for an account."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Account:
    address: str
    source: Server | Local
    aliases: tuple[str, ...] = ()
    sent: str | None = None
    """The folder of sent mail, where the user has picked one."""
    folders: tuple[str, ...] = ()
    """What to read besides the inbox and Sent."""
    days: int = 30
    """How far back to read, counted from the day that it was added: time with the app closed leaves no gap."""
    id: int = 0
    added: date = field(default_factory=date.today)
    keyring_entry: str | None = None
    """Each new secret gets a new name, so that a change takes effect whole or not at all."""

    @property
    def place(self) -> str:
        return self.source.path if isinstance(self.source, Local) else f"{self.source.host}:{self.source.port}"


def clean_address(typed: str) -> str:
    address = parseaddr(typed.strip().removeprefix("mailto:"))[1].lower()
    if not (re.fullmatch(r"[^@\s]+@[^@\s]+", address) and address.isprintable()):
        raise UserError(f"“{typed.strip()}” is not a mail address.")
    return address


def cleaned(account: Account) -> Account:
    address = clean_address(account.address)
    if account.days < 0:
        raise UserError("The number of days cannot be negative.")
    aliases = sorted({clean_address(alias) for alias in account.aliases} - {address})
    source = account.source
    source = Local(_absolute(source.path)) if isinstance(source, Local) else _cleaned_server(source)
    folders = tuple(dict.fromkeys(account.folders))
    return replace(account, address=address, aliases=tuple(aliases), source=source, folders=folders)


def to_settings(account: Account) -> dict[str, Any]:
    settings = asdict(account) | {"added": account.added.isoformat()}
    return {name: value for name, value in settings.items() if name not in ("id", "address")}


def from_stored(stored: StoredAccount) -> Account:
    settings, source = stored.settings, stored.settings["source"]
    return Account(
        id=stored.id,
        address=stored.address,
        source=Local(**source)
        if "path" in source
        else Server(**source | {"oauth": source["oauth"] and OAuthClient(**source["oauth"])}),
        aliases=tuple(settings["aliases"]),
        sent=settings["sent"],
        folders=tuple(settings["folders"]),
        days=settings["days"],
        added=date.fromisoformat(settings["added"]),
        keyring_entry=settings["keyring_entry"],
    )


def _cleaned_server(server: Server) -> Server:
    host = server.host.strip().lower()
    if not re.fullmatch(r"[\w.-]+|[0-9a-f]*:[0-9a-f:.]*:[0-9a-f.]*", host):
        raise UserError("Give the server's name alone, such as imap.example.org, and its port apart.")
    if not 0 < server.port < 65536:
        raise UserError(f"{server.port} is not a port. IMAP usually has 993.")
    if server.oauth and not server.oauth.client_id:
        raise UserError("Signing in through the browser needs a client ID.")
    pinned = read_fingerprint(server.pinned)
    return replace(server, host=host, pinned=pinned, ca_file=server.ca_file and _absolute(server.ca_file))


def _absolute(path: str) -> str:
    if not path.strip():
        raise UserError("Choose the file or folder that holds the mail.")
    return str(Path(path).expanduser().absolute())
