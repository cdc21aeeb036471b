"""Mail files through the model, in this process, with nothing stored."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from lhs_runtime.ownership import Kind, kind_for
from lhs_runtime.types import Analysis, Message, ModelChoice, ModelError, ModelStatus, Task, Update
from todo_desktop.core.inference import BATCH, FAILED, Reader, load_engine, read_all
from todo_desktop.core.settings import Settings, default_home, load_settings
from todo_desktop.mail.types import Mail, UnreadableMail


@dataclass(frozen=True, slots=True)
class Extracted:
    message: Message
    todos: list[tuple[Kind, Task]]
    updates: list[Update]
    skipped: str | None


class LocalModel:
    """The model that the settings name, or `choice`. It is loaded when the first message needs it."""

    def __init__(self, choice: ModelChoice | None = None) -> None:
        settings = load_settings(default_home())
        self._settings: Settings = replace(settings, model=choice or settings.model)
        self._engine: Reader | None = None

    @property
    def status(self) -> ModelStatus | None:
        return self._engine.status if self._engine else None

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]:
        if self._engine is None:
            try:
                self._engine = load_engine(self._settings)
            except (ImportError, OSError) as error:
                raise ModelError(f"The model cannot start: {error}") from error
        return self._engine.analyse(messages)


def batches(paths: Iterable[Path]) -> Iterator[list[tuple[str, Mail | UnreadableMail]]]:
    from todo_desktop.mail.files import read_paths

    named = iter(read_paths(paths))
    while batch := list(islice(named, BATCH)):
        yield batch


def extract(
    paths: Iterable[Path], mine: Collection[str], model: Reader
) -> Iterator[tuple[str, Extracted | UnreadableMail]]:
    """Each message's name and result, in order. Only one batch is in memory at a time."""
    for batch in batches(paths):
        analyses = iter(read_all(model, [mail for _, mail in batch if isinstance(mail, Mail)]))
        for name, mail in batch:
            yield name, _result(mail.message, next(analyses), mine) if isinstance(mail, Mail) else mail


def _result(message: Message, analysis: Analysis, mine: Collection[str]) -> Extracted | UnreadableMail:
    if analysis.skipped == FAILED:
        return UnreadableMail(FAILED)
    todos = [(kind, task) for task in analysis.tasks if (kind := kind_for(task, message, mine))]
    return Extracted(message, todos, [update for update in analysis.updates if not update.maybe], analysis.skipped)
