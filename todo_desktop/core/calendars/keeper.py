"""The thread that keeps the calendars current while the tray or the add-on runs."""

import logging
import threading
import time
from typing import TYPE_CHECKING

from todo_desktop.store import calendars

if TYPE_CHECKING:
    from todo_desktop.core.app import App

POLL_SECONDS = 300.0
"""How often the server is asked what was completed there."""
BACK_OFF_SECONDS = (15.0, 60.0, 120.0, 300.0)
SETTLE_SECONDS = 1.0
"""Lets a run of key presses end, and the change that was announced commit."""

log = logging.getLogger(__name__)


class Keeper:
    """It hears only of this process's changes. Every other process sends its own."""

    def __init__(self, app: "App") -> None:
        self._app = app
        self._due = 0.0
        self._stirred, self._stopped = threading.Event(), threading.Event()
        app.changes.subscribe(lambda changes: self._stirred.set() if changes.todos else None)
        self._thread = threading.Thread(target=self._run, name="calendars", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._due = 0.0
        self._stirred.set()

    def stop(self) -> None:
        """A change that was made just now gets a moment to go out. What does not is sent next time."""
        self._stopped.set()
        self._stirred.set()
        self._thread.join(2)

    def _run(self) -> None:
        sent, failures, last = None, 0, False
        while not last:
            self._stirred.wait(max(self._due - time.monotonic(), 0))
            last = self._stopped.wait(SETTLE_SECONDS)
            self._stirred.clear()
            last = last or self._stopped.is_set()
            try:
                with self._app.store.read() as db:
                    kept = calendars.kept(db)
                if kept == sent and (last or time.monotonic() < self._due):
                    continue
                sent = kept
                failed = bool(self._app.calendars.update())
            except Exception as error:  # Its text may quote mail.
                log.info("The calendars were not updated: %s", type(error).__name__)
                failed = True
            pause = BACK_OFF_SECONDS[min(failures, len(BACK_OFF_SECONDS) - 1)] if failed else POLL_SECONDS
            failures = failures + 1 if failed else 0
            self._due = time.monotonic() + pause
