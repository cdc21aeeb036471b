"""The right of the window: the selected to-do, what can be done with it, and its mail."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from todo_desktop.core import StoredMessage, Todo
from todo_desktop.ui import wording
from todo_desktop.ui.background import Latest
from todo_desktop.ui.commands import Commands
from todo_desktop.ui.conversation import Conversation, Reading, read
from todo_desktop.ui.empty import EmptyState
from todo_desktop.ui.pages import Row
from todo_desktop.ui.session import Session
from todo_desktop.ui.widgets import Button, ElidedLabel, Glyph, Label, column, frame, one_line, row, set_role


class Reader(QFrame):
    menu_wanted = Signal(object)
    """With the point at which to open it."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._session = session
        self._readings = Latest(session.aside, self._show_reading)
        self._about: Todo | StoredMessage | None = None
        self._whole_thread = False
        self._glyph = Glyph(16)
        self._relation = ElidedLabel("muted")
        self.title = Label(role="title", wrap=True)
        self.dates = Label(role="muted", wrap=True)
        self._buttons = {
            name: commands.button(name, text=text)
            for name, text in (
                ("accept", "Accept"),
                ("done", "Done"),
                ("snooze", "Snooze"),
                ("dismiss", "Dismiss"),
                ("edit", "Edit"),
            )
        }
        self._more = Button("", self._ask_for_menu, "flat", icon="more", name="More")
        self._actions = frame(row(*self._buttons.values(), self._more, None, spacing=5, margins=(0, 6, 0, 0)))
        self.notice = Label(wrap=True)
        self._follow_up = commands.button("follow_up", "link")
        self._notice = frame(line := row(self.notice, self._follow_up, margins=(12, 9, 12, 9)), "notice")
        line.setStretch(0, 1)
        parts = row(self._glyph, self._relation, spacing=6), self.title, self.dates, self._actions, 4, self._notice
        self._head = frame(column(*parts, spacing=6, margins=(20, 24, 20, 8)))
        self.conversation = Conversation(commands)
        self._source = commands.button("source")
        picks = commands.button("pick", "primary", "Make a to-do"), self._source
        self._picks = frame(row(Label("Selected text", "muted"), None, *picks, margins=(22, 10, 20, 12)))
        self._empty = EmptyState()
        layout = column(self._head, self.conversation, self._empty, self._picks, spacing=0)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.conversation.picked.connect(self._show_picks)
        self.show_rows([])

    def show_rows(self, selected: list[Row]) -> None:
        todos = [each for each in selected if isinstance(each, Todo)]
        only = selected[0] if len(selected) == 1 else None
        about = only if isinstance(only, Todo | StoredMessage) else None
        before, self._about = self._about, about
        self._head.setVisible(bool(todos or about))
        self._actions.setVisible(bool(todos))
        self._offer(todos)
        if isinstance(about, Todo):
            self._show_todo(about, self._session.app.now())
        elif about:
            self._show_head("mail", "muted", "No to-do was found", about.message.subject or "(no subject)")
            self._show_dates("Missed something? Select the sentence, or press R, and make it a to-do.")
        else:
            self._show_head("check", "accent", "Several at once", f"{wording.count(len(todos), 'to-do')} selected")
            self._show_dates("")
        if about is None:
            self._readings.discard()
            self._show_reading(None)
        elif about != before:
            if before is None or (type(about), about.id) != (type(before), before.id):
                self._whole_thread = False
                self.conversation.unpick()
            self._read()

    def toggle_thread(self) -> None:
        self._whole_thread = not self._whole_thread
        self._read()

    def _read(self) -> None:
        if self._about:
            self._readings.discard()
            self._readings.ask(partial(read, self._session.app, self._about, self._whole_thread))

    def _show_reading(self, reading: Reading | None) -> None:
        if reading:
            self.conversation.show_reading(reading)
            self._empty.explain("add", "", "You added this yourself, so no mail is behind it.")
        else:
            self.conversation.clear()
            self._empty.explain("mail", "", "No message selected")
        self._empty.setVisible(not self.conversation.cards)
        self._show_picks()

    def _show_head(self, icon: str, color: str, relation: str, title: str) -> None:
        self._glyph.show_icon(icon, color)
        self._relation.setText(relation)
        self.title.setText(one_line(title, 200))
        self._notice.hide()

    def _show_dates(self, text: str, role: str = "muted") -> None:
        self.dates.setText(text)
        self.dates.setVisible(bool(text))
        set_role(self.dates, role)

    def _show_todo(self, todo: Todo, now: datetime) -> None:
        self._show_head(todo.kind, wording.KINDS[todo.kind].color, wording.relation(todo), todo.title)
        overdue = todo.overdue(now)
        due = f"{'Overdue: it was due' if overdue else 'Due'} {wording.long_date(todo.due, now)}" if todo.due else ""
        self._show_dates(due or "No deadline", "error" if overdue else "muted")
        self.notice.setText(notice := _notice(todo, now))
        self._notice.setVisible(bool(notice))
        self._follow_up.setVisible(todo.long_awaited(now))

    def _offer(self, todos: list[Todo]) -> None:
        """The likeliest answer is the one in colour."""
        states, news = {todo.state for todo in todos}, {todo.news for todo in todos if todo.is_open}
        closed = not any(todo.is_open for todo in todos)
        questioned = bool(news & {"done", "cancelled"})
        likeliest = (
            "dismiss" if news == {"cancelled"} else "done" if news == {"done"} or states == {"accepted"} else "accept"
        )
        shown = {
            "accept": states != {"accepted"} or questioned,
            "done": states != {"done"},
            "snooze": not closed,
            "dismiss": states != {"dismissed"},
            "edit": len(todos) == 1,
        }
        self._buttons["accept"].setText("Reopen" if closed else "Keep" if questioned else "Accept")
        for name, button in self._buttons.items():
            button.setVisible(shown[name])
            set_role(button, "primary" if name == likeliest and not closed else "")

    def _show_picks(self) -> None:
        selection = self.conversation.selection()
        self._picks.setVisible(selection is not None)
        if selection:
            letter, span = selection
            is_source = any(source.span.overlap(span) for source in letter.sentence_sources())
            self._source.setText("Remove as source" if is_source else "Add as source")
            self._source.setVisible(isinstance(self._about, Todo))

    def _ask_for_menu(self) -> None:
        self.menu_wanted.emit(self._more.mapToGlobal(self._more.rect().bottomLeft()))


def _notice(todo: Todo, now: datetime) -> str:
    if not todo.is_open:
        return ""
    if todo.news == "done":
        return "Looks done, going by the sentence in green. It stays open until you say so."
    if todo.news == "cancelled":
        return "Looks cancelled, going by the sentence in green. Dismiss it, or keep it."
    if todo.long_awaited(now):
        return "You have waited a while for this."
    if todo.mail_due and todo.due != todo.mail_due and todo.news == "moved":
        return f"Later mail moved the deadline to {wording.long_date(todo.mail_due, now)}. Your own choice is kept."
    if todo.previous_due:
        return f"The deadline was moved from {wording.long_date(todo.previous_due, now)}."
    return "Later mail moved the deadline: see the sentence in green." if todo.news == "moved" else ""
