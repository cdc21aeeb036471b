"""What the commands do to the selected to-dos."""

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from lhs_runtime.types import Span
from todo_desktop.core import Changes, Due, Reason, Todo
from todo_desktop.errors import UserError
from todo_desktop.ui import pages, wording
from todo_desktop.ui.board import Board
from todo_desktop.ui.conversation import Conversation
from todo_desktop.ui.editor import DateField, Draft, typed
from todo_desktop.ui.prompts import Choices, Prompt
from todo_desktop.ui.session import Session
from todo_desktop.ui.widgets import one_line

_PICK_FIRST = "Select some of the message first: with the mouse, or with R and then J or K."


class Decisions:
    def __init__(self, session: Session, board: Board, conversation: Conversation) -> None:
        self._session = session
        self._app = session.app
        self._board = board
        self._conversation = conversation

    def accept(self) -> None:
        todos = [todo for todo in self._board.todos() if todo.state != "accepted" or todo.news]
        verb = (
            "Accepted"
            if any(todo.state == "suggested" for todo in todos)
            else "Kept"
            if any(todo.is_open for todo in todos)
            else "Reopened"
        )
        leaves = self._board.page in (pages.REVIEW, pages.SNOOZED, pages.DONE, pages.DISMISSED)
        self._decide(todos, self._app.triage.accept, f"{verb} {{}}", leaves=leaves)

    def done(self) -> None:
        self._decide(
            [todo for todo in self._board.todos() if todo.state != "done"], self._app.triage.done, "Completed {}"
        )

    def tick(self, todo: Todo) -> None:
        """A click on a to-do's ring takes it one step on, and from the last step back to the list."""
        self.done() if todo.state == "accepted" else self.accept()

    def dismiss(self, reason: Reason | None = None) -> None:
        todos = [todo for todo in self._board.todos() if todo.state != "dismissed" or reason]
        said = f"Dismissed {{}}: {wording.REASONS[reason].lower()}" if reason else "Dismissed {}"
        work = partial(self._app.triage.dismiss, reason=reason)
        self._decide(todos, work, said, leaves=self._board.page is not pages.DISMISSED)

    def ask_reason(self) -> None:
        if self._board.todos():
            self._choose("Reason", [(text, partial(self.dismiss, reason)) for reason, text in wording.REASONS.items()])

    def ask_snooze(self) -> None:
        if not (todos := [todo for todo in self._board.todos() if todo.is_open]):
            return
        now, snooze = self._app.now(), partial(self._snooze, todos)
        choices: list[tuple[str, Callable[[], object]]] = [
            ("Until tomorrow", partial(snooze, now.date() + timedelta(days=1))),
            ("Until next Monday", partial(snooze, now.date() + timedelta(days=7 - now.weekday()))),
            ("For three hours", partial(snooze, now + timedelta(hours=3))),
            ("Until…", partial(self._ask_snooze_date, snooze)),
        ]
        if any(wording.is_snoozed(todo, now) for todo in todos):
            choices.append(("Wake now", partial(snooze, None)))
        self._choose("Snooze", choices)

    def mute(self) -> None:
        people = {todo.person.address: todo.person for todo in self._board.todos() if todo.person}
        if not people:
            return
        who = wording.name(*people.values()) if len(people) == 1 else wording.count(len(people), "sender")
        self._change(partial(self._app.triage.mute, list(people)), f"Muted {who}. Settings lists who is muted.")
        if self._board.page is pages.REVIEW:
            rows = [each for each in self._board.list.rows if isinstance(each, Todo) and each.state == "suggested"]
            self._board.drop({todo.id for todo in rows if todo.person and todo.person.address in people})

    def undo(self) -> None:
        def undone(changes: Changes) -> None:
            self._board.toast.say(f"Undone: {changes.label}" if changes.label else "There is nothing to undo.")
            self._board.reload({(Todo, todo) for todo in changes.todos})

        self._session.background.run(self._app.triage.undo, undone)

    def edit(self, *, deadline: bool = False) -> None:
        if (todo := self._board.current()) is None:
            return
        before = Draft(one_line(todo.title, 1000), todo.kind, typed(todo.due))

        def store(draft: Draft) -> Changes:
            """A field that was left alone goes on following the mail."""
            if draft == before:
                return Changes()
            return self._app.triage.edit(
                todo.id,
                title=None if draft.title == before.title else draft.title,
                kind=None if draft.kind == before.kind else draft.kind,
                due=None if draft.due == before.due else draft.due,
            )

        editor = self._board.edit(before, store, partial(self._tell, "Saved"), new=False)
        if deadline:
            editor.due.setFocus()
            editor.due.selectAll()

    def add(self) -> None:
        def store(draft: Draft) -> Changes:
            if not draft.title.strip():
                return Changes()
            return self._app.triage.add(draft.title, kind=draft.kind, due=draft.due)

        self._board.edit(Draft("", self._board.page.kind, self._board.page.due), store, self._tell_added, new=True)

    def pick(self) -> None:
        if not (selection := self._conversation.selection()):
            self._board.toast.say(_PICK_FIRST)
            return
        letter, span = selection

        def store(draft: Draft) -> Changes:
            return self._app.triage.add_from(letter.stored.id, span, title=draft.title, kind=draft.kind, due=draft.due)

        title = one_line(span.of(letter.stored.message.text), 200).rstrip(".")
        self._conversation.unpick()
        self._board.edit(
            Draft(title, "commitment" if letter.mine else "request", ""), store, self._tell_added, new=True
        )

    def change_source(self, *, main: bool = False) -> None:
        reading, selection = self._conversation.reading, self._conversation.selection()
        if not (reading and isinstance(reading.about, Todo)):
            return
        if not selection:
            self._board.toast.say(_PICK_FIRST)
            return
        letter, span = selection
        sources = [source.span for source in letter.sentence_sources()]
        others = [source for source in sources if not source.overlap(span)]
        spans: list[Span] = [span, *others] if main else [*others, span] if others == sources else others
        work = partial(self._app.triage.set_sources, reading.about.id, letter.stored.id, spans)
        self._change(work, "Changed the source")

    def follow_up(self) -> None:
        if todo := self._board.current():
            self._session.background.run(partial(self._app.todos.follow_up, todo.id), self._open)

    def open_message(self) -> None:
        if letter := self._conversation.main_letter():
            if link := letter.stored.link:
                self._open(link)
            else:
                self._board.toast.warn("This message has no Message-ID, so a mail client cannot look it up.")

    def _open(self, link: str) -> None:
        url = QUrl.fromEncoded(link.encode())
        if QDesktopServices.openUrl(url):
            self._board.toast.say("Passed to your mail client")
        else:
            self._board.toast.warn(f"No program here opens {url.scheme()}: links. Thunderbird does.")

    def _snooze(self, todos: list[Todo], until: Due | None) -> None:
        said = f"Snoozed {{}} until {wording.long_date(until, self._app.now())}" if until else "Woke {}"
        leaves = (self._board.page is pages.SNOOZED) == (until is None)
        self._decide(todos, partial(self._app.triage.snooze, until=until), said, leaves=leaves)

    def _ask_snooze_date(self, snooze: Callable[[Due], None]) -> None:
        def check(words: str) -> Due:
            if (until := self._app.triage.read_deadline(words)) is None:
                raise UserError("Type a day, such as “next fri” or “in 2 weeks”.")
            return until

        field = DateField(self._session, "A day")
        Prompt(self._board, "Snooze until", field, field.preview, check, snooze).open()

    def _choose(self, name: str, choices: list[tuple[str, Callable[[], object]]]) -> None:
        Choices(self._board, name, choices).popup(self._board.menu_point())

    def _decide(
        self, todos: list[Todo], work: Callable[[Collection[int]], Changes], said: str, *, leaves: bool = True
    ) -> None:
        """`said` has braces where the to-dos are named. `leaves` is whether they will be gone from this page."""
        if todos:
            ids = {todo.id for todo in todos}
            self._change(partial(work, ids), said.format(wording.quoted(todos)))
            if leaves and self._board.page is not pages.SEARCH:
                self._board.drop(ids)

    def _change(self, work: Callable[[], Changes], said: str) -> None:
        self._session.background.run(work, partial(self._tell, said))
        self._board.reload()

    def _tell(self, said: str, changes: Changes) -> None:
        if changes.label:
            self._board.toast.say(said, undoable=True)

    def _tell_added(self, changes: Changes) -> None:
        def say(todo: Todo) -> None:
            self._tell(f"Added {wording.quoted([todo])} to {wording.KINDS[todo.kind].alone}", changes)

        for todo in changes.added:
            self._session.background.run(partial(self._app.todos.get, todo), say)
