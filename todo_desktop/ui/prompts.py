"""Quick questions: a numbered menu, and a dialog with one field."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QWidget

from todo_desktop.ui.background import Background
from todo_desktop.ui.widgets import Button, Label, column, row, set_role

T = TypeVar("T")


class Choices(QMenu):
    """Each entry has a digit as its key."""

    def __init__(self, parent: QWidget, name: str, choices: Sequence[tuple[str, Callable[[], object]]]) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.aboutToHide.connect(self.deleteLater)
        for digit, (text, chosen) in enumerate(choices, 1):
            self.addAction(f"{text}\t{digit}").triggered.connect(lambda _checked=False, chosen=chosen: chosen())
        self.setActiveAction(self.actions()[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number = event.key() - Qt.Key.Key_1
        if 0 <= number < len(self.actions()):
            self.actions()[number].trigger()
            self.close()
        else:
            super().keyPressEvent(event)


class Prompt(QDialog, Generic[T]):
    """`check` turns the answer into a value in the background. While it refuses, the dialog stays and says why."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        field: QLineEdit,
        note: Label,
        check: Callable[[str], T],
        then: Callable[[T], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(380)
        self.field, self.note = field, note
        self._check, self._then = check, then
        self._background = Background(self, self._refuse)
        ok = Button("OK", self._submit, "primary")
        ok.setDefault(True)
        buttons = row(None, Button("Cancel", self.reject), ok)
        self.setLayout(column(Label(title, "title"), field, note, None, 8, buttons, margins=(20, 18, 20, 16)))

    def _submit(self) -> None:
        if not self._background.busy:
            self._background.run(partial(self._check, self.field.text()), self._finish)

    def _finish(self, value: T) -> None:
        self.accept()
        self._then(value)

    def _refuse(self, problem: str) -> None:
        self.note.setText(problem)
        set_role(self.note, "error")
