"""Small parts in the app's look. Whatever text they are given stays text."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from todo_desktop.ui.icons import draw_icon, icon
from todo_desktop.ui.theme import color

# Control characters other than tab and newline, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufdd0\ufdd1\ufffc]")
_ICON_COLORS = {"primary": "on_button", "link": "accent", "danger": "red"}

Part = QWidget | QLayout | int | None
"""A number is a gap in pixels, and None takes up the spare room."""


def printable(text: str) -> str:
    """Replaces character for character, so that spans stay right."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r", " "))


def one_line(text: str, limit: int = 300) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold HTML, so they are always given HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(printable(text))}</p>"


def menu_text(text: str) -> str:
    """Menus and buttons take "&" to mark a key."""
    return one_line(text, 60).replace("&", "&&")


class Label(QLabel):
    """Roles: heading, title, strong, muted, caption, section, error, success, key."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # Or one long word would widen the window.
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(printable(text))


class ElidedLabel(Label):
    """One line that takes the room there is. The whole text is its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(role=role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(1)

    def setText(self, text: str) -> None:
        super().setText(one_line(text, 1000))
        self.setToolTip(tooltip(self.text()))

    def paintEvent(self, event: QPaintEvent) -> None:
        fitted = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, fitted)


class Glyph(QWidget):
    """An icon in one of the theme's colours."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._shown: tuple[str, str] | None = None

    def show_icon(self, name: str, tint: str) -> None:
        self._shown = name, tint
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown:
            with QPainter(self) as painter:
                draw_icon(painter, self._shown[0], color(self._shown[1]), self.rect())


class Button(QPushButton):
    """Roles: primary, danger, flat, link. Its icon follows the theme. One without text needs a `name`."""

    def __init__(
        self, text: str, pressed: Callable[[], object], role: str = "", *, icon: str = "", name: str = ""
    ) -> None:
        self._icon = icon
        super().__init__(text)
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: pressed())
        self._tint()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._icon:
            self.setIcon(icon(self._icon, color(_ICON_COLORS.get(self.property("role"), "muted"))))


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Roles: card, notice, panel."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def _filled(box: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif part is None:
            box.addStretch(1)
        else:
            box.addSpacing(part)
    return box
