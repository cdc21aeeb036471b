"""The shipped line icons, in any colour and at the screen's resolution."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer


@cache
def pixmap(name: str, color: str, size: int, ratio: float) -> QPixmap:
    drawing = (files("todo_resources") / "icons" / f"{name}.svg").read_bytes()
    picture = QPixmap(round(size * ratio), round(size * ratio))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", color.encode())).render(painter)
    picture.setDevicePixelRatio(ratio)
    return picture


def icon(name: str, color: QColor, size: int = 16) -> QIcon:
    made = QIcon()
    for ratio in (1, 2, 3):
        made.addPixmap(pixmap(name, color.name(), size, ratio))
    return made


def draw_icon(painter: QPainter, name: str, color: QColor, square: QRect) -> None:
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(square.topLeft(), pixmap(name, color.name(), square.width(), ratio))
