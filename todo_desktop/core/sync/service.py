"""Syncing every account: once, or for as long as the app runs."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from todo_desktop.core.sync.follower import Follower
from todo_desktop.core.sync.passes import AccountSync
from todo_desktop.core.sync.readers import open_reader
from todo_desktop.core.sync.status import AccountStatus
from todo_desktop.errors import UserError
from todo_desktop.store import accounts

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_LOOK_SECONDS = 15.0
"""How soon an account that another process added, changed or removed is noticed."""


class Sync:
    def __init__(self, app: "App") -> None:
        self.paused = False
        self._app = app
        self._listeners: list[Callable[[], object]] = []
        self._lock = threading.RLock()
        self._followers: dict[int, Follower] = {}
        self._leaving: list[Follower] = []
        self._running: threading.Event | None = None

    def run(
        self, days: int | None = None, progress: Callable[[AccountStatus], object] = lambda _: None
    ) -> list[AccountStatus]:
        """One pass over every account, back to `days` ago or as far as its settings say. One failure stops no other."""
        with self._app.store.read():
            pairs = list(zip(self._app.accounts.all(), self._stored_statuses(), strict=True))
        results = []
        for account, status in pairs:
            sync = AccountSync(self._app, account, status, progress)
            with sync.failures_reported(), closing(open_reader(account)) as reader:
                sync.run(reader, days)
            results.append(sync.status)
        return results

    def statuses(self) -> list[AccountStatus]:
        followers = dict(self._followers)
        return [
            followers[status.account_id].status if status.account_id in followers else status
            for status in self._stored_statuses()
        ]

    def subscribe(self, listener: Callable[[], object]) -> None:
        """`listener` is called, on any thread, whenever `statuses` may have changed."""
        self._listeners.append(listener)

    def unsubscribe(self, listener: Callable[[], object]) -> None:
        self._listeners.remove(listener)

    def start(self) -> None:
        """Follow every account in the background."""
        with self._lock:
            if self._running is None:
                self._running = threading.Event()
                threading.Thread(target=self._supervise, args=[self._running], name="sync", daemon=True).start()

    def now(self) -> None:
        """Look at once, also at accounts that are waiting for the user or for their next try."""
        for follower in list(self._followers.values()):
            follower.wake()

    def pause(self) -> None:
        self.paused = True
        self.follow_accounts()

    def resume(self) -> None:
        self.paused = False
        self.follow_accounts()

    def stop(self) -> None:
        with self._lock:
            if self._running is None:
                return
            self._running.set()
            self._running = None
            self._dismiss(list(self._followers))
        for follower in self._leaving:
            follower.join(2)  # One that waits on a keyring prompt is left behind.

    def follow_accounts(self) -> None:
        """Have exactly the accounts that are stored now followed, each with its present settings."""
        with self._lock, self._app.store.read():
            wanted = self._app.accounts.all() if self._running and not self.paused else []
            self._dismiss([id for id, follower in self._followers.items() if follower.account not in wanted])
            statuses = {status.account_id: status for status in self._stored_statuses()}
            for account in wanted:
                if account.id not in self._followers:
                    status = replace(statuses[account.id], problem=None)
                    self._followers[account.id] = Follower(self._app, account, status, self._announce)
        self._announce()

    def _supervise(self, stopped: threading.Event) -> None:
        seen = None
        while not stopped.is_set():
            with suppress(UserError):
                if (stored := self._app.accounts.all()) != seen:
                    self.follow_accounts()
                    seen = stored
            stopped.wait(_LOOK_SECONDS)

    def _dismiss(self, ids: list[int]) -> None:
        self._leaving = [follower for follower in self._leaving if not follower.join(0)]
        for id in ids:
            self._leaving.append(self._followers.pop(id))
            self._leaving[-1].stop()

    def _stored_statuses(self) -> list[AccountStatus]:
        with self._app.store.read() as db:
            return [
                AccountStatus(
                    account_id=stored.id,
                    address=stored.address,
                    state="paused" if self.paused else "waiting",
                    first=stored.synced_at is None,
                    synced_at=stored.synced_at,
                    problem=None if self.paused else stored.problem,
                )
                for stored in accounts.every(db)
            ]

    def _announce(self) -> None:
        for listener in list(self._listeners):
            listener()
