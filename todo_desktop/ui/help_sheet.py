"""The sheet that lists the keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from todo_desktop.ui import pages
from todo_desktop.ui.commands import COMMANDS, SECTIONS
from todo_desktop.ui.widgets import Button, Label, Part, column, row

_COLUMNS = (("Decide", "Read"), ("Move", "App"), ("Go to",))
_LIST_HINTS = {"done": "Done", "snooze": "Snooze", "edit": "Edit"}
_CLOSED_HINTS = {"accept": "Reopen", "edit": "Edit", "undo": "Undo"}
_HINTS = {
    pages.REVIEW: {"accept": "Accept", "dismiss": "Dismiss", "edit": "Edit"},
    pages.DONE: _CLOSED_HINTS,
    pages.DISMISSED: _CLOSED_HINTS,
    pages.OTHER_MAIL: {"sentences": "Pick", "pick": "To-do", "thread": "Thread"},
}


class HelpSheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        columns = [
            column(*(part for title in titles for part in _section(title)), None, spacing=4) for titles in _COLUMNS
        ]
        close = Button("Close", self.accept, "primary")
        close.setDefault(True)
        note = Label("The arrow keys move too, and Enter edits. In the editor, Enter saves and Esc cancels.", "caption")
        parts = Label("Keys", "heading"), row(*columns, spacing=40), 8, row(note, None, close)
        self.setLayout(column(*parts, margins=(28, 22, 28, 20)))


class KeyHints(QWidget):
    """The keys that a page needs most, on one line."""

    def __init__(self) -> None:
        super().__init__()
        self._pairs = [(Label(role="key"), Label(role="caption")) for _ in range(4)]
        parts = (part for pair in self._pairs for part in (*pair, 6))
        self.setLayout(row(None, *parts, None, spacing=4, margins=(0, 6, 0, 6)))

    def show_page(self, page: pages.Page) -> None:
        hints = _HINTS.get(page, _LIST_HINTS) | {"help": "Keys"}
        for (key, word), (name, text) in zip(self._pairs, hints.items(), strict=True):
            key.setText(COMMANDS[name].key_names()[0])
            word.setText(text)


def _section(title: str) -> list[Part]:
    lines = [
        row(Label(command.text.rstrip("…")), 16, None, *(Label(key, "key") for key in command.key_names()), spacing=4)
        for command in SECTIONS[title].values()
    ]
    return [10, Label(title, "section"), *lines]
