"""What a sync needs of the place where an account's mail is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from todo_desktop.core.accounts.account import Account, Local
from todo_desktop.core.sync.ledger import Batch, Ledger
from todo_desktop.mail.imap.credentials import Credentials
from todo_desktop.mail.imap.folders import Folder


class Selectable(Protocol):
    def fileno(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Plan:
    batches: Iterator[Batch]
    """Fetches as it goes."""
    total: int
    """0 if there is no telling."""
    first: bool
    errors: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Watch:
    sockets: Sequence[Selectable]
    """One becomes readable when there may be new mail."""
    seconds: float
    """When to look again in any case."""


class Reader(Protocol):
    def folders(self) -> list[Folder]: ...

    def latest_senders(self, folder: str, count: int) -> list[str]: ...

    def plan(self, ledger: Ledger, folders: Sequence[str], since: date) -> Plan:
        """What there is still to fetch of the mail that arrived on or after `since`."""

    def watch(self, folders: Sequence[str]) -> Watch:
        """Call it before each pass, so that whatever the pass misses stirs the watch."""

    def interrupt(self) -> None:
        """For any thread."""

    def close(self) -> None: ...


def open_reader(account: Account, credentials: Credentials | None = None) -> Reader:
    from todo_desktop.core.sync.imap import ImapReader
    from todo_desktop.core.sync.local import LocalReader

    source = account.source
    if isinstance(source, Local):
        return LocalReader(source.path)
    return ImapReader(source, credentials or Credentials(account.address, source, account.keyring_entry))
