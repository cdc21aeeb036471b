"""The window: its three panes, and which command does what."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QSystemTrayIcon, QWidget

from todo_desktop.core import StoredMessage
from todo_desktop.ui import pages
from todo_desktop.ui.board import Board
from todo_desktop.ui.commands import Commands
from todo_desktop.ui.decisions import Decisions
from todo_desktop.ui.help_sheet import HelpSheet
from todo_desktop.ui.importing import Importer, dropped_paths
from todo_desktop.ui.pages import Fold, Page, Row
from todo_desktop.ui.reader import Reader
from todo_desktop.ui.session import Session
from todo_desktop.ui.sidebar import Sidebar
from todo_desktop.ui.widgets import row

TITLE = "To-do Desktop"
_MENU = (
    ("accept", "done", "snooze", "edit", "set_deadline"),
    ("dismiss", "dismiss_why", "mute"),
    ("follow_up", "open"),
    ("to_calendar", "export"),
)


class Window(QWidget):
    quit_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle(f"{TITLE} (demo)" if session.demo else TITLE)
        self.setAcceptDrops(True)
        self.session = session
        self.commands = Commands(self)
        self.sidebar = Sidebar(session, self.commands)
        self.board = Board(session, self.commands)
        self.reader = Reader(session, self.commands)
        self._decisions = Decisions(session, self.board, self.reader.conversation)
        self._importer = Importer(session, self.board)
        self._before_search = pages.REVIEW
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._panes.addWidget(self.board)
        self._panes.addWidget(self.reader)
        self._panes.setSizes([480, 540])
        self.setLayout(row(self.sidebar, self._panes, spacing=0))
        self.resize(self.screen().availableSize().boundedTo(QSize(1240, 780)))
        for name, restore in (("geometry", self.restoreGeometry), ("panes", self._panes.restoreState)):
            if isinstance(saved := session.memory.value(name), QByteArray):
                restore(saved)
        self._connect()
        self._bind()
        self.sidebar.show_page(self.board.page)
        self.board.list.setFocus()

    def summon(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def go_to(self, page: Page, select: Collection[object] = ()) -> None:
        self.board.turn_to(page, select=select)
        if not self.board.editor:
            self.board.list.setFocus()

    def add_account(self) -> None:
        from todo_desktop.ui.accounts import AccountWizard

        wizard = AccountWizard(self.session.app, self)
        wizard.finished.connect(wizard.deleteLater)
        wizard.open()

    def showEvent(self, event: QShowEvent) -> None:
        self.session.watch(True)
        self.board.reload()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.watch(False)
        self.session.memory.setValue("geometry", self.saveGeometry())
        self.session.memory.setValue("panes", self._panes.saveState())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.board.editor:
            self.board.editor.save()
        if not QSystemTrayIcon.isSystemTrayAvailable():  # There would be no way back to the window.
            self.quit_wanted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the other program would delete its message.
        event.accept()
        self._importer.take(dropped_paths(event.mimeData()))

    def _connect(self) -> None:
        rows = self.board.list
        self.session.failed.connect(self.board.toast.warn)
        self.board.counted.connect(self.sidebar.show_counts)
        self.board.turned.connect(self._show_page)
        self.sidebar.search.textEdited.connect(self._search)
        self.sidebar.search.left.connect(rows.setFocus)
        self.reader.menu_wanted.connect(self._open_menu)
        rows.chosen.connect(lambda: self.reader.show_rows(rows.selected()))
        rows.opened.connect(self._open_row)
        rows.ticked.connect(self._decisions.tick)
        rows.customContextMenuRequested.connect(lambda point: self._open_menu(rows.viewport().mapToGlobal(point)))

    def _bind(self) -> None:
        board, decisions, conversation = self.board, self._decisions, self.reader.conversation
        handlers: dict[str, Callable[[], object]] = {
            "accept": decisions.accept,
            "done": decisions.done,
            "dismiss": decisions.dismiss,
            "dismiss_why": decisions.ask_reason,
            "snooze": decisions.ask_snooze,
            "edit": decisions.edit,
            "set_deadline": partial(decisions.edit, deadline=True),
            "mute": decisions.mute,
            "follow_up": decisions.follow_up,
            "to_calendar": self._add_to_calendar,
            "add": decisions.add,
            "undo": decisions.undo,
            "next": partial(self._step, 1),
            "previous": partial(self._step, -1),
            "extend_down": partial(board.list.press, Qt.Key.Key_Down, extend=True),
            "extend_up": partial(board.list.press, Qt.Key.Key_Up, extend=True),
            "first": partial(board.list.go_to_end, last=False),
            "last": partial(board.with_all_rows, partial(board.list.go_to_end, last=True)),
            "select_all": partial(board.with_all_rows, board.list.selectAll),
            "fold": board.toggle_fold,
            "search": self._start_search,
            "back": self._back,
            "thread": self.reader.toggle_thread,
            "why": conversation.toggle_why,
            "open": decisions.open_message,
            "sentences": conversation.start_picking,
            "pick": decisions.pick,
            "source": decisions.change_source,
            "trigger": partial(decisions.change_source, main=True),
            "sync": self.session.sync_now,
            "pause": self.session.toggle_pause,
            "import": self._importer.choose,
            "export": self._export,
            "add_account": self.add_account,
            "settings": self._open_settings,
            "help": lambda: HelpSheet(self).open(),
            "close": self.close,
            "quit": self.quit_wanted.emit,
        }
        self.commands.bind(handlers | {page.title: partial(self.go_to, page) for page in pages.PAGES})
        self.commands["add_account"].setEnabled(not self.session.demo)

    def _step(self, step: int) -> None:
        if self.reader.conversation.has_focus:
            self.reader.conversation.step(step)
        else:
            self.board.list.setFocus()
            self.board.list.press(Qt.Key.Key_Down if step > 0 else Qt.Key.Key_Up)

    def _open_row(self, opened: Row) -> None:
        if isinstance(opened, Fold):
            self.board.toggle_fold()
        elif isinstance(opened, StoredMessage):
            self.reader.conversation.start_picking()
        else:
            self._decisions.edit()

    def _open_menu(self, point: QPoint) -> None:
        if self.board.current() and not self.board.editor:
            menu = QMenu(self)
            menu.aboutToHide.connect(menu.deleteLater)
            for names in _MENU:
                menu.addSeparator()
                menu.addActions([self.commands[name] for name in names])
            menu.popup(point)

    def _open_settings(self) -> None:
        from todo_desktop.ui.settings import SettingsDialog  # It brings in the mail libraries, which take a while.

        SettingsDialog(self.session, self).open()

    def _add_to_calendar(self) -> None:
        from todo_desktop.ui.calendar.export import add_to_calendar

        add_to_calendar(self.session, self, self.board.toast, [todo.id for todo in self.board.todos()])

    def _export(self) -> None:
        from todo_desktop.ui.calendar.export import ExportDialog

        todos = [todo.id for todo in self.board.todos()]
        ExportDialog(self.session, self, self.board.toast, todos, selected=len(todos) > 1).open()

    def _start_search(self) -> None:
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def _search(self, words: str) -> None:
        self.board.turn_to(pages.SEARCH, words) if words.strip() else self.board.turn_to(self._before_search)

    def _show_page(self) -> None:
        self.sidebar.show_page(self.board.page)
        if self.board.page is not pages.SEARCH:
            self._before_search = self.board.page
            self.sidebar.search.clear()

    def _back(self) -> None:
        if self.board.editor:
            self.board.editor.cancel()
        in_message = self.reader.conversation.has_focus
        self.reader.conversation.unpick()
        self.board.toast.hide()
        self.board.list.setFocus()
        if self.board.page is pages.SEARCH and not in_message:
            self.go_to(self._before_search)
