"""The facade as the window sees it: called in the background, and heard on the window's thread."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from lhs_runtime.types import ModelStatus
from todo_desktop.core import App, Changes, View
from todo_desktop.ui.background import Background, Latest, relayed

if TYPE_CHECKING:
    from todo_desktop.core.sync import AccountStatus

T = TypeVar("T")
Stamp = tuple[int, datetime]
"""The store's version and the minute, which together settle what each view holds."""
_POLL_WATCHED_MS = 1500
_POLL_HIDDEN_MS = 30_000


@dataclass(frozen=True, slots=True)
class Status:
    accounts: list["AccountStatus"] = field(default_factory=list)
    paused: bool = False
    model: ModelStatus | None = None
    calendar: str | None = None
    """Why the calendar server waits for the user."""

    @property
    def first_sync(self) -> bool:
        return any(account.first and account.state == "syncing" for account in self.accounts)

    @property
    def needs_attention(self) -> bool:
        return any(account.state == "attention" for account in self.accounts)


class Session(QObject):
    changed = Signal()
    """The list may look different: something was written, here or by another process, or a minute has passed."""
    touched = Signal(frozenset)
    """The ids of the to-dos that the user has just changed."""
    arrived = Signal(frozenset)
    """The ids of to-dos from new mail, outside a first sync or an import."""
    status_changed = Signal()
    failed = Signal(str)

    def __init__(self, app: App, *, demo: bool = False) -> None:
        super().__init__()
        self.app = app
        self.demo = demo
        self.memory = QSettings(str(app.home / "window.ini"), QSettings.Format.IniFormat, self)
        self.status: Status | None = None
        self.activity = ""
        """What the long job in progress is doing."""
        self.background = Background(self, self.failed.emit)
        """Runs changes and the list's queries, so that a query sees every change that was asked for before it."""
        self.aside = Background(self, self.failed.emit)
        """For what the list should neither wait for nor hold up."""
        self._long = Background(self, self.failed.emit)
        self._counted: tuple[Stamp | None, dict[View, int]] = None, {}
        self._statuses = Latest(self.background, self._show_status)
        self._stamps = Latest(self.background, self._compare)
        self._stamp: Stamp | None = None
        self._poll = QTimer(self, interval=_POLL_HIDDEN_MS)
        self._poll.timeout.connect(self.poll)
        self._poll.start()
        app.changes.subscribe(partial(self._overhear, relayed(self, self._announce)))
        self.background.run(partial(self._listen_to_sync, relayed(self, self._ask_status)))
        self._ask_status()

    @property
    def busy(self) -> bool:
        return self.background.busy or self.aside.busy or self._long.busy

    def watch(self, watched: bool) -> None:
        """Other processes' changes are looked for often only while the window is open."""
        self._poll.setInterval(_POLL_WATCHED_MS if watched else _POLL_HIDDEN_MS)

    def poll(self) -> None:
        self._stamps.ask(self._read_stamp)

    def counts(self) -> dict[View, int]:
        """For a background thread. Counting reads every to-do, so it is done once for each state of the list."""
        stamp, (counted_at, counts) = self._read_stamp(), self._counted
        if stamp != counted_at:
            counts = self.app.todos.counts()
            self._counted = stamp, counts
        return counts

    def run_long(
        self, activity: str, work: Callable[[Callable[[str], None]], T], then: Callable[[T], object] | None = None
    ) -> None:
        """`work` gets a function with which to say how far it is."""
        report = relayed(self, self._show_activity)

        def job() -> T:
            report(activity)
            try:
                return work(report)
            finally:
                report("")

        self._show_activity(activity)
        self._long.run(job, then)

    def sync_now(self) -> None:
        self.background.run(lambda: self.app.sync.now())
        self.background.run(lambda: self.app.calendars.now())

    def toggle_pause(self) -> None:
        self.background.run(lambda: self.app.sync.resume() if self.app.sync.paused else self.app.sync.pause())
        self._ask_status()

    def close(self) -> None:
        self._poll.stop()
        self.background.wait()
        self.aside.wait()
        self.memory.sync()

    def _listen_to_sync(self, listener: Callable[[], None]) -> None:
        self.app.sync.subscribe(listener)

    def _overhear(self, announce: Callable[[Changes, bool], None], changes: Changes) -> None:
        """On the thread that made the change, since a moment later the first sync may be over."""
        from_mail = bool(changes.added) and not changes.label
        announce(changes, from_mail and not self._long.busy and not self._read_status().first_sync)

    def _announce(self, changes: Changes, news: bool) -> None:
        if changes.label:
            self.touched.emit(changes.todos)
        else:
            self._ask_status()
        if news:
            self.arrived.emit(changes.added)
        self.changed.emit()

    def _read_stamp(self) -> Stamp:
        return self.app.version(), self.app.now().replace(second=0, microsecond=0)

    def _compare(self, stamp: Stamp) -> None:
        if stamp != self._stamp:
            self._stamp = stamp
            self._ask_status()
            self.changed.emit()

    def _read_status(self) -> Status:
        return Status(
            self.app.sync.statuses(), self.app.sync.paused, self.app.model.status, self.app.calendars.halted()
        )

    def _ask_status(self) -> None:
        self._statuses.ask(self._read_status)

    def _show_status(self, status: Status) -> None:
        self.status = status
        self.status_changed.emit()

    def _show_activity(self, activity: str) -> None:
        self.activity = activity
        self.status_changed.emit()
