"""The middle of the window: one page of the list."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from todo_desktop.core import Changes, Todo
from todo_desktop.ui import pages
from todo_desktop.ui.background import Latest
from todo_desktop.ui.commands import Commands
from todo_desktop.ui.editor import Draft, Editor
from todo_desktop.ui.empty import EmptyState
from todo_desktop.ui.help_sheet import KeyHints
from todo_desktop.ui.pages import Fold, Heading, Listing, Page, Query
from todo_desktop.ui.row_list import RowList
from todo_desktop.ui.session import Session
from todo_desktop.ui.toast import Toast
from todo_desktop.ui.widgets import Glyph, Label, column, row

_LOAD_AHEAD = 30


class Board(QWidget):
    counted = Signal(object)
    """With the number of to-dos in each view."""
    turned = Signal()
    """To another page."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._listings = Latest(session.background, self._show)
        self._listing: Listing | None = None
        self._select: Collection[object] = ()
        self._when_loaded: Callable[[], object] | None = None
        self._when_saved: Callable[[], object] | None = None
        self.query = Query()
        self.editor: Editor | None = None
        self.list = RowList(session.app.now)
        self.toast = Toast(commands["undo"].trigger)
        self._glyph = Glyph(24)
        self._title = Label(role="heading")
        self._add_account = commands.button("add_account", "primary", "Add an account")
        self.empty = EmptyState(self._add_account)
        self.list.viewport().setLayout(column(self.empty))
        self.empty.hide()
        head = row(self._glyph, self._title, None, commands.button("add", "flat", "", "add"), spacing=10)
        head.setContentsMargins(22, 20, 16, 12)
        self._hints = KeyHints()
        self.toast.visibility_changed.connect(self._hints.setHidden)
        self.setLayout(column(head, self.list, column(self.toast, self._hints, margins=(12, 4, 12, 8)), spacing=0))
        self.setMinimumWidth(310)
        self.list.verticalScrollBar().valueChanged.connect(self._load_ahead)
        self.list.pressed.connect(lambda: self.editor and self.editor.save())
        session.changed.connect(self._refresh)
        session.status_changed.connect(self._show_emptiness)
        self._name_page()

    @property
    def page(self) -> Page:
        return self.query.page

    def todos(self) -> list[Todo]:
        """Those that are selected. None are while the rows of the page before are still on show."""
        return [each for each in self.list.selected() if isinstance(each, Todo)] if self._listing else []

    def current(self) -> Todo | None:
        return each if self._listing and isinstance(each := self.list.current(), Todo) else None

    def turn_to(self, page: Page, search: str = "", select: Collection[object] = ()) -> None:
        if self.editor:
            self._when_saved = partial(self.turn_to, page, search, select)
            self.editor.save()
            return
        if page is not self.page or search != self.query.search:
            self._listing = self._when_loaded = None
            self.query = Query(page, search)
            self._name_page()
        self.reload(select)
        self.turned.emit()

    def reload(self, select: Collection[object] = ()) -> None:
        """Loads the page after all that has been asked of the facade so far, and then selects the given keys."""
        self._select = select
        self._listings.discard()
        self._load()

    def drop(self, todos: Collection[int]) -> None:
        """Takes rows out ahead of the store, so that the next key press acts on the next to-do."""
        if not self.editor:
            self.list.show_rows([each for each in self.list.rows if not (isinstance(each, Todo) and each.id in todos)])

    def toggle_fold(self) -> None:
        self.query = replace(self.query, unfolded=not self.query.unfolded)
        self._when_loaded = self.list.reveal_below
        self.reload([pages.key(each) for each in self.list.rows if isinstance(each, Fold)])

    def with_all_rows(self, then: Callable[[], object]) -> None:
        if self._listing and self._listing.cut is None:
            then()
        else:
            self.query, self._when_loaded = replace(self.query, limit=-1), then
            self.reload()

    def edit(
        self, draft: Draft, store: Callable[[Draft], Changes], saved: Callable[[Changes], object], *, new: bool
    ) -> Editor:
        """Opens the editor in the current row, or in a new one at the top. The rows hold still until it closes."""
        if self.editor:
            self.editor.setFocus()
            return self.editor
        self._listings.discard()
        if new:
            self.list.show_rows([Heading(""), *self.list.rows])
        index = self.list.model().index(0, 0) if new else self.list.currentIndex()
        self.editor = editor = Editor(self._session, draft, store)
        editor.closed.connect(partial(self._close_editor, index.row(), self.list.rowHeight(index.row()), saved))
        self.empty.hide()
        self.list.setIndexWidget(index, editor)
        self.list.setRowHeight(index.row(), editor.sizeHint().height() + editor.fontMetrics().height())
        self.list.updateGeometries()
        self.list.scrollTo(index)
        editor.title.setFocus(Qt.FocusReason.TabFocusReason)
        return editor

    def menu_point(self) -> QPoint:
        """Just below the current row's title."""
        return self.list.viewport().mapToGlobal(
            self.list.visualRect(self.list.currentIndex()).bottomLeft() + QPoint(48, -6)
        )

    def _close_editor(
        self, number: int, height: int, saved: Callable[[Changes], object], changes: Changes | None
    ) -> None:
        assert self.editor
        if self.editor.isAncestorOf(self.window().focusWidget()):
            self.list.setFocus()
        self.editor.hide()
        self.list.setIndexWidget(self.list.model().index(number, 0), None)  # type: ignore[arg-type]
        self.editor = None
        self.list.setRowHeight(number, height)
        self.list.show_rows([each for each in self.list.rows if each != Heading("")])
        self.reload([(Todo, todo) for todo in changes.added] if changes else ())
        if changes:
            saved(changes)
        waiting, self._when_saved = self._when_saved, None
        if waiting:
            waiting()

    def _refresh(self) -> None:
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        if not self.editor:
            self._listings.ask(partial(pages.load, self._session, self.query))

    def _load_ahead(self) -> None:
        listing, lowest = self._listing, self.list.rowAt(self.list.viewport().height() - 1)
        if not listing or listing.cut is None or listing.limit != self.query.limit:
            return
        if lowest < 0 or lowest + _LOAD_AHEAD > listing.cut:
            self.query = replace(self.query, limit=self.query.limit + pages.BATCH)
            self._load()

    def _show(self, listing: Listing) -> None:
        select, afresh = self._select, self._listing is None
        self._select, self._listing = (), None
        self.list.show_rows(listing.rows, select, afresh=afresh)
        self._listing = listing
        self._show_emptiness()
        self.counted.emit(listing.counts)
        then, self._when_loaded = self._when_loaded, None
        if then:
            then()

    def _name_page(self) -> None:
        self._glyph.show_icon(self.page.icon, self.page.color)
        self._title.setText(self.page.title)
        self._hints.show_page(self.page)
        self.list.setAccessibleName(self.page.title)

    def _show_emptiness(self) -> None:
        listing, status, page = self._listing, self._session.status, self.page
        if listing is None or status is None or self.editor:
            return
        reading = page is pages.REVIEW and bool(self._session.activity or status.first_sync)
        unused = page is pages.REVIEW and not (reading or listing.has_mail or status.accounts or self._session.demo)
        if reading:
            self.empty.explain("sync", "Reading the mail", "To-dos appear here as they are found.")
        elif unused:
            text = "Your mail is read on this computer and never changed. You can also drop .eml files here."
            self.empty.explain("mail", "Start with your mailbox", text)
        else:
            self.empty.explain(page.icon, page.empty_title, page.empty_text)
        self._add_account.setVisible(unused)
        self.empty.setVisible(all(isinstance(each, Fold) for each in listing.rows))
