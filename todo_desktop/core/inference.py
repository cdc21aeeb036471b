"""The model, kept in a child process."""

from collections.abc import Sequence
from typing import Protocol

from lhs_runtime.types import Analysis, Message, ModelStatus


class Model(Protocol):
    @property
    def status(self) -> ModelStatus | None:
        """None until the model has run."""

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]: ...

    def close(self) -> None: ...
