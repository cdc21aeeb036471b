"""To-dos as a file for another program."""

import codecs
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.calendars.types import SUFFIXES, Entry, Format
from todo_desktop.core.calendars.entries import entries_of
from todo_desktop.core.files import replace_file
from todo_desktop.store.types import View

if TYPE_CHECKING:
    from todo_desktop.core.app import App


@dataclass(frozen=True, slots=True)
class Export:
    format: Format
    entries: list[Entry]
    undated: list[Entry]
    """Those that are left out, because an event needs a day."""

    def render(self, *, feed: bool = False) -> bytes:
        from todo_desktop.calendars import ical, lists

        if self.format == "event" or self.format == "task":
            return ical.render(self.entries, self.format, feed=feed)
        return lists.render(self.entries, self.format)

    def save(self, path: Path) -> None:
        mark = codecs.BOM_UTF8 if self.format == "csv" else b""  # Without it Excel takes the file for a code page.
        replace_file(path, mark + self.render())


class Exports:
    def __init__(self, app: "App") -> None:
        self._app = app

    def make(self, format: Format, todos: Collection[int] | None = None) -> Export:
        """Of these to-dos in whatever state they are, or else of all that are accepted, the soonest first."""
        with self._app.store.read():
            if todos is None:
                chosen = [todo for todo in self._app.todos.view(View.OPEN) if todo.state == "accepted"]
            else:
                chosen = [self._app.todos.get(todo) for todo in dict.fromkeys(todos)]
            entries = entries_of(self._app, chosen)
        return Export(format, [e for e in entries if e.fits(format)], [e for e in entries if not e.fits(format)])

    def to_open(self, export: Export) -> Path:
        """A private file for another program to open. It is deleted when the app closes."""
        path = Path(tempfile.mkdtemp(dir=self._folder), f"to-dos{SUFFIXES[export.format]}")
        export.save(path)
        return path

    @cached_property
    def _folder(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="todo-desktop-", ignore_cleanup_errors=True)
        return self._app.closing.enter_context(folder)
