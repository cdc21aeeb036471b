"""Editing a to-do in its row."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPalette
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget
from shiboken6 import isValid

from todo_desktop.core import Changes, Due, Kind
from todo_desktop.errors import UserError
from todo_desktop.ui import wording
from todo_desktop.ui.background import Latest
from todo_desktop.ui.session import Session
from todo_desktop.ui.theme import font
from todo_desktop.ui.widgets import Button, Label, column, frame, row, set_role


class Draft(NamedTuple):
    title: str
    kind: Kind
    due: str


def typed(due: Due | None) -> str:
    """A deadline as the user could have typed it."""
    return f"{due.astimezone():%Y-%m-%d %H:%M}" if isinstance(due, datetime) else due.isoformat() if due else ""


class DateField(QLineEdit):
    """Takes words such as "next fri". `preview` says, as they are typed, which day they mean."""

    def __init__(self, session: Session, name: str, text: str = "", when_empty: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(f"{name}, such as “next fri”")
        self.preview = Label(role="caption", wrap=True)
        self._app = session.app
        self._when_empty = when_empty
        self._readings = Latest(session.aside, self._show_reading)
        self.textChanged.connect(self._read)
        self._read()

    def refuse(self, problem: str) -> None:
        self._readings.discard()
        self.preview.setText(problem)
        set_role(self.preview, "error")

    def _read(self) -> None:
        app, words, when_empty = self._app, self.text(), self._when_empty

        def reading() -> str:
            try:
                due = app.triage.read_deadline(words)
            except UserError:
                return "Not a date yet"
            return wording.long_date(due, app.now()) if due else when_empty

        self._readings.ask(reading)

    def _show_reading(self, reading: str) -> None:
        if isValid(self):
            self.preview.setText(reading)
            set_role(self.preview, "caption")


class Editor(QWidget):
    """Stays open until what was typed is saved or given up, so that a refusal loses nothing."""

    closed = Signal(object)
    """With the `Changes`, or None."""

    def __init__(self, session: Session, draft: Draft, store: Callable[[Draft], Changes]) -> None:
        super().__init__()
        self._session = session
        self._store = store
        self._saving = False
        self.title = QLineEdit(draft.title)
        self.title.setAccessibleName("Title")
        self.title.setPlaceholderText("What is to be done?")
        self.title.setFont(font(1.04, QFont.Weight.Medium))
        self.due = DateField(session, "Deadline", draft.due, "No deadline")
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind")
        for kind, words in wording.KINDS.items():
            self.kind.addItem(words.alone, kind)
        self.kind.setCurrentIndex(self.kind.findData(draft.kind))
        buttons = Button("Cancel", self.cancel, "flat"), Button("Save", self.save, "primary")
        fields = column(self.title, row(self.due, self.kind), self.due.preview, None, row(None, *buttons), spacing=6)
        fields.setContentsMargins(10, 10, 10, 10)
        self.setLayout(column(frame(fields, "editor"), margins=(12, 2, 12, 2)))
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setFocusProxy(self.title)

    def save(self) -> None:
        draft = Draft(self.title.text(), self.kind.currentData(), self.due.text())
        if not self._saving:
            self._saving = True
            self._session.background.run(partial(self._store, draft), self.closed.emit, self._refuse)

    def cancel(self) -> None:
        if not self._saving:
            self.closed.emit(None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # No key is a command while this is open.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.save()
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()

    def focusNextPrevChild(self, forward: bool) -> bool:
        fields: list[QWidget] = [self.title, self.due, self.kind]
        at = next((number for number, field in enumerate(fields) if field.hasFocus()), 0)
        fields[(at + (1 if forward else -1)) % len(fields)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _refuse(self, problem: str) -> None:
        self._saving = False
        self.due.refuse(problem)
        self.setFocus() if not self.title.text().strip() else self.due.setFocus()
