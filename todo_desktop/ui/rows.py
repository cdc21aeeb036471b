"""The list's model, and the painting of its rows."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from todo_desktop.core import StoredMessage, Todo
from todo_desktop.ui import wording
from todo_desktop.ui.icons import draw_icon
from todo_desktop.ui.pages import Fold, Heading, Row
from todo_desktop.ui.theme import color, font
from todo_desktop.ui.widgets import one_line, tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_NAME = Qt.ItemDataRole.AccessibleTextRole
_TIP = Qt.ItemDataRole.ToolTipRole
_MARGIN = 12
_INDENT = 42


class RowModel(QAbstractListModel):
    def __init__(self, parent: QObject, clock: Callable[[], datetime]) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.clock = clock

    def replace(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usable = index.isValid() and not isinstance(self.rows[index.row()], Heading)
        return _SELECTABLE if usable else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (_NAME, _TIP) or not index.isValid():
            return None
        row = self.rows[index.row()]
        if role == _TIP:
            return tooltip(row.title) if isinstance(row, Todo) else None
        return ", ".join(filter(None, self._spoken(row)))

    def _spoken(self, row: Row) -> list[str]:
        match row:
            case Todo():
                remarks = filter(None, (wording.deadline(row, self.clock()), wording.badge(row, self.clock())))
                return [one_line(row.title), wording.relation(row), *(remark.text for remark in remarks), row.state]
            case StoredMessage():
                return [_subject(row), wording.name(row.message.sender), row.skipped or ""]
            case Fold():
                return [row.title, row.note, "open" if row.open else "folded"]
            case Heading():
                return [row.title]


def _subject(stored: StoredMessage) -> str:
    return one_line(stored.message.subject) or "(no subject)"


def ring_area(cell: QRect) -> QRect:
    return QRect(cell.left() + _MARGIN, cell.top(), _INDENT - 4, cell.height())


class _Line:
    """A line of a row, filled from both ends until the room runs out."""

    def __init__(self, painter: QPainter, room: QRect) -> None:
        self._painter = painter
        self.room = room

    def icon(self, name: str, tint: str, size: int) -> None:
        top = self.room.top() + (self.room.height() - size) // 2
        draw_icon(self._painter, name, color(tint), QRect(self.room.left(), top, size, size))
        self.room.setLeft(self.room.left() + size + 5)

    def left(self, text: str, tint: str, face: QFont) -> None:
        metrics = QFontMetrics(face)
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.room.width())
        self._draw(self.room, fitted, tint, face, Qt.AlignmentFlag.AlignLeft)
        self.room.setLeft(self.room.left() + metrics.horizontalAdvance(fitted) + 8)

    def right(self, text: str, tint: str, face: QFont, *, pill: bool = False) -> None:
        width = QFontMetrics(face).horizontalAdvance(text) + (16 if pill else 2)
        box = QRect(self.room.right() - width + 1, self.room.top(), width, self.room.height())
        if pill:
            wash = color(tint)
            wash.setAlphaF(0.1)
            self._painter.setPen(Qt.PenStyle.NoPen)
            for layer in (color("page"), wash):
                self._painter.setBrush(layer)
                self._painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        self._draw(box, text, tint, face, Qt.AlignmentFlag.AlignHCenter)
        self.room.setRight(box.left() - 8)

    def _draw(self, box: QRect, text: str, tint: str, face: QFont, side: Qt.AlignmentFlag) -> None:
        self._painter.setFont(face)
        self._painter.setPen(color(tint))
        self._painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)


class RowDelegate(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model
        self._title = font(1.04, QFont.Weight.Medium)
        self._strong = font(0.95, QFont.Weight.DemiBold)
        self._small = font(0.9)
        self._badge = font(0.85, QFont.Weight.Medium)
        self._struck = font(0.9)
        self._struck.setStrikeOut(True)
        self._line = QFontMetrics(self._title).height() + 3
        self.row_height = 2 * self._line + 18
        self.heading_height = self._line + 18

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.rows[index.row()]
        box = option.rect.adjusted(_MARGIN, 1, -_MARGIN, -1)
        painter.save()
        painter.fillRect(option.rect, color("page"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not isinstance(row, Heading):
            _paint_state(painter, box, option.state)
        first = _Line(painter, QRect(box.left() + _INDENT, box.top() + 8, box.width() - _INDENT - 12, self._line))
        second = _Line(painter, first.room.translated(0, self._line))
        mark = QRect(box.left() + 12, first.room.center().y() - 8, 18, 18)
        match row:
            case Todo():
                _paint_ring(painter, mark, row)
                self._paint_todo(first, second, row)
            case StoredMessage():
                draw_icon(painter, "mail", color("muted"), mark)
                self._paint_mail(first, second, row)
            case Fold():
                draw_icon(painter, "unfolded" if row.open else "folded", color("muted"), mark)
                first.left(row.title, "text", self._strong)
                first.left(row.note, "muted", self._small)
            case Heading():
                first.room.adjust(12 - _INDENT, 2, 0, 2)
                first.left(row.title, "red" if row.title == "Overdue" else "muted", self._strong)
                painter.fillRect(
                    QRect(first.room.left(), first.room.center().y() + 1, first.room.width(), 1), color("line")
                )
        painter.restore()

    def _paint_todo(self, first: _Line, second: _Line, todo: Todo) -> None:
        now = self._model.clock()
        if badge := wording.badge(todo, now):
            first.right(*badge, self._badge, pill=True)
        first.left(one_line(todo.title), "text" if todo.is_open else "muted", self._title)
        if deadline := wording.deadline(todo, now):
            second.right(*deadline, self._small)
            if todo.previous_due:
                second.right(wording.short_date(todo.previous_due, now), "muted", self._struck)
        second.icon(todo.kind, wording.KINDS[todo.kind].color, 14)
        second.left(wording.relation(todo), "muted", self._small)

    def _paint_mail(self, first: _Line, second: _Line, stored: StoredMessage) -> None:
        message = stored.message
        if message.date:
            first.right(wording.short_date(wording.local_day(message.date), self._model.clock()), "muted", self._small)
        first.left(_subject(stored), "text", self._title)
        gist = one_line(stored.skipped or message.text[:200])
        second.left(" · ".join(filter(None, (wording.name(message.sender), gist))), "muted", self._small)


def _paint_state(painter: QPainter, box: QRect, state: QStyle.StateFlag) -> None:
    selected = QStyle.StateFlag.State_Selected in state
    focused = QStyle.StateFlag.State_HasFocus in state
    if selected or focused or QStyle.StateFlag.State_MouseOver in state:
        edge = color("accent")
        edge.setAlphaF(0.7 if focused else 0)
        painter.setPen(edge)
        painter.setBrush(color("selected" if selected else "hover"))
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)


def _paint_ring(painter: QPainter, square: QRect, todo: Todo) -> None:
    """Dashed while it is a suggestion, whole once accepted, and filled when done."""
    pen = QPen(color("green" if todo.state == "done" else "outline"), 1.4)
    if todo.state == "suggested":
        pen.setDashPattern([1.4, 2.6])
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    painter.setBrush(color("green") if todo.state == "done" else Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QRectF(square).adjusted(1, 1, -1, -1))
    if not todo.is_open:
        glyph, tint = ("check", "page") if todo.state == "done" else ("cross", "muted")
        draw_icon(painter, glyph, color(tint), square.adjusted(3, 3, -3, -3))
