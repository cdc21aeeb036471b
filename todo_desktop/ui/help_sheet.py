"""The sheet that lists the keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from todo_desktop.ui.commands import COMMANDS, SECTIONS
from todo_desktop.ui.widgets import Button, Label, Part, column, frame, row

_COLUMNS = (("Decide", "Read"), ("Move", "App"), ("Go to",))
_HINTS = {"accept": "Accept", "done": "Done", "dismiss": "Dismiss", "help": "All keys"}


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


def key_hints() -> QWidget:
    """The keys that are needed most, on one line."""
    parts: list[Part] = []
    for name, word in _HINTS.items():
        parts += [Label(COMMANDS[name].key_names()[0], "key"), Label(word, "caption"), 6]
    return frame(row(None, *parts, None, spacing=4, margins=(0, 6, 0, 6)))


def _section(title: str) -> list[Part]:
    lines = [
        row(Label(command.text.rstrip("…")), 16, None, *(Label(key, "key") for key in command.key_names()), spacing=4)
        for command in SECTIONS[title].values()
    ]
    return [10, Label(title, "section"), *lines]
