"""Engines that run in a real child process and misbehave on request."""

import os
import time
from pathlib import Path

from lhs_runtime.types import Action, Analysis, ModelError, ModelStatus, Span


class Moody:
    """It answers with the message's text, its process id and its niceness."""

    def __init__(self, settings):
        if settings.model == "full":
            raise ModelError("The full model needs a GPU.")
        self.status = ModelStatus("distilled", "cpu", f"day first: {settings.day_first}")

    def analyse(self, messages):
        return [self._analyse(message.text) for message in messages]

    def _analyse(self, text):
        order, _, argument = text.partition(" ")
        if order == "once" and not Path(argument).exists():
            Path(argument).touch()
            os._exit(1)
        if order == "crash":
            os._exit(1)
        if order == "raise":
            raise ValueError(text)
        if order == "hang":
            Path(argument).touch()
            time.sleep(600)
        niceness = os.nice(0) if hasattr(os, "nice") else 0
        return Analysis(actions=(Action(text, str(os.getpid()), str(niceness), Span(0, 1), 0),))


class Broken(Moody):
    def analyse(self, messages):
        raise MemoryError


def dying(settings):
    os._exit(1)
