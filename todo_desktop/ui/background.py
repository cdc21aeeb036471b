"""Running work away from the window's thread, and getting back to it."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, ParamSpec, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from shiboken6 import isValid

from todo_desktop.errors import UserError

T = TypeVar("T")
U = TypeVar("U")
P = ParamSpec("P")
_log = logging.getLogger(__name__)


class _Relay(QObject):
    """Belongs to the application, so that no thread ever emits from an object that is being deleted."""

    called = Signal(object, object)

    def __init__(self, application: QObject) -> None:
        super().__init__(application)
        self.called.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, owner: QObject, call: Callable[[], object]) -> None:
        if isValid(owner):
            call()


def relayed(owner: QObject, slot: Callable[P, object]) -> Callable[P, None]:
    """A function for any thread, which has `slot` called on the window's thread unless `owner` is gone by then."""
    application = QCoreApplication.instance()
    assert application
    relay = application.findChild(_Relay) or _Relay(application)

    def send(*args: P.args, **kwargs: P.kwargs) -> None:
        if isValid(relay):
            relay.called.emit(owner, partial(slot, *args, **kwargs))

    return send


class Background:
    """A thread that runs jobs in the order given. Slow work gets one of its own."""

    def __init__(self, owner: QObject, failed: Callable[[str], object]) -> None:
        """`failed` gets a sentence for the user whenever a job raises."""
        self._owner = owner
        self.failed = failed
        self._thread = ThreadPoolExecutor(1, "background")
        self._unanswered = 0

    @property
    def busy(self) -> bool:
        return self._unanswered > 0

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Calls `work` in the background, and then `then` or `failed` on the window's thread."""
        answer = relayed(self._owner, self._answer)

        def job() -> None:
            try:
                result = work()
            except Exception as error:
                answer(partial(failed or self.failed, _explain(error)))
            else:
                answer(partial(then, result) if then else None)

        self._unanswered += 1
        self._thread.submit(job)

    def wait(self) -> None:
        """Blocks until the jobs given so far have run, so that quitting loses no change."""
        self._thread.submit(lambda: None).result()

    def _answer(self, callback: Callable[[], object] | None) -> None:
        self._unanswered -= 1
        if callback:
            callback()


class Latest(Generic[T]):
    """A query that is asked over and over. One runs at a time, and of those that wait only the newest is kept."""

    def __init__(self, background: Background, show: Callable[[T], object]) -> None:
        self._background = background
        self._show = show
        self._waiting: Callable[[], T] | None = None
        self._running = False
        self._wanted = False

    def ask(self, work: Callable[[], T]) -> None:
        self._waiting = work
        if not self._running:
            self._start()

    def discard(self) -> None:
        """What has been asked so far is out of date, and will not be shown."""
        self._waiting = None
        self._wanted = False

    def _start(self) -> None:
        work, self._waiting = self._waiting, None
        self._running = self._wanted = work is not None
        if work:
            self._background.run(
                work, partial(self._finish, self._show), partial(self._finish, self._background.failed)
            )

    def _finish(self, tell: Callable[[U], object], outcome: U) -> None:
        wanted = self._wanted
        self._start()
        if wanted:
            tell(outcome)


def _explain(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    # The text of an unforeseen error may quote mail, so only its type and its place are logged.
    name = type(error).__name__
    _log.error("%s in a background job\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
    return f"That did not work, because of an unexpected {name}."
