"""Mail on its way into the store, and out of it again."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from todo_desktop.core.changes import Changes
from todo_desktop.core.extraction import batches
from todo_desktop.core.inference import FAILED, read_all
from todo_desktop.core.suggesting import suggest
from todo_desktop.core.threads import thread_keys
from todo_desktop.core.typed import read_addresses
from todo_desktop.errors import UserError
from todo_desktop.mail.types import Mail
from todo_desktop.store import addresses, corrections, messages, suggestions, todos
from todo_desktop.store.database import Connection
from todo_desktop.store.types import StoredMessage

if TYPE_CHECKING:
    from todo_desktop.core.app import App


@dataclass(frozen=True, slots=True)
class Imported:
    messages: tuple[int, ...]
    """The id of each message that could be read, whether it was new or not."""
    new: int
    changes: Changes
    errors: tuple[tuple[str, str], ...]
    """The name of each message or file that could not be read, and the cause."""


class _Arrival(NamedTuple):
    id: int
    new: bool
    failed: bool


class Intake:
    def __init__(self, app: "App") -> None:
        self._app = app

    def add(
        self, mails: Sequence[Mail], *, account: int | None = None, also: Callable[[], None] | None = None
    ) -> Changes:
        """Have the model read those of `mails` that are new, then store them and their to-dos in one transaction.

        `also` runs inside that transaction, even with no mail, so that a sync cursor commits with its messages.
        Raises `UserError`, with nothing stored, if the model cannot run or the store cannot be written.
        """
        return self._add(mails, account, also)[0]

    def import_paths(
        self, paths: Iterable[Path], me: Collection[str] = (), progress: Callable[[int], None] | None = None
    ) -> Imported:
        """Take in .eml files, folders, mbox or Maildir. `me` adds to the user's own addresses.

        `progress` gets the number of messages so far. Each batch commits, so a second run resumes.
        """
        changes = self.add_addresses(read_addresses(me))
        arrivals: list[_Arrival] = []
        errors = []
        for batch in batches(paths):
            errors += [(name, str(mail)) for name, mail in batch if not isinstance(mail, Mail)]
            readable = [(name, mail) for name, mail in batch if isinstance(mail, Mail)]
            more, arrived = self._add([mail for _, mail in readable], None, None)
            errors += [(name, FAILED) for (name, _), arrival in zip(readable, arrived, strict=True) if arrival.failed]
            changes |= more
            arrivals += arrived
            if progress:
                progress(len(arrivals))
        new = sum(arrival.new for arrival in arrivals)
        return Imported(tuple(arrival.id for arrival in arrivals), new, changes, tuple(errors))

    def addresses(self, *, in_files: bool = False) -> set[str]:
        """All of the user's own addresses, or only those that were given for imported files."""
        with self._app.store.read() as db:
            return addresses.own_in_files(db) if in_files else addresses.own(db)

    def add_addresses(self, own: Collection[str]) -> Changes:
        """For mail that comes by way of no account. Raises `UserError` if the user then still has no address."""
        changes = self.set_addresses(None, {*self.addresses(in_files=True), *own}) if own else Changes()
        if not self.addresses():
            raise UserError("Give your own address first, so that your promises can be told from other people's.")
        return changes

    def set_addresses(self, account: int | None, own: Collection[str]) -> Changes:
        """Say which addresses are the user's in an account, or in imported files. Stored mail is judged again."""
        with self._app.store.write() as db:
            before = addresses.own(db)
            addresses.set_own(db, account, {address.lower() for address in own})
            changes = self._suggest(db, messages.threads_with(db, before ^ addresses.own(db)))
        return self._app.changes.announce(changes)

    def remove_account(self, account: int) -> Changes:
        """Delete the account's row, the mail that only it holds, and the to-dos and corrections of that mail."""
        with self._app.store.write() as db:
            before = addresses.own(db)
            doomed = messages.held_only_by(db, account)
            threads = messages.threads_of(db, doomed)
            affected = suggestions.resting_on(db, threads)
            addresses.delete_account(db, account)
            messages.delete(db, doomed)
            changes = self._suggest(db, threads | messages.threads_with(db, before - addresses.own(db)))
            gone = suggestions.unfounded(db, affected)
            todos.delete(db, gone)
            todos.purge_index(db)
            corrections.drop_empty_operations(db)
        self._app.store.scrub()
        return self._app.changes.announce(changes | Changes(todos=frozenset(gone)))

    def _add(
        self, mails: Sequence[Mail], account: int | None, also: Callable[[], None] | None
    ) -> tuple[Changes, list[_Arrival]]:
        unread: dict[str, Mail] = {}
        with self._app.store.read() as db:
            for mail in sorted(mails, key=lambda mail: mail.skipped is not None):
                if _is_unread(mail, messages.find(db, mail.fingerprint)):
                    unread.setdefault(mail.fingerprint, mail)
        analyses = dict(zip(unread, read_all(self._app.model, list(unread.values())), strict=True))
        model = status.name if (status := self._app.model.status) else ""
        arrivals, read = [], []
        with self._app.store.write() as db:
            if account is not None and not addresses.has_account(db, account):
                raise UserError("The account has been removed.")
            for copy in mails:
                mail = unread.get(copy.fingerprint, copy)
                analysis = analyses.get(mail.fingerprint)
                stored = messages.find(db, mail.fingerprint)  # Another process may have been quicker.
                if stored is None and analysis is None:
                    raise UserError("An account was removed while this mail was being read. Try again.")
                message = stored.id if stored else _insert(db, mail)
                if analysis and _is_unread(mail, stored):
                    messages.save_analysis(db, message, analysis, model)
                    read.append(message)
                messages.add_copy(db, message, account)
                arrivals.append(_Arrival(message, stored is None, analysis is not None and analysis.skipped == FAILED))
            changes = self._suggest(db, messages.threads_of(db, read))
            if also:
                also()
        return (self._app.changes.announce(changes) if read else changes), arrivals

    def _suggest(self, db: Connection, threads: Collection[int]) -> Changes:
        return suggest(db, threads, self._app.now().timestamp())


def _is_unread(mail: Mail, stored: StoredMessage | None) -> bool:
    """A message that was skipped, say as junk or after a crash, gets another chance when it turns up again."""
    return stored is None or (bool(stored.skipped) and not mail.skipped and stored.message.text == mail.message.text)


def _insert(db: Connection, mail: Mail) -> int:
    message = messages.insert(
        db,
        mail.message,
        fingerprint=mail.fingerprint,
        message_id=mail.message_id,
        ancestors=mail.references,
        quoted=mail.quoted,
    )
    messages.join_thread(db, message, thread_keys(mail))
    return message
