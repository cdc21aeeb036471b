"""A form's inputs, each under its caption."""

from PySide6.QtWidgets import QLineEdit, QWidget

from todo_desktop.ui.widgets import Label, Part, column, row


class Field(QWidget):
    def __init__(self, caption: str, control: QWidget, *beside: Part) -> None:
        super().__init__()
        self._control, self._caption = control, Label(role="section")
        self._caption.setBuddy(control)
        line = row(control, *beside)
        line.setStretch(0, 1)
        self.setLayout(column(self._caption, line, spacing=4))
        self.set_caption(caption)

    def set_caption(self, caption: str) -> None:
        self._caption.setText(caption)
        self._control.setAccessibleName(caption)


def text_input(placeholder: str = "", *, secret: bool = False) -> QLineEdit:
    made = QLineEdit(placeholderText=placeholder)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made
