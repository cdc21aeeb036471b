"""One pass over one account."""

import logging
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from todo_desktop.core.accounts.account import Account
from todo_desktop.core.sync.ledger import Ledger
from todo_desktop.core.sync.readers import Reader
from todo_desktop.core.sync.status import AccountStatus
from todo_desktop.errors import UserError
from todo_desktop.mail.imap.folders import INBOX, find_sent
from todo_desktop.remote.errors import NeedsAttention
from todo_desktop.store import accounts

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_MOST_ERRORS = 100
_log = logging.getLogger(__name__)


class AccountSync:
    def __init__(self, app: "App", account: Account, status: AccountStatus, report: Callable[[AccountStatus], object]):
        self.status = status
        self._app, self._account, self._report = app, account, report
        self._ledger = Ledger(app, account.id)

    def main_folders(self, reader: Reader) -> list[str]:
        """The inbox, and Sent if there is one."""
        sent = self._account.sent or find_sent(reader.folders())
        return [INBOX, sent] if sent else [INBOX]

    def run(self, reader: Reader, days: int | None = None, give_way: Callable[[], bool] = lambda: False) -> bool:
        """False if `give_way` ended it early. The next pass goes on from there, with whatever is newest by then."""
        start, days = (self._account.added, self._account.days) if days is None else (self._app.now().date(), days)
        since = date.fromordinal(max(1, start.toordinal() - days))
        if self.status.state != "syncing":
            self._update(state="syncing", done=0, total=0, problem=None, errors=())
        lock = FileLock(self._app.home / f"sync-{self._account.id}.lock", mode=0o600)
        while not lock.is_locked:  # Another process is at it. What it fetches need not be fetched again.
            with suppress(Timeout):
                lock.acquire(timeout=1)
            if not lock.is_locked and give_way():
                return False
        try:
            if not self._read(reader, since, give_way):
                return False
            now = self._app.now()
            with self._app.store.write() as db:
                accounts.set_synced(db, self._account.id, now)
        finally:
            lock.release()
        self._update(state="current", first=False, synced_at=now)
        return True

    @contextmanager
    def failures_reported(self) -> Iterator[None]:
        """Whatever goes wrong in the block ends up in `status`, and in the store for other processes to see."""
        try:
            yield
        except Exception as error:
            problem = str(error) if isinstance(error, UserError) else self._unforeseen(error)
            with suppress(UserError), self._app.store.write() as db:  # The disk may be what failed.
                accounts.set_problem(db, self._account.id, problem)
            self._update(state="attention" if isinstance(error, NeedsAttention) else "offline", problem=problem)

    def _read(self, reader: Reader, since: date, give_way: Callable[[], bool]) -> bool:
        inbox, *sent = self.main_folders(reader)
        folders = list(dict.fromkeys([inbox, *sent, *self._account.folders]))
        plan = reader.plan(self._ledger, folders, since)
        self._update(first=plan.first, total=plan.total and self.status.done + plan.total)
        self._add_errors(*plan.errors)
        with ThreadPoolExecutor(1, "fetch") as fetcher:  # It fetches the next batch while the model reads this one.
            coming = fetcher.submit(next, plan.batches, None)
            try:
                while batch := coming.result():
                    last = give_way()
                    if not last:
                        coming = fetcher.submit(next, plan.batches, None)
                    self._ledger.commit(batch, sent)
                    self._add_errors(*batch.errors)
                    self._update(done=self.status.done + len(batch.fetched) + len(batch.refused))
                    if last:
                        return False
            except BaseException:
                reader.interrupt()
                raise
        return True

    def _unforeseen(self, error: Exception) -> str:
        with suppress(UserError):
            if all(account.id != self._account.id for account in self._app.accounts.all()):
                return "The account has been removed."
        if isinstance(error, OSError) and error.strerror:
            return f"The sync stopped: {error.strerror}."
        # Its text may quote mail, so only its type and its place are logged.
        _log.error("%s during a sync\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        return f"The sync stopped because of an unexpected {type(error).__name__}."

    def _add_errors(self, *errors: str) -> None:
        self.status = replace(self.status, errors=tuple(dict.fromkeys(self.status.errors + errors))[:_MOST_ERRORS])

    def _update(self, **changes: Any) -> None:
        self.status = replace(self.status, **changes)
        self._report(self.status)
