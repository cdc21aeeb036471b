"""What the user does to the list. Each call is one transaction and one step of undo."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, get_args

from lhs_runtime.ownership import Kind
from lhs_runtime.types import Span
from todo_desktop.core.changes import Changes
from todo_desktop.store.types import Due, Reason

if TYPE_CHECKING:
    from todo_desktop.core.app import App


class Triage:
    def __init__(self, app: "App") -> None:
        self._app = app

    def accept(self, todos: Collection[int]) -> Changes:
        """Put them on the list. Also reopens closed ones, and answers "Looks done" with "not yet"."""
        raise NotImplementedError

    def done(self, todos: Collection[int]) -> Changes:
        raise NotImplementedError

    def dismiss(self, todos: Collection[int], reason: Reason | None = None) -> Changes:
        raise NotImplementedError

    def snooze(self, todos: Collection[int], until: Due | None) -> Changes:
        """Hide them until that time, or the start of that day. None wakes them."""
        raise NotImplementedError

    def edit(self, todo: int, *, title: str | None = None, kind: Kind | None = None, due: str | None = None) -> Changes:
        """None leaves a field alone. `due` is as `read_deadline` takes it. The state stays as it is."""
        raise NotImplementedError

    def set_sources(self, todo: int, message: int, spans: Sequence[Span]) -> Changes:
        """Replace the to-do's sentences in that message of its thread. The first span is the trigger."""
        raise NotImplementedError

    def add(self, title: str, *, kind: Kind = "commitment", due: str = "") -> Changes:
        """A to-do that no mail is behind. It is accepted, and its id is in `Changes.added`."""
        raise NotImplementedError

    def add_from(
        self, message: int, span: Span, *, title: str | None = None, kind: Kind | None = None, due: str = ""
    ) -> Changes:
        """A to-do from selected text. By default the text is its title, and who wrote it settles the kind."""
        raise NotImplementedError

    def mute(self, addresses: Collection[str]) -> Changes:
        """Hide the suggestions from these senders, present and future. Accepted to-dos stay."""
        raise NotImplementedError

    def unmute(self, addresses: Collection[str]) -> Changes:
        raise NotImplementedError

    def muted(self) -> list[str]:
        raise NotImplementedError

    def undo(self) -> Changes:
        """Take back the latest step that is not undone yet. The label is that step's, and empty if there is none."""
        raise NotImplementedError

    def undoable(self) -> str | None:
        """The label of the step that `undo` would take back."""
        raise NotImplementedError

    def read_deadline(self, words: str) -> Due | None:
        """Words such as "next fri" or an ISO date, counted from now. Empty or "none" means no deadline."""
        raise NotImplementedError
