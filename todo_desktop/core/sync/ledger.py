"""What has been fetched from an account's folders, and what a reader hands over to be added to that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from hashlib import sha256
from typing import TYPE_CHECKING

from lhs_runtime.types import Message, Person
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import Mail, UnreadableMail
from todo_desktop.store import accounts
from todo_desktop.store.accounts import Cursor

if TYPE_CHECKING:
    from todo_desktop.core.app import App


@dataclass(slots=True)
class Batch:
    """Some of one folder's mail. It is stored in one transaction with the note that it was fetched."""

    folder: int
    mails: list[Mail] = field(default_factory=list)
    fetched: list[int] = field(default_factory=list)
    refused: list[int] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    reaches: tuple[int, date] | None = None
    """The folder's new cursor, in its last batch."""

    def add(self, name: str, raw: bytes, received: datetime | None, skipped: str | None = None) -> None:
        """A message that cannot be read is kept as a skipped one, so that the user can find out about it."""
        try:
            mail = read_mail(raw, received=received)
        except UnreadableMail as error:
            self.errors.append(f"{name}: {error}")
            message = Message(sender=Person("", ""), subject=name, date=received, text="")
            mail = Mail(message=message, fingerprint=sha256(raw).hexdigest(), message_id=None, skipped=str(error))
        self.mails.append(replace(mail, skipped=skipped) if skipped else mail)


class Ledger:
    def __init__(self, app: "App", account: int) -> None:
        self._app, self._account = app, account

    def cursor(self, name: str, validity: int, since: date) -> Cursor:
        """Its mark is None unless the folder has been read at least as far back as `since`."""
        with self._app.store.write() as db:
            cursor = accounts.cursor(db, self._account, name, validity)
        return cursor if cursor.since and cursor.since <= since else cursor._replace(mark=None)

    def unfetched(self, folder: int, uids: Sequence[int]) -> list[int]:
        with self._app.store.read() as db:
            return accounts.unfetched(db, folder, uids)

    def due_again(self, folder: int, limit: int) -> list[int]:
        with self._app.store.read() as db:
            return accounts.due_again(db, folder, self._app.now(), limit)

    def commit(self, batch: Batch, sent: Collection[str]) -> None:
        def note() -> None:
            with self._app.store.write() as db:
                if accounts.folder_name(db, batch.folder) is None:  # The settings have changed meanwhile.
                    return
                accounts.set_fetched(db, batch.folder, batch.fetched)
                accounts.set_refused(db, batch.folder, batch.refused, self._app.now())
                if batch.reaches:
                    accounts.advance(db, batch.folder, *batch.reaches)

        with self._app.store.read() as db:
            in_sent = accounts.folder_name(db, batch.folder) in (*sent, None)
            mine = self._app.intake.addresses()
        mails = [_unless_alias(mail, mine) for mail in batch.mails] if in_sent else batch.mails
        self._app.intake.add(mails, account=self._account, also=note)


def _unless_alias(mail: Mail, mine: Collection[str]) -> Mail:
    """Sent mail from an address that the user has not confirmed would pass for a stranger's request to them."""
    message = mail.message
    if mail.skipped or any(person.address in mine for person in (message.sender, *message.to, *message.cc)):
        return mail
    return replace(mail, skipped="sent from an address that is not yet one of the account's")
