"""Starting and ending the tray app."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QSystemTrayIcon

from todo_desktop.core import App, View
from todo_desktop.errors import UserError
from todo_desktop.ui.instance import Instance
from todo_desktop.ui.notifier import Notifier
from todo_desktop.ui.session import Session
from todo_desktop.ui.theme import apply_theme
from todo_desktop.ui.tray import Tray, app_icon
from todo_desktop.ui.window import TITLE, Window


class Desktop:
    """The window, the tray icon and the notifications of one open app."""

    def __init__(self, app: App, *, demo: bool = False) -> None:
        apply_theme(app.settings.theme)
        self.session = Session(app, demo=demo)
        self.window = Window(self.session)
        self.tray = Tray(self.session, self.window)
        self.notifier = Notifier(self.session)
        self.notifier.noticed.connect(self._notify)

    def start(self, *, hidden: bool = False) -> None:
        app = self.session.app
        self.tray.show()
        if not (hidden and QSystemTrayIcon.isSystemTrayAvailable()):
            self.window.show()
        if self.session.demo:
            self.session.run_long("Reading the sample mailbox", lambda _: app.load_sample())
        else:
            self.session.background.run(lambda: app.sync.start())
            self.session.background.run(lambda: app.calendars.start())
            self.session.background.run(lambda: not (app.accounts.all() or app.todos.counts()[View.ALL]), self._welcome)
        self.session.poll()

    def close(self) -> None:
        self.tray.hide()
        self.window.close()
        self.session.close()

    def _welcome(self, first_run: bool) -> None:
        if first_run and self.window.isVisible():
            self.window.add_account()

    def _notify(self, headline: str, text: str) -> None:
        if QSystemTrayIcon.isSystemTrayAvailable() and not self.window.isActiveWindow():
            self.tray.showMessage(headline, text, app_icon())
        else:
            self.window.board.toast.say(f"{headline}\n{text}")
            QApplication.alert(self.window)


def run(demo: bool, *, home: Path | None = None, hidden: bool = False) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName(TITLE)
    application.setWindowIcon(app_icon())
    application.setQuitOnLastWindowClosed(False)
    with ExitStack() as closing:
        try:
            app = closing.enter_context(App.temporary() if demo else App(home))
        except UserError as error:
            _refuse(str(error))
            return 1
        instance = Instance(app.home)
        if not instance.claim():
            return 0
        closing.callback(instance.release)
        desktop = Desktop(app, demo=demo)
        closing.callback(desktop.close)
        closing.enter_context(_ended_by_signals(application))
        instance.summoned.connect(desktop.window.summon)
        desktop.window.quit_wanted.connect(application.exit)
        application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(app.settings.theme))
        desktop.start(hidden=hidden)
        return application.exec()


def _refuse(problem: str) -> None:
    print(problem, file=sys.stderr)
    apply_theme()
    box = QMessageBox(QMessageBox.Icon.Critical, TITLE, problem)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


@contextmanager
def _ended_by_signals(application: QApplication) -> Iterator[None]:
    """Python handles a signal only when it next runs, so the signal itself has to wake Qt's loop."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: application.exit())
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
