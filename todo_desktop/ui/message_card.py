"""One message of a thread."""

import zlib
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from lhs_runtime.types import Person, Span
from todo_desktop.core import Source, StoredMessage
from todo_desktop.ui import wording
from todo_desktop.ui.message_text import MessageText
from todo_desktop.ui.theme import color, font
from todo_desktop.ui.widgets import Button, ElidedLabel, Label, column, row

_AVATAR_COLORS = ("accent", "green", "violet", "teal", "amber", "red")
_QUOTED_CHARS = 20_000


class Letter(NamedTuple):
    """A message, with what the selected to-do has to do with it."""

    stored: StoredMessage
    sources: list[Source]
    sentences: list[Span]
    mine: bool
    when: str

    def sentence_sources(self) -> list[Source]:
        """The trigger and its support."""
        return [source for source in self.sources if source.role in ("trigger", "support")]


class _Avatar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(32, 32)
        self.person = Person("", "")

    def paintEvent(self, event: QPaintEvent) -> None:
        tint = color(_AVATAR_COLORS[zlib.crc32(self.person.address.encode(errors="replace")) % len(_AVATAR_COLORS)])
        initial = next((letter for letter in wording.name(self.person) if letter.isalnum()), "?").upper()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawEllipse(self.rect())
            painter.setPen(color("page"))
            painter.setFont(font(1.05, QFont.Weight.DemiBold))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, initial)


class MessageCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.letter: Letter | None = None
        self.text = MessageText()
        self._avatar = _Avatar()
        self._sender = ElidedLabel("strong")
        self._people = ElidedLabel("caption")
        self._date = Label(role="caption")
        self._skipped = Label(role="muted", wrap=True)
        self._quoted = MessageText()
        self._quoted.setAccessibleName("Quoted text")
        self._unquote = Button("", self._toggle_quoted, "flat", icon="more", name="Quoted text and signature")
        head = row(
            self._avatar, column(row(self._sender, self._date), self._people, spacing=1), self._unquote, spacing=10
        )
        self.setLayout(column(head, self._skipped, self.text, self._quoted, spacing=12, margins=(16, 14, 16, 12)))

    def show_letter(self, letter: Letter) -> None:
        if letter == self.letter:
            return
        stored, message = letter.stored, letter.stored.message
        if self.letter is None or self.letter.stored.id != stored.id:
            self._quoted.hide()
        self.letter = letter
        self._avatar.person = message.sender
        self._avatar.update()
        self._sender.setText(wording.name(message.sender))
        lists = (("to", message.to), ("cc", message.cc))
        people = [f"{word} {', '.join(map(wording.name, persons[:20]))}" for word, persons in lists if persons]
        self._people.setText(" · ".join([message.sender.address, *people]))
        self._date.setText(letter.when)
        self._skipped.setText(
            f"Skipped: {stored.skipped}" if stored.skipped else "This message has no text of its own."
        )
        self._skipped.setVisible(bool(stored.skipped or not message.text))
        self.text.show_text(message.text, letter.sources)
        self.text.setVisible(bool(message.text))
        self._unquote.setVisible(bool(stored.quoted))

    def _toggle_quoted(self) -> None:
        assert self.letter
        quoted = self.letter.stored.quoted
        self._quoted.show_text(quoted[:_QUOTED_CHARS] + ("…" if len(quoted) > _QUOTED_CHARS else ""), ())
        self._quoted.setVisible(self._quoted.isHidden())
