"""Running the model, here or in a child process, so that no message can stop the others from being read."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from lhs_runtime.types import Analysis, Message, ModelError, ModelStatus, Person
from todo_desktop.core.settings import Settings
from todo_desktop.errors import UserError
from todo_desktop.mail.types import Mail

if TYPE_CHECKING:
    from todo_desktop.core.worker import Worker

BATCH = 128
FAILED = "The model failed on this message."

_HARMLESS = Message(sender=Person("Sam", "sam@example.com"), text="I will send you the report tomorrow.")

log = logging.getLogger(__name__)


class Reader(Protocol):
    @property
    def status(self) -> ModelStatus | None:
        """None until the model has run."""

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]: ...


class Model(Reader, Protocol):
    def close(self) -> None: ...


def load_engine(settings: Settings) -> Reader:
    from pathlib import Path

    from lhs_runtime.engine import Engine

    base = Path(settings.base_model) if settings.base_model else None
    return Engine(settings.model, base=base, day_first=settings.reads_day_first)


def read_all(model: Reader, mails: Sequence[Mail]) -> list[Analysis]:
    """A message that makes the model fail is skipped with the reason `FAILED`."""
    try:
        analyses = iter(_isolating(model, [mail.message for mail in mails if not mail.skipped]))
    except ModelError as error:
        raise UserError(str(error)) from error
    return [Analysis(skipped=mail.skipped) if mail.skipped else next(analyses) for mail in mails]


def _isolating(model: Reader, messages: Sequence[Message]) -> list[Analysis]:
    if not messages:
        return []
    if analyses := _attempt(model, messages):
        return analyses
    if half := len(messages) // 2:
        return _isolating(model, messages[:half]) + _isolating(model, messages[half:])
    # Before the message takes the blame, rule out a broken model and a process that was killed by chance.
    if not _attempt(model, [_HARMLESS]):
        raise UserError("The model fails on every message. Check that memory is free, or reinstall todo-desktop.")
    return _attempt(model, messages) or [Analysis(skipped=FAILED)]


def _attempt(model: Reader, messages: Sequence[Message]) -> list[Analysis] | None:
    try:
        return model.analyse(messages)
    except (ModelError, UserError):
        raise
    except Exception as error:
        # The error's own text may quote the mail.
        log.info("The model failed on a batch of %d: %s", len(messages), type(error).__name__)
        return None


class ModelProcess:
    """The model in a child process, which starts when there is work and ends after a while without any."""

    def __init__(
        self,
        settings: Callable[[], Settings],
        *,
        load: Callable[[Settings], Reader] = load_engine,
        idle_seconds: float = 60,
        seconds_per_message: float = 5,
    ) -> None:
        self.status: ModelStatus | None = None
        self._settings = settings
        self._load = load
        self._idle_seconds = idle_seconds
        self._seconds_per_message = seconds_per_message
        self._turn = threading.Lock()
        self._worker: Worker | None = None
        self._timer: threading.Timer | None = None
        self._closed = False

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]:
        with self._turn:
            try:
                worker = self._started()
                analyses, self.status = worker.ask(messages, self._seconds_per_message * (len(messages) + 20))
            except BaseException:
                self._stop()
                self._refuse_if_closed()
                raise
            self._timer = threading.Timer(self._idle_seconds, self._rest)
            self._timer.daemon = True
            self._timer.start()
            return analyses

    def close(self) -> None:
        """A call that is under way raises `UserError`."""
        self._closed = True
        if worker := self._worker:
            worker.kill()
        with self._turn:
            self._stop()

    def _started(self) -> "Worker":
        from todo_desktop.core.worker import Worker

        if self._timer:
            self._timer.cancel()
        settings = self._settings()
        if self._worker and not self._worker.runs(settings):
            self._stop()
        if self._worker is None:
            self._refuse_if_closed()
            self._worker = Worker(self._load, settings)
            self._refuse_if_closed()
            self.status = self._worker.ready()
        return self._worker

    def _rest(self) -> None:
        with self._turn:
            if self._timer is threading.current_thread():
                self._stop()

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        if worker := self._worker:
            self._worker = None
            worker.close()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise UserError("todo-desktop is closing.")
