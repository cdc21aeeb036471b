"""What stands in a pane that has nothing to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from todo_desktop.ui.widgets import Glyph, Label, column, row


class EmptyState(QWidget):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._glyph = Glyph(44)
        self.title = Label(role="title", wrap=True)
        self._text = Label(role="muted", wrap=True)
        for label in (self.title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        parts = row(None, self._glyph, None), 4, self.title, self._text, 6, row(None, *buttons, None)
        self.setLayout(column(None, *parts, None, margins=(32, 0, 32, 80)))

    def explain(self, icon: str, title: str, text: str) -> None:
        self._glyph.show_icon(icon, "outline")
        self.title.setText(title)
        self._text.setText(text)
