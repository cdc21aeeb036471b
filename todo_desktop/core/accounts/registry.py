"""Adding, changing and removing accounts."""

import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.core.accounts.account import Account, Local, clean_address, cleaned, from_stored, to_settings
from todo_desktop.errors import UserError
from todo_desktop.mail.imap.credentials import Credentials
from todo_desktop.mail.imap.folders import INBOX, find_sent
from todo_desktop.mail.imap.server import OAuthClient
from todo_desktop.remote import secrets
from todo_desktop.remote.errors import NoKeyring
from todo_desktop.store import accounts

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_SENT_SAMPLE = 320


@dataclass(frozen=True, slots=True)
class Survey:
    folders: tuple[str, ...]
    """All but the inbox."""
    sent: str | None
    """The one that the user picked, or else the one that was found."""
    proposed: tuple[str, ...]
    """Other addresses that recent sent mail is from, the most used first."""


class Accounts:
    def __init__(self, app: "App") -> None:
        self._app = app

    def all(self) -> list[Account]:
        with self._app.store.read() as db:
            return [from_stored(stored) for stored in accounts.every(db)]

    def get(self, address: str) -> Account:
        address = clean_address(address)
        for account in self.all():
            if account.address == address:
                return account
        raise UserError(f"There is no account {address}.")

    def add(self, account: Account, secret: str | None = None) -> Account:
        """Signs in first, and keeps nothing if that fails. `secret` is a password, or what `authorise` returned."""
        account = replace(cleaned(account), added=self._app.now().date(), keyring_entry=None)
        self._refuse_second(account)
        with self._tried(account, secret) as account, self._app.store.write() as db:
            self._refuse_second(account)
            account = replace(account, id=accounts.insert(db, account.address, to_settings(account)))
            self._app.intake.set_addresses(account.id, [account.address, *account.aliases])
        self._app.sync.follow_accounts()
        return account

    def update(self, account: Account, secret: str | None = None) -> Account:
        """Signs in first if the source or the secret is new, and changes nothing if that fails."""
        old = self.get(account.address)
        account = replace(cleaned(account), id=old.id, added=old.added, keyring_entry=old.keyring_entry)
        with self._tried(account, secret, old) as account, self._app.store.write() as db:
            accounts.set_settings(db, account.id, to_settings(account))
            if _mailbox(account) != _mailbox(old):
                accounts.forget_cursors(db, account.id)
            elif set(account.aliases) - set(old.aliases):  # What was sent from them has been passed over so far.
                accounts.forget_cursors(db, account.id, but=INBOX)
            if account.aliases != old.aliases:
                self._app.intake.set_addresses(account.id, [account.address, *account.aliases])
        self._app.sync.follow_accounts()
        if old.keyring_entry and old.keyring_entry != account.keyring_entry:
            with suppress(NoKeyring):
                secrets.delete(old.keyring_entry)
        return account

    def remove(self, address: str) -> None:
        """With its secret, its mail, and the to-dos and corrections that came of that mail."""
        account = self.get(address)
        out_of_reach = False
        try:
            if account.keyring_entry:
                secrets.delete(account.keyring_entry)
        except NoKeyring:
            out_of_reach = True
        self._app.intake.remove_account(account.id)
        self._app.sync.follow_accounts()
        if out_of_reach:
            raise UserError(
                f"{account.address} is removed, but no keyring is running here to remove its password from. "
                f"Delete the entries that begin “{account.keyring_entry}” in your keyring."
            )

    def survey(self, account: Account) -> Survey:
        """Signs in and looks at what there is to choose from."""
        from todo_desktop.core.sync.readers import open_reader

        with closing(open_reader(account)) as reader:
            folders = reader.folders()
            names = sorted((folder.name for folder in folders if folder.name.upper() != INBOX), key=str.casefold)
            sent = account.sent or find_sent(folders)
            senders = reader.latest_senders(sent, _SENT_SAMPLE) if sent in names else []
        used: Counter[str] = Counter()
        for sender in senders:
            with suppress(UserError):
                used[clean_address(sender)] += 1
        known = {account.address, *account.aliases}
        return Survey(tuple(names), sent, tuple(address for address, _ in used.most_common(12) if address not in known))

    def authorise(
        self,
        address: str,
        client: OAuthClient,
        client_secret: str,
        browse: Callable[[str], object],
        cancelled: threading.Event | None = None,
    ) -> str:
        """Waits for the user to sign in at the URL that `browse` is given. Returns a secret for `add` or `update`."""
        from todo_desktop.mail.imap import oauth

        return oauth.authorise(client, client_secret, clean_address(address), browse, cancelled or threading.Event())

    def thunderbird_folders(self) -> list[Path]:
        """Where Thunderbird keeps the mail of this user's accounts."""
        from todo_desktop.core.sync.local import thunderbird_folders

        return thunderbird_folders(Path.home())

    def _refuse_second(self, account: Account) -> None:
        if any(other.address == account.address for other in self.all()):
            raise UserError(f"{account.address} is set up already.")

    @contextmanager
    def _tried(self, account: Account, secret: str | None, old: Account | None = None) -> Iterator[Account]:
        """The account once it has been seen to work, with its secret in the keyring unless the block fails."""
        from todo_desktop.core.sync.readers import open_reader

        source, credentials = account.source, None
        if isinstance(source, Local) or source.password_command:
            account, secret = replace(account, keyring_entry=None), None
        elif secret is not None:
            credentials = Credentials(account.address, source, None, secret)
        elif old is None or _secret_owner(old) != _secret_owner(account):
            raise UserError(f"Give the password for {source.host}, or a password command.")
        if credentials or old is None or old.source != source:
            with closing(open_reader(account, credentials)) as reader:
                reader.folders()
        if credentials is None or credentials.secret is None:
            yield account
            return
        entry = f"{account.address} {uuid.uuid4().hex[:8]}"
        try:
            secrets.save(entry, credentials.secret)
            yield replace(account, keyring_entry=entry)
        except BaseException:
            with suppress(UserError):
                secrets.delete(entry)
            raise


def _mailbox(account: Account) -> object:
    """UIDs mean something only within one of these."""
    source = account.source
    return source if isinstance(source, Local) else (source.host, source.username)


def _secret_owner(account: Account) -> object:
    """A stored secret is never sent to another host than the one that it was given for."""
    source = account.source
    return None if isinstance(source, Local) else (source.host, source.oauth, source.password_command)
