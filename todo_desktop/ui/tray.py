"""The tray icon: how much wants attention, what is next, and the sync's switches."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QIcon, QPainter
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from todo_desktop.core import Todo, View
from todo_desktop.ui import pages, wording
from todo_desktop.ui.background import Latest
from todo_desktop.ui.icons import pixmap
from todo_desktop.ui.session import Session, Status
from todo_desktop.ui.theme import LIGHT, font
from todo_desktop.ui.widgets import menu_text
from todo_desktop.ui.window import TITLE, Window

_NEXT_ITEMS = 5
_SETTLE_MS = 1000


class Entry(NamedTuple):
    text: str
    page: pages.Page
    todo: Todo


class Glance(NamedTuple):
    review: int
    today: int
    next: list[Entry]
    syncs: bool
    paused: bool
    stuck: bool


def _glance(session: Session) -> Glance:
    app, status = session.app, session.status or Status()
    counts, entries = session.counts(), list[Entry]()
    for page, view in ((pages.TODAY, View.TODAY), (pages.UPCOMING, View.UPCOMING)):
        for todo in app.todos.view(view, limit=_NEXT_ITEMS - len(entries)):
            due = wording.deadline(todo, app.now())
            entries.append(Entry(menu_text(f"{due.text}: {todo.title}" if due else todo.title), page, todo))
    return Glance(
        counts[View.REVIEW], counts[View.TODAY], entries, bool(status.accounts), status.paused, status.needs_attention
    )


def app_icon(count: int = 0) -> QIcon:
    picture = pixmap("app", "", 128, 1).copy()
    if count:
        badge = QRectF(44 if count < 10 else 20, 44, 0, 84)
        badge.setRight(128)
        digits = font(weight=QFont.Weight.Bold)
        digits.setPixelSize(64 if count < 100 else 48)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(LIGHT.red))
            painter.drawRoundedRect(badge, 42, 42)
            painter.setPen(QColor(LIGHT.page))
            painter.setFont(digits)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(count) if count < 100 else "99+")
    return QIcon(picture)


class Tray(QSystemTrayIcon):
    def __init__(self, session: Session, window: Window) -> None:
        super().__init__(app_icon(), window)
        self._session = session
        self._window = window
        self._glance: Glance | None = None
        self._glances = Latest(session.aside, self._show)
        self.menu = QMenu(window)
        self.setContextMenu(self.menu)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._look)
        session.changed.connect(self._look_soon)
        session.status_changed.connect(self._look_soon)
        self.activated.connect(self._clicked)
        self.messageClicked.connect(window.summon)
        self._look()

    def _look_soon(self) -> None:
        if not self._settle.isActive():
            self._settle.start()

    def _look(self) -> None:
        self._glances.ask(partial(_glance, self._session))

    def _show(self, glance: Glance) -> None:
        if glance == self._glance:
            return  # Or an open menu would be rebuilt under the pointer.
        self._glance = glance
        trouble = ", an account needs attention" if glance.stuck else ", sync is paused" if glance.paused else ""
        self.setToolTip(f"{TITLE}: {glance.review:,} to review, {glance.today:,} due{trouble}")
        self.setIcon(app_icon(glance.review + glance.today))
        self.menu.clear()
        first = f"Review {wording.count(glance.review, 'suggestion')}" if glance.review else "Open the window"
        self.menu.addAction(first, partial(self._open, pages.REVIEW))
        self.menu.addSeparator()
        for entry in glance.next:
            self.menu.addAction(entry.text, partial(self._open, entry.page, entry.todo))
        self.menu.addSeparator()
        self.menu.addAction("Sync now", self._session.sync_now).setEnabled(glance.syncs and not glance.paused)
        pause = self.menu.addAction("Resume sync" if glance.paused else "Pause sync", self._session.toggle_pause)
        pause.setEnabled(glance.syncs or glance.paused)
        self.menu.addSeparator()
        self.menu.addAction("Quit", self._window.commands["quit"].trigger)

    def _open(self, page: pages.Page, todo: Todo | None = None) -> None:
        self._window.summon()
        self._window.go_to(page, {pages.key(todo)} if todo else ())

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._window.summon()
