"""When to speak up: once for a batch of new to-dos, and once for each deadline as it comes."""

from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from todo_desktop.core import Todo, View
from todo_desktop.ui import wording
from todo_desktop.ui.session import Session
from todo_desktop.ui.widgets import one_line

_GATHER_MS = 5000
_NOTICE = timedelta(hours=1)
_MORNING = 8
_TITLES_SHOWN = 3
_LOOKED_AT = 500
_NO_MARKUP = str.maketrans("<>", "‹›")  # Some desktops read a notification as HTML, and others would show entities.


class Notifier(QObject):
    noticed = Signal(str, str)
    """With a headline and the text below it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._arrived: set[int] = set()
        self._touched: set[int] = set()
        self.gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self.gather.timeout.connect(self._look)
        session.arrived.connect(self._note_arrivals)
        session.touched.connect(self._note_touched)
        session.changed.connect(self._look_soon)

    def _note_arrivals(self, todos: frozenset[int]) -> None:
        self._arrived |= todos

    def _note_touched(self, todos: frozenset[int]) -> None:
        self._touched |= todos

    def _look_soon(self) -> None:
        if not self.gather.isActive():
            self.gather.start()

    def _look(self) -> None:
        arrived, touched = self._arrived, self._touched
        self._arrived, self._touched = set(), set()
        self._session.aside.run(partial(_find, self._session, arrived), partial(self._tell, touched))

    def _tell(self, touched: set[int], found: tuple[list[Todo], list[Todo]]) -> None:
        """A deadline that the user has just seen to is no news to them."""
        new, due = found
        if new:
            self._send(wording.count(len(new), "new to-do"), new)
        session = self._session
        if session.activity or (session.status and session.status.first_sync):
            return
        told = set(str(session.memory.value("deadlines_told", "")).split())
        marks = {f"{todo.uid}@{todo.due}".replace(" ", "T"): todo for todo in due}
        if fresh := [todo for mark, todo in marks.items() if mark not in told and todo.id not in touched]:
            self._send(f"{wording.count(len(fresh), 'to-do')} due", fresh)
        if set(marks) != told:
            session.memory.setValue("deadlines_told", " ".join(marks))

    def _send(self, headline: str, todos: list[Todo]) -> None:
        lines = [one_line(todo.title, 80).translate(_NO_MARKUP) for todo in todos[:_TITLES_SHOWN]]
        if len(todos) > len(lines):
            lines.append(f"and {len(todos) - len(lines):,} more")
        if self._session.app.settings.notifications:
            self.noticed.emit(headline, "\n".join(lines))


def _find(session: Session, arrived: set[int]) -> tuple[list[Todo], list[Todo]]:
    """Those of `arrived` that still await review, and the accepted to-dos whose time has come."""
    app = session.app
    new = [todo for todo in app.todos.view(View.REVIEW, limit=_LOOKED_AT) if todo.id in arrived] if arrived else []
    long_overdue = max(0, session.counts()[View.TODAY] - _LOOKED_AT)
    soon = app.todos.view(View.TODAY, offset=long_overdue) + app.todos.view(View.UPCOMING, limit=20)
    return new, [todo for todo in soon if _has_come(todo, app.now())]


def _has_come(todo: Todo, now: datetime) -> bool:
    if isinstance(todo.due, datetime):
        return todo.due - _NOTICE <= now
    return todo.overdue(now) or (todo.due == now.date() and now.hour >= _MORNING)
