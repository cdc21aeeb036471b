"""The drawing of a message's action graph: who does what to what."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lhs_runtime.types import Action
from todo_desktop.ui.theme import color, font
from todo_desktop.ui.widgets import one_line, tooltip

_FEW = 6
_MOST = 12
_HIGHLIGHTED = 0.5
_COLUMNS = (("Who", 0.0, 0.23), ("Does", 0.30, 0.25), ("What", 0.62, 0.38))
"""Each one's heading, and its left edge and width as parts of the whole."""


class ActionGraph(QWidget):
    """Subjects and objects that recur are one node. The actions that the model highlighted are in colour."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Action graph")
        self.setFont(font(0.92))
        self.drawn: list[Action] = []

    def show_actions(self, actions: Sequence[Action]) -> None:
        """Draws the highlighted ones, and the next strongest to make up a few. Each subject's actions stay together."""
        room = min(_MOST, max(_FEW, sum(action.highlight >= _HIGHLIGHTED for action in actions)))
        strongest = sorted(range(len(actions)), key=lambda n: -actions[n].highlight)[:room]
        subjects = [action.subject.casefold() for action in actions]
        self.drawn = [actions[n] for n in sorted(strongest, key=lambda n: (subjects.index(subjects[n]), n))]
        self.setFixedHeight(self._step() * (len(self.drawn) + 1) - self._step() // 3)
        lines = [f"{' → '.join(filter(None, _words(action)))} ({action.highlight:.0%})" for action in self.drawn]
        self.setAccessibleDescription("; ".join(lines))
        self.setToolTip(tooltip("\n".join(lines)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        nodes = [self._nodes(column) for column in range(len(_COLUMNS))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(color("muted"))
            for heading, left, width in _COLUMNS:
                cell = QRectF(left * self.width(), 0, width * self.width(), self.fontMetrics().height())
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, heading)
            # Highlighted actions come last, and so give their colour to the nodes that they share.
            for number, action in sorted(enumerate(self.drawn), key=lambda pair: pair[1].highlight):
                lit = action.highlight >= _HIGHLIGHTED
                chain = [(column[number], words) for column, words in zip(nodes, _words(action), strict=True) if words]
                for (start, _), (end, _) in pairwise(chain):
                    _draw_edge(painter, start, end, lit)
                for box, words in chain:
                    _draw_node(painter, box, words, lit)

    def _step(self) -> int:
        return self.fontMetrics().height() + 18

    def _nodes(self, column: int) -> list[QRectF]:
        """For each action, the box of its node in this column: level with the first action that has that node."""
        _, left, width = _COLUMNS[column]
        parts = slice(0, 2) if column == 1 else slice(column, column + 1)  # A verb is shared only by one subject.
        names = [str(_words(action)[parts]).casefold() for action in self.drawn]
        levels = [names.index(name) for name in names]
        step = self._step()
        return [
            QRectF(left * self.width(), step * (level + 0.75), width * self.width(), step - 8).adjusted(1, 0, -1, 0)
            for level in levels
        ]


def _words(action: Action) -> tuple[str, str, str]:
    return one_line(action.subject), one_line(action.predicate), one_line(action.object)


def _draw_edge(painter: QPainter, start: QRectF, end: QRectF, lit: bool) -> None:
    source, target = QPointF(start.right(), start.center().y()), QPointF(end.left() - 1, end.center().y())
    bend = QPointF((target.x() - source.x()) * 0.7, 0)
    path = QPainterPath(source)
    path.cubicTo(source + bend, target - bend, target)
    for side in (-3, 3):
        path.moveTo(target + QPointF(-4, side))
        path.lineTo(target)
    painter.strokePath(path, QPen(color("amber"), 1.5) if lit else QPen(color("outline"), 1))


def _draw_node(painter: QPainter, box: QRectF, words: str, lit: bool) -> None:
    painter.setPen(color("amber" if lit else "line"))
    painter.setBrush(color("trigger" if lit else "card"))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setPen(color("text" if lit else "muted"))
    fitted = QFontMetricsF(painter.font()).elidedText(words, Qt.TextElideMode.ElideRight, box.width() - 14)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fitted)
