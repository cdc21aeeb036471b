"""The thread that keeps one account up to date."""

import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from select import select
from typing import TYPE_CHECKING, Literal

from todo_desktop.core.accounts.account import Account
from todo_desktop.core.sync.passes import AccountSync
from todo_desktop.core.sync.readers import Reader, Selectable, Watch, open_reader
from todo_desktop.core.sync.status import AccountStatus
from todo_desktop.errors import UserError
from todo_desktop.remote.errors import Unreachable

if TYPE_CHECKING:
    from todo_desktop.core.app import App

BACK_OFF_SECONDS = (1.0, 5.0, 15.0, 30.0, 60.0, 120.0, 300.0)
BETWEEN_PASSES_SECONDS = 0.5
"""Lets a burst of news settle, and keeps a talkative server from costing a core."""
TICK_SECONDS = 10.0
"""Timers stand still while the computer sleeps, so every wait looks at the clock on the wall this often."""
SLICE_SECONDS = 10.0
"""How long old mail is read before new mail may jump the queue."""

_STEADY_SECONDS = 60


class Follower:
    def __init__(self, app: "App", account: Account, status: AccountStatus, changed: Callable[[], object]) -> None:
        self.account = account
        self._sync = AccountSync(app, account, status, lambda _: self._stopped.is_set() or changed())
        self._stopped = threading.Event()
        self._bell, self._ringer = socket.socketpair()
        self._reader: Reader | None = None
        self._thread = threading.Thread(target=self._run, name=f"sync {account.id}", daemon=True)
        self._thread.start()

    @property
    def status(self) -> AccountStatus:
        return self._sync.status

    def wake(self) -> None:
        with suppress(OSError):
            self._ringer.send(b".")

    def stop(self) -> None:
        self._stopped.set()
        self.wake()
        if reader := self._reader:
            reader.interrupt()

    def join(self, seconds: float) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        failures = 0
        with self._bell, self._ringer:
            while not self._stopped.is_set():
                began, synced = time.time(), self.status.synced_at
                with self._sync.failures_reported():
                    try:
                        self._stay_connected()
                    except UserError:
                        if not self._stopped.is_set():
                            raise
                if time.time() - began > _STEADY_SECONDS and self.status.synced_at != synced:
                    failures = 0
                if self.status.state == "attention":
                    while self._wait((), 3600) != "woken":
                        pass
                elif self._wait((), BACK_OFF_SECONDS[min(failures, len(BACK_OFF_SECONDS) - 1)]) == "due":
                    failures += 1
                else:
                    failures = 0

    def _stay_connected(self) -> None:
        """Returns without complaint if a connection that was fine ends, as they all do sooner or later."""
        with closing(open_reader(self.account)) as reader:
            self._reader = reader
            folders = self._sync.main_folders(reader)
            watch = reader.watch(folders)
            while not self._stopped.is_set():
                if self._pass(reader, watch) and self._wait(watch.sockets, watch.seconds) == "slept":
                    return
                if self._stopped.wait(BETWEEN_PASSES_SECONDS):
                    return
                try:
                    watch = reader.watch(folders)
                except Unreachable:
                    return

    def _pass(self, reader: Reader, watch: Watch) -> bool:
        began = time.monotonic()

        def give_way() -> bool:
            spent = time.monotonic() - began
            stirred = bool(watch.sockets) and (spent > watch.seconds or bool(select(watch.sockets, [], [], 0)[0]))
            return self._stopped.is_set() or (stirred and spent > SLICE_SECONDS)

        return self._sync.run(reader, give_way=give_way)

    def _wait(self, sockets: Sequence[Selectable], seconds: float) -> Literal["woken", "news", "due", "slept"]:
        end = time.monotonic() + seconds
        while not self._stopped.is_set():
            if (left := end - time.monotonic()) <= 0:
                return "due"
            before = time.time()
            ready = select([self._bell, *sockets], [], [], min(left, TICK_SECONDS))[0]
            if self._bell in ready:
                self._bell.recv(4096)
                break
            if time.time() - before > TICK_SECONDS + _STEADY_SECONDS:
                return "slept"
            if ready:
                return "news"
        return "woken"
