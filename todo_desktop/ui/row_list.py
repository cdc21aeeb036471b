"""The list itself: moving, selecting, and keeping the user's place while rows come and go."""

from collections.abc import Callable, Collection
from datetime import datetime
from itertools import chain, groupby

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from todo_desktop.core import Todo
from todo_desktop.ui.pages import Fold, Heading, Row, key
from todo_desktop.ui.rows import RowDelegate, RowModel, ring_area

_Flag = QItemSelectionModel.SelectionFlag


class RowList(QTableView):
    """A table of one column, since a table's layout takes no longer for ten thousand rows than for ten."""

    chosen = Signal()
    opened = Signal(object)
    ticked = Signal(object)

    def __init__(self, clock: Callable[[], datetime]) -> None:
        super().__init__()
        self._model = RowModel(self, clock)
        self._delegate = RowDelegate(self._model)
        self._replacing = False
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setProperty("role", "bare")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self._delegate.row_height)
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._tell_choice)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    def current(self) -> Row | None:
        return self.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def selected(self) -> list[Row]:
        selection = self.selectionModel().selection()
        runs = sorted((selection.at(n).top(), selection.at(n).bottom()) for n in range(selection.count()))
        return [row for top, bottom in runs for row in self.rows[top : bottom + 1] if not isinstance(row, Heading)]

    def show_rows(self, rows: list[Row], select: Collection[object] = (), *, afresh: bool = False) -> None:
        """Selects the rows with the keys in `select`, or else what was selected, or else the nearest to it."""
        if rows == self.rows and not select and not afresh:
            self.viewport().update()
            return
        # A cursor that rests on the fold of an empty list goes up to the first to-do that arrives.
        afresh = afresh or (self.currentIndex().row() == 0 and isinstance(self.current(), Fold))
        numbers = {key(row): number for number, row in enumerate(rows) if not isinstance(row, Heading)}
        wanted = sorted(numbers[each] for each in select if each in numbers)
        kept = [] if afresh else [numbers[each] for each in map(key, self.selected()) if each in numbers]
        current = wanted[0] if wanted else min(numbers.values(), default=-1) if afresh else self._nearest(numbers)
        scrolled = 0 if afresh else self.verticalScrollBar().value()
        self._replacing = True
        self._size_headings(self._delegate.row_height)  # A height stays with its row number through a reset.
        self._model.replace(rows)
        self._size_headings(self._delegate.heading_height)
        self.updateGeometries()
        self._select(wanted or kept or [current], current)
        self.verticalScrollBar().setValue(scrolled)
        if wanted or not kept:
            self.scrollTo(self.currentIndex())
        self._replacing = False
        self.chosen.emit()

    def reveal_below(self) -> None:
        self.scrollTo(self._model.index(min(self.currentIndex().row() + 3, len(self.rows) - 1)))

    def press(self, arrow: Qt.Key, *, extend: bool = False) -> None:
        modifier = Qt.KeyboardModifier.ShiftModifier if extend else Qt.KeyboardModifier.NoModifier
        super().keyPressEvent(QKeyEvent(QEvent.Type.KeyPress, arrow, modifier))

    def go_to_end(self, *, last: bool) -> None:
        if usable := [number for number, row in enumerate(self.rows) if not isinstance(row, Heading)]:
            number = usable[-1 if last else 0]
            self._select([number], number)
            self.scrollToBottom() if last else self.scrollToTop()

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current()
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if row and (entered or (event.key() == Qt.Key.Key_Space and isinstance(row, Fold))):
            self.opened.emit(row)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self._plainly_clicked(event)
        if isinstance(row, Fold):
            self.opened.emit(row)
        elif isinstance(row, Todo) and self._on_ring(event):
            self.ticked.emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(row := self._plainly_clicked(event), Todo) and not self._on_ring(event):
            self.opened.emit(row)

    def _plainly_clicked(self, event: QMouseEvent) -> Row | None:
        index = self.indexAt(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        return self.rows[index.row()] if plain and index.isValid() else None

    def _on_ring(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        return ring_area(self.visualRect(self.indexAt(point))).contains(point)

    def _size_headings(self, height: int) -> None:
        for number, row in enumerate(self.rows):
            if isinstance(row, Heading | Fold):
                self.setRowHeight(number, height)

    def _nearest(self, numbers: dict[tuple[type, object], int]) -> int:
        """The new number of the current row, or else of the next to-do that is left, or else of the one before."""
        at = max(self.currentIndex().row(), 0)
        others = (row for row in chain(self.rows[at:], reversed(self.rows[:at])) if not isinstance(row, Fold))
        nearby = map(key, chain(self.rows[at : at + 1], others))
        return next((numbers[each] for each in nearby if each in numbers), min(numbers.values(), default=-1))

    def _select(self, numbers: list[int], current: int) -> None:
        if current < 0:
            return
        selection = QItemSelection()
        for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
            members = [number for _, number in run]
            selection.select(self._model.index(members[0]), self._model.index(members[-1]))
        self.selectionModel().setCurrentIndex(self._model.index(current), _Flag.NoUpdate)
        self.selectionModel().select(selection, _Flag.ClearAndSelect)

    def _tell_choice(self) -> None:
        if not self._replacing:
            self.chosen.emit()
