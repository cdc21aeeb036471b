"""The tray icon: how much wants attention, what is next, and the sync's switches."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QIcon, QPainter
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from todo_desktop.core import App, Todo, View
from todo_desktop.ui import pages, wording
from todo_desktop.ui.background import Latest
from todo_desktop.ui.icons import pixmap
from todo_desktop.ui.session import Session, Status
from todo_desktop.ui.theme import LIGHT, font
from todo_desktop.ui.widgets import menu_text, one_line
from todo_desktop.ui.window import TITLE, Window

_NEXT_ITEMS = 5
_SETTLE_MS = 250


class Glance(NamedTuple):
    review: int = 0
    today: int = 0
    next: tuple[tuple[pages.Page, Todo], ...] = ()


def _glance(app: App) -> Glance:
    counts = app.todos.counts()
    soonest = [(pages.TODAY, todo) for todo in app.todos.view(View.TODAY, limit=_NEXT_ITEMS)]
    soonest += [(pages.UPCOMING, todo) for todo in app.todos.view(View.UPCOMING, limit=_NEXT_ITEMS - len(soonest))]
    return Glance(counts[View.REVIEW], counts[View.TODAY], tuple(soonest))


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
        self._glance = Glance()
        self._glances = Latest(session.background, self._show)
        self._entries: list[str] = []
        self.menu = QMenu(window)
        self.setContextMenu(self.menu)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(lambda: self._glances.ask(partial(_glance, session.app)))
        session.changed.connect(self._look_soon)
        session.status_changed.connect(self._look_soon)
        self.activated.connect(self._clicked)
        self.messageClicked.connect(window.summon)
        self._show(self._glance)
        self._look_soon()

    def _look_soon(self) -> None:
        if not self._settle.isActive():
            self._settle.start()

    def _show(self, glance: Glance) -> None:
        status, now = self._session.status or Status(), self._session.app.now()
        tally = f"{glance.review:,} to review, {glance.today:,} due"
        state = "an account needs attention" if status.needs_attention else "sync is paused" if status.paused else ""
        self.setToolTip(f"{TITLE}: {', '.join(filter(None, (tally, state)))}")
        dues = [wording.deadline(todo, now) for _, todo in glance.next]
        entries = [self.toolTip(), str(bool(status.accounts)), *(due.text if due else "" for due in dues)]
        if (glance, entries) == (self._glance, self._entries):
            return  # Or an open menu would be rebuilt under the pointer.
        self._glance, self._entries = glance, entries
        self.setIcon(app_icon(glance.review + glance.today))
        self.menu.clear()
        self.menu.addAction(
            f"Review {wording.count(glance.review, 'suggestion')}" if glance.review else "Open the window",
            partial(self._open, pages.REVIEW),
        )
        self.menu.addSeparator()
        for (page, todo), due in zip(glance.next, entries[2:], strict=True):
            self.menu.addAction(menu_text(f"{due}: {one_line(todo.title)}"), partial(self._open, page, todo))
        self.menu.addSeparator()
        for text, slot in (
            ("Sync now", self._session.sync_now),
            ("Resume sync" if status.paused else "Pause sync", self._session.toggle_pause),
        ):
            self.menu.addAction(text, slot).setEnabled(bool(status.accounts))
        self.menu.addSeparator()
        self.menu.addAction("Quit", self._window.commands["quit"].trigger)

    def _open(self, page: pages.Page, todo: Todo | None = None) -> None:
        self._window.summon()
        self._window.go_to(page, {pages.key(todo)} if todo else ())

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._window.summon()
