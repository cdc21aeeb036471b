"""The left of the window: search, the pages with their counts, and what the app is doing."""

from datetime import datetime

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLineEdit, QProgressBar

from todo_desktop.core import View
from todo_desktop.ui import pages, wording
from todo_desktop.ui.commands import COMMANDS, Commands
from todo_desktop.ui.icons import draw_icon, icon
from todo_desktop.ui.pages import Page
from todo_desktop.ui.session import Session, Status
from todo_desktop.ui.theme import color, font
from todo_desktop.ui.widgets import Label, Part, column, one_line, row, set_role, tooltip


class PageButton(QAbstractButton):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page = page
        self.count = 0
        self.setText(page.title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setToolTip(f"{page.title}  ({COMMANDS[page.title].keys})")

    def show_count(self, count: int) -> None:
        if count != self.count:
            self.count = count
            self.setAccessibleName(f"{self.page.title}, {count}")
            self.update()

    def nextCheckState(self) -> None:
        """It is checked while its page is shown, and not by being clicked."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(f"{self.text()} 0000") + 56, self.fontMetrics().height() + 15)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked() or self.underMouse() or self.hasFocus():
                painter.setPen(color("accent") if self.hasFocus() else Qt.PenStyle.NoPen)
                painter.setBrush(color("selected" if self.isChecked() else "hover"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            draw_icon(painter, self.page.icon, color(self.page.color), QRect(9, self.height() // 2 - 9, 18, 18))
            words = self.rect().adjusted(36, 0, -10, 0)
            painter.setPen(color("text"))
            painter.setFont(font(1, QFont.Weight.DemiBold if self.isChecked() else QFont.Weight.Medium))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.text())
            painter.setPen(color("muted"))
            painter.setFont(font(0.92))
            painter.drawText(
                words,
                Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight,
                f"{self.count:,}" if self.count else "",
            )


class SearchField(QLineEdit):
    left = Signal()
    """For the results."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Search")
        self.setPlaceholderText("Search")
        self.setAcceptDrops(False)
        self.addAction(icon("search", color("outline")), QLineEdit.ActionPosition.LeadingPosition)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left.emit()
        else:
            super().keyPressEvent(event)


class Sidebar(QFrame):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self._session = session
        self.search = SearchField()
        self.buttons = {page: PageButton(page) for page in pages.PAGES}
        links: list[Part] = []
        for group in pages.GROUPS:
            links += [12, *(self.buttons[page] for page in group)]
        for page, button in self.buttons.items():
            button.clicked.connect(commands[page.title].trigger)
        self.state = Label(role="caption", wrap=True)
        self.mend = commands.button("settings", "link", "Check the account")
        self.mend_calendar = commands.button("settings", "link", "Check the calendar")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.model_name = Label(role="section", wrap=True)
        self.model_reason = Label(role="caption", wrap=True)
        self._sync = commands.button("sync", "flat", "", "sync")
        icons = {"settings": "settings", "help": "keys", "export": "export"}
        tools = [commands.button(name, "flat", "", picture) for name, picture in icons.items()]
        status = column(
            self.state, self.progress, 6, self.model_name, self.model_reason, spacing=3, margins=(9, 12, 4, 8)
        )
        foot = row(*tools, self._sync, None, spacing=0)
        self.setLayout(
            column(
                self.search,
                *links,
                None,
                self.mend,
                self.mend_calendar,
                status,
                foot,
                spacing=1,
                margins=(12, 18, 12, 10),
            )
        )
        self.setFixedWidth(max(button.sizeHint().width() for button in self.buttons.values()) + 24)
        session.status_changed.connect(self._show_status)
        self._show_status()

    def show_page(self, shown: Page) -> None:
        for page, button in self.buttons.items():
            button.setChecked(page is shown)

    def show_counts(self, counts: dict[View, int]) -> None:
        for page, button in self.buttons.items():
            button.show_count(counts[page.view] if page.view else 0)

    def _show_status(self) -> None:
        session = self._session
        status = session.status or Status()
        syncing = [account for account in status.accounts if account.state == "syncing"]
        idle = "Sample mailbox. Nothing is kept." if session.demo else summary(status, session.app.now())
        self.state.setText(one_line(session.activity or idle, 160))
        self.state.setToolTip(tooltip("\n".join(map(str, status.accounts))) if status.accounts else "")
        set_role(self.state, "error" if status.needs_attention and not session.activity else "caption")
        self.mend.setVisible(status.needs_attention)
        self.mend_calendar.setVisible(status.calendar is not None)
        self.mend_calendar.setToolTip(tooltip(status.calendar or ""))
        self._sync.setVisible(bool(status.accounts))
        self.progress.setVisible(bool(session.activity) or any(account.total for account in syncing))
        self.progress.setMaximum(0 if session.activity else max(1, sum(account.total for account in syncing)))
        self.progress.setValue(sum(account.done for account in syncing))
        name, reason = wording.model(status.model)
        self.model_name.setText(name)
        self.model_reason.setText(one_line(reason, 120))
        self.model_reason.setToolTip(tooltip(reason))


def summary(status: Status, now: datetime) -> str:
    """The state of the account that most needs telling."""
    if not status.accounts:
        return "No account yet"
    for state in ("attention", "syncing", "offline"):
        if found := [account for account in status.accounts if account.state == state]:
            return str(found[0])
    if status.paused:
        return "Sync is paused"
    times = [account.synced_at for account in status.accounts if account.synced_at]
    return f"Synced {wording.short_date(min(times), now).removeprefix('Today ')}" if times else "Waiting to sync"
