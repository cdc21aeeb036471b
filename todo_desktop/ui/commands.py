"""Everything that can be done by key. The shortcuts, buttons, menus and help sheet all come from this table."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from todo_desktop.ui.pages import PAGES
from todo_desktop.ui.widgets import Button


class Command(NamedTuple):
    text: str
    keys: str = ""
    """Separated by spaces."""
    repeats: bool = False
    """Whether holding the key down does it again."""

    def key_names(self) -> list[str]:
        return [QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in self.keys.split()]


SECTIONS: dict[str, dict[str, Command]] = {
    "Decide": {
        "accept": Command("Accept", "A"),
        "done": Command("Mark done", "D"),
        "dismiss": Command("Dismiss", "X Del"),
        "dismiss_why": Command("Dismiss with a reason…", "Shift+X"),
        "snooze": Command("Snooze…", "S"),
        "edit": Command("Edit", "E"),
        "set_deadline": Command("Set the deadline", "Shift+D"),
        "mute": Command("Mute the sender", "M"),
        "follow_up": Command("Draft a follow-up", "F"),
        "to_calendar": Command("Add to calendar", "L"),
        "add": Command("Add a to-do", "N"),
        "undo": Command("Undo", "Z Ctrl+Z"),
    },
    "Move": {
        "next": Command("Next", "J", repeats=True),
        "previous": Command("Previous", "K", repeats=True),
        "extend_down": Command("Select the next too", "Shift+J", repeats=True),
        "extend_up": Command("Select the previous too", "Shift+K", repeats=True),
        "first": Command("First", "Home"),
        "last": Command("Last", "End"),
        "select_all": Command("Select all", "Ctrl+A"),
        "fold": Command("Open or fold Maybe", "Shift+M"),
        "search": Command("Search", "/ Ctrl+F"),
        "back": Command("Back to the list", "Esc"),
    },
    "Read": {
        "thread": Command("Whole thread", "T"),
        "why": Command("Why?", "W"),
        "open": Command("Open in mail client", "O"),
        "sentences": Command("Pick a sentence, then J or K", "R"),
        "pick": Command("Make it a to-do", "C"),
        "source": Command("Add or remove it as a source", "H"),
        "trigger": Command("Make it the main source", "Shift+H"),
    },
    "Go to": {page.title: Command(page.title, str(number % 10)) for number, page in enumerate(PAGES, 1)},
    "App": {
        "sync": Command("Sync now", "Ctrl+R"),
        "pause": Command("Pause or resume sync", "Ctrl+P"),
        "import": Command("Import mail files…", "Ctrl+O"),
        "export": Command("Export…", "Ctrl+E"),
        "add_account": Command("Add an account…", "Ctrl+Shift+A"),
        "settings": Command("Settings", "Ctrl+,"),
        "help": Command("Keys", "? F1"),
        "close": Command("Close the window", "Ctrl+W"),
        "quit": Command("Quit", "Ctrl+Q"),
    },
}
COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}


class Commands:
    """One window's actions."""

    def __init__(self, window: QWidget) -> None:
        self._actions = {name: QAction(command.text, window) for name, command in COMMANDS.items()}
        for name, action in self._actions.items():
            action.setShortcuts([QKeySequence(key) for key in COMMANDS[name].keys.split()])
            action.setAutoRepeat(COMMANDS[name].repeats)
            action.setShortcutVisibleInContextMenu(True)
            window.addAction(action)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, handler in handlers.items():
            self[name].triggered.connect(lambda _checked=False, handler=handler: handler())

    def button(self, name: str, role: str = "", text: str | None = None, icon: str = "") -> Button:
        command = COMMANDS[name]
        button = Button(command.text if text is None else text, self[name].trigger, role, icon=icon)
        button.setToolTip(f"{command.text}  ({command.key_names()[0]})")
        if not button.text():
            button.setAccessibleName(command.text)
        return button
