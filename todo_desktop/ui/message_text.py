"""A message's text, with its highlights. The app counts code points and Qt counts UTF-16 units: this converts."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from lhs_runtime.types import Span
from todo_desktop.core import Role, Source
from todo_desktop.ui.theme import color, font
from todo_desktop.ui.widgets import printable

HIGHLIGHTS: dict[Role, str] = {"support": "support", "trigger": "trigger", "update": "news", "deadline": "deadline"}
"""The colour of each role, in the order of painting."""
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class MessageText(QTextEdit):
    """As tall as its text: the pane around it scrolls."""

    stepped = Signal(int)
    """The user wants the next sentence (1) or the previous one (-1)."""

    def __init__(self) -> None:
        self._text = ""
        self._sources: Sequence[Source] = ()
        super().__init__()
        self.setProperty("role", "bare")
        self.setAccessibleName("Message text")
        self.setFont(font(1.04))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def show_text(self, text: str, sources: Sequence[Source]) -> None:
        if (text := printable(text)) != self._text:
            self._text = text
            self.setPlainText(text)
            self._space_lines()
        self._sources = sources
        self._highlight()

    def selection(self) -> Span | None:
        """Without the white space at its ends."""
        cursor, units = self.textCursor(), self._text.encode("utf-16-le")
        start, end = (
            len(units[: 2 * at].decode("utf-16-le", "ignore"))
            for at in (cursor.selectionStart(), cursor.selectionEnd())
        )
        chosen = self._text[start:end]
        start += len(chosen) - len(chosen.lstrip())
        return Span(start, start + len(chosen.strip())) if chosen.strip() else None

    def select(self, span: Span) -> None:
        self.setTextCursor(self._cursor(span))

    def box(self, span: Span) -> QRect:
        """From the span's first line to its last."""
        return self.cursorRect(self._cursor(Span(span.start, span.start))).united(self.cursorRect(self._cursor(span)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and Qt.KeyboardModifier.ShiftModifier not in event.modifiers():
            self.stepped.emit(step)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._sources:
            self._highlight()
        super().changeEvent(event)

    def _space_lines(self) -> None:
        """Text gets more room than usual, and the empty lines between paragraphs get less."""
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for _ in range(self.document().blockCount()):
            spacing = QTextBlockFormat()
            percent = 130 if cursor.block().length() > 1 else 65
            spacing.setLineHeight(percent, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.setBlockFormat(spacing)
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
        cursor.endEditBlock()

    def _highlight(self) -> None:
        whole = self._cursor(Span(0, len(self._text)))
        whole.beginEditBlock()
        whole.setCharFormat(QTextCharFormat())
        for source in sorted(self._sources, key=lambda source: list(HIGHLIGHTS).index(source.role)):
            look = QTextCharFormat()
            look.setBackground(color(HIGHLIGHTS[source.role]))
            if source.role == "deadline":
                look.setFontWeight(QFont.Weight.DemiBold)
            self._cursor(source.span).mergeCharFormat(look)
        whole.endEditBlock()

    def _cursor(self, span: Span) -> QTextCursor:
        start, end = (len(self._text[:at].encode("utf-16-le")) // 2 for at in span)
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(int(size.height()) + 2)
