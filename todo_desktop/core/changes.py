"""What a change touched, and who wants to hear of it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Changes:
    label: str = ""
    """What the user did, such as "Dismiss 3 to-dos". Empty when mail made the change, or nothing changed."""
    todos: frozenset[int] = frozenset()
    """Every to-do that was added, changed or removed."""
    added: frozenset[int] = frozenset()
    """Those that are new."""

    def __or__(self, other: "Changes") -> "Changes":
        return Changes(self.label or other.label, self.todos | other.todos, self.added | other.added)


class Listeners:
    def __init__(self) -> None:
        self._listeners: list[Callable[[Changes], None]] = []

    def subscribe(self, listener: Callable[[Changes], None]) -> None:
        """`listener` runs after each change that this process commits, on the thread that made it."""
        self._listeners.append(listener)

    def announce(self, changes: Changes) -> Changes:
        for listener in self._listeners:
            listener(changes)
        return changes
