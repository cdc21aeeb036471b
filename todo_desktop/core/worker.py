"""The child process that holds the model, and the pipe to it."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from lhs_runtime.types import Analysis, Message, ModelError, ModelStatus
from todo_desktop.core.inference import Reader
from todo_desktop.core.settings import Settings

_SECONDS_TO_START = 600
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class Worker:
    def __init__(self, load: Callable[[Settings], Reader], settings: Settings) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy Qt and the other threads' locks.
        self._settings = settings
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, load, settings), name="model", daemon=True)
        with theirs:
            self._process.start()

    def runs(self, settings: Settings) -> bool:
        same = all(
            getattr(settings, name) == getattr(self._settings, name) for name in ("model", "base_model", "day_first")
        )
        return same and self._process.is_alive()

    def ready(self) -> ModelStatus | None:
        try:
            status: ModelStatus | None = self._answer(_SECONDS_TO_START)
        except (EOFError, OSError) as error:
            raise ModelError("The model's process ended as it started. Check that memory is free.") from error
        return status

    def ask(self, messages: Sequence[Message], seconds: float) -> tuple[list[Analysis], ModelStatus | None]:
        self._pipe.send(list(messages))
        analyses, status = self._answer(seconds)
        return analyses, status

    def kill(self) -> None:
        """It has nothing to save."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()

    def _answer(self, seconds: float) -> Any:
        if not self._pipe.poll(seconds):
            raise TimeoutError
        answer = self._pipe.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve(pipe: "Connection[Any, Any]", load: Callable[[Settings], Reader], settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl+C means.
    _lower_priority()
    with suppress(EOFError, OSError):  # The parent is gone.
        try:
            engine = load(settings)
        except Exception as error:
            pipe.send(error if isinstance(error, ModelError) else ModelError(f"The model cannot start: {error}"))
            return
        pipe.send(engine.status)
        while True:
            pipe.send(_analysed(engine, pipe.recv()))


def _analysed(engine: Reader, messages: list[Message]) -> object:
    try:
        return engine.analyse(messages), engine.status
    except ModelError as error:
        return error
    except Exception as error:
        return RuntimeError(type(error).__name__)  # A traceback on standard error could quote the mail.


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(
            ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS
        )  # -1 is this process.
    else:
        os.nice(10)
