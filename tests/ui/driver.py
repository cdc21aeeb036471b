"""A user at the real window: presses keys, and reads what is shown."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from todo_desktop.core import StoredMessage
from todo_desktop.ui.app import Desktop
from todo_desktop.ui.message_text import HIGHLIGHTS
from todo_desktop.ui.theme import color

PATIENCE_MS = 120_000


class Driver:
    def __init__(self, qtbot, app, *, demo=False):
        self.qtbot = qtbot
        self.desktop = Desktop(app, demo=demo)
        self.session, self.window = self.desktop.session, self.desktop.window
        self.board, self.reader = self.window.board, self.window.reader
        self.conversation = self.reader.conversation
        self.window.show()
        self.settle()

    def close(self):
        self.wait(lambda: not self.session.busy)
        self.desktop.close()
        self.window.deleteLater()
        self.session.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Waits for the background, and does a window manager's job of activating the topmost window."""
        QApplication.processEvents()
        self.wait(lambda: not self.session.busy)
        top = QApplication.activeModalWidget() or self.window
        if top.isVisible() and not QApplication.activePopupWidget():
            top.activateWindow()
            self.wait(top.isActiveWindow)
        QApplication.processEvents()

    def hit(self, keys):
        """As fast as keys can come: nothing that they start in the background is waited for."""
        for key in keys.split():
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())

    def press(self, keys):
        for key in keys.split():
            self.settle()
            self.hit(key)
        self.settle()

    def type(self, text):
        for letter in text:
            QTest.keyClick(self._focus(), letter)
        self.settle()

    def rows(self):
        self.settle()
        return [_title(row) for row in self.board.list.rows]

    def selected(self):
        self.settle()
        return [_title(row) for row in self.board.list.selected()]

    def move_to(self, words):
        self.press("Home")
        for _ in self.rows():
            if words in self.selected()[0]:
                return
            self.press("J")
        raise AssertionError(f"no row has {words!r}: {self.rows()}")

    def spoken(self):
        """The current row, as a screen reader gets it."""
        self.settle()
        return self.board.list.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)

    def counts(self):
        self.settle()
        return {page.title: button.count for page, button in self.window.sidebar.buttons.items() if button.count}

    def toast(self):
        self.settle()
        return self.board.toast.label.text() if self.board.toast.isVisible() else ""

    def texts(self):
        self.settle()
        return [card.text.toPlainText() for card in self.conversation.cards]

    def highlighted(self, *roles):
        """The stretches of text that Qt paints in the colours of `roles`."""
        self.settle()
        colors = [color(HIGHLIGHTS[role]) for role in roles]
        return [text for card in self.conversation.cards for text in _painted(card.text.document(), colors)]

    @staticmethod
    def _focus():
        return QApplication.activePopupWidget() or QApplication.focusWidget() or QApplication.activeWindow()


def _title(row):
    return row.message.subject if isinstance(row, StoredMessage) else row.title


def _painted(document, colors):
    stretches, cursor, end = [], QTextCursor(document), None
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor):
        brush = cursor.charFormat().background()
        if brush.style() != Qt.BrushStyle.NoBrush and brush.color() in colors and not cursor.atBlockStart():
            before = stretches.pop() if cursor.selectionStart() == end else ""
            stretches.append(before + cursor.selectedText())
            end = cursor.position()
        cursor.clearSelection()
    return stretches
