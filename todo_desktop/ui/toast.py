"""A line at the foot of the list that says what just happened."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame

from todo_desktop.ui.widgets import Button, Label, row, set_role

_SHOWN_MS = 7000


class Toast(QFrame):
    visibility_changed = Signal(bool)

    def __init__(self, undo: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "toast")
        self.label = Label(wrap=True)
        self._undo = Button("Undo", undo, "link")
        close = Button("", self.hide, "flat", icon="cross", name="Close")
        self.setLayout(line := row(self.label, self._undo, close, spacing=2, margins=(14, 5, 5, 5)))
        line.setStretch(0, 1)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, *, undoable: bool = False) -> None:
        self._show(text, "", undoable)
        self._timer.start()

    def warn(self, text: str) -> None:
        """Stays until it is closed or replaced."""
        self._show(text, "error", False)
        self._timer.stop()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.visibility_changed.emit(visible)

    def _show(self, text: str, role: str, undoable: bool) -> None:
        self.label.setText(text)
        set_role(self.label, role)
        self._undo.setVisible(undoable)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.label.text()))
