"""What the user does to the list. Each call is one transaction and one step of undo."""

import json
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, time
from typing import TYPE_CHECKING, Any

from lhs_runtime.ownership import Kind
from lhs_runtime.types import Span
from todo_desktop.core.changes import Changes
from todo_desktop.core.suggesting import suggest
from todo_desktop.core.typed import read_deadline, read_title, title_from
from todo_desktop.errors import UserError
from todo_desktop.store import addresses, corrections, messages, suggestions
from todo_desktop.store import todos as rows
from todo_desktop.store.columns import due_text, seconds
from todo_desktop.store.corrections import Correction
from todo_desktop.store.database import Connection
from todo_desktop.store.todos import Fields
from todo_desktop.store.types import Due, Reason, State, Todo

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_LABELS = {
    "accept": "Accept {}",
    "done": "Complete {}",
    "dismiss": "Dismiss {}",
    "snooze": "Snooze {}",
    "wake": "Wake {}",
    "edit": "Edit {}",
    "sources": "Change the sources of {}",
    "add": "Add {}",
    "mute": "Mute {}",
    "unmute": "Unmute {}",
}


class Triage:
    def __init__(self, app: "App") -> None:
        self._app = app

    def accept(self, todos: Collection[int]) -> Changes:
        """Put them on the list. Also reopens closed ones, and answers "Looks done" with "not yet"."""
        return self._settle("accept", todos, "accepted")

    def done(self, todos: Collection[int]) -> Changes:
        return self._settle("done", todos, "done")

    def dismiss(self, todos: Collection[int], reason: Reason | None = None) -> Changes:
        return self._settle("dismiss", todos, "dismissed", reason)

    def snooze(self, todos: Collection[int], until: Due | None) -> Changes:
        """Hide them until that time, or the start of that day. None wakes them."""
        if until is None:
            return self._change("wake", todos, lambda _db, _todo: {"snoozed_until": None})
        moment = until if isinstance(until, datetime) else datetime.combine(until, time())
        if seconds(moment) <= self._now():
            raise UserError("Snooze until a time that is still to come.")

        def values(_: Connection, todo: Todo) -> Fields:
            if not todo.is_open:
                raise UserError(f"To-do {todo.id} is {todo.state}, so it cannot be snoozed.")
            return {"snoozed_until": seconds(moment)}

        return self._change("snooze", todos, values)

    def edit(self, todo: int, *, title: str | None = None, kind: Kind | None = None, due: str | None = None) -> Changes:
        """None leaves a field alone. `due` is as `read_deadline` takes it. The state stays as it is."""
        wanted: dict[str, Any] = {} if due is None else {"due": due_text(self.read_deadline(due)) or ""}
        if title is not None:
            wanted["title"] = read_title(title)
        if kind is not None:
            wanted["kind"] = kind

        def values(_: Connection, todo: Todo) -> Fields:
            """A field that is given as it stands is no edit, and later mail may still change it."""
            shown = {"title": todo.title, "kind": todo.kind, "due": due_text(todo.due) or ""}
            return {name: value for name, value in wanted.items() if value != shown[name]}

        return self._change("edit", [todo], values)

    def set_sources(self, todo: int, message: int, spans: Sequence[Span]) -> Changes:
        """Replace the to-do's sentences in that message of its thread. The first span is the trigger."""

        def values(db: Connection, todo: Todo) -> Fields:
            if todo.message is None or len(messages.threads_of(db, [todo.message, message])) != 1:
                raise UserError("A to-do's sources must be in its own thread.")
            chosen = json.loads(rows.fields(db, todo.id)["sources"] or "{}")
            return {"sources": json.dumps(chosen | {str(message): [self._selection(message, span) for span in spans]})}

        return self._change("sources", [todo], values)

    def add(self, title: str, *, kind: Kind = "commitment", due: str = "") -> Changes:
        """A to-do that no mail is behind. It is accepted, and its id is in `Changes.added`."""
        return self._add({"title": read_title(title), "kind": kind, "due": due_text(self.read_deadline(due))})

    def add_from(
        self, message: int, span: Span, *, title: str | None = None, kind: Kind | None = None, due: str = ""
    ) -> Changes:
        """A to-do from selected text. By default the text is its title, and who wrote it settles the kind."""
        span = self._selection(message, span)
        mail = self._app.mailbox.get(message).message
        return self._add(
            {
                "title": read_title(title_from(span.of(mail.text)) if title is None else title),
                "kind": kind or ("commitment" if mail.sender.address in self._app.intake.addresses() else "request"),
                "due": due_text(self.read_deadline(due)),
                "picked_from": message,
                "sources": json.dumps({message: [span]}),
            }
        )

    def mute(self, senders: Collection[str]) -> Changes:
        """Hide the suggestions from these addresses, present and future. Accepted to-dos stay."""
        return self._mute("mute", senders)

    def unmute(self, senders: Collection[str]) -> Changes:
        return self._mute("unmute", senders)

    def muted(self) -> list[str]:
        with self._app.store.read() as db:
            return addresses.muted(db)

    def undo(self) -> Changes:
        """Take back the latest step that is not undone yet. The label is that step's, and empty if there is none."""
        with self._app.store.write() as db:
            operation = corrections.latest(db)
            if operation is None:
                return Changes()
            changes = Changes(_label(operation.verb, operation.corrections))
            for correction in operation.corrections:
                changes |= self._revert(db, operation.verb, correction)
            corrections.mark_undone(db, operation.id)
        return self._app.changes.announce(changes)

    def undoable(self) -> str | None:
        """The label of the step that `undo` would take back."""
        with self._app.store.read() as db:
            operation = corrections.latest(db)
        return _label(operation.verb, operation.corrections) if operation else None

    def read_deadline(self, words: str) -> Due | None:
        """Words such as "next fri" or an ISO date, counted from now. Empty or "none" means no deadline."""
        return read_deadline(words, self._app.now(), self._app.settings.reads_day_first)

    def _settle(self, verb: str, todos: Collection[int], state: State, reason: Reason | None = None) -> Changes:
        def values(db: Connection, todo: Todo) -> Fields:
            # What the user saw is what they judged, so mail that arrives later does not reword it.
            settled = {"state": state, "reason": reason, "title": todo.title, "kind": todo.kind, "snoozed_until": None}
            if state == "accepted":
                return settled | {"closed": None, "answered_news": suggestions.current_news(db, todo.id)}
            return settled if todo.state == state else settled | {"closed": self._now()}

        return self._change(verb, todos, values)

    def _change(self, verb: str, todos: Collection[int], values: Callable[[Connection, Todo], Fields]) -> Changes:
        made = []
        with self._app.store.write() as db:
            for todo in map(self._app.todos.get, dict.fromkeys(todos)):
                before = rows.fields(db, todo.id)
                if after := {name: value for name, value in values(db, todo).items() if value != before[name]}:
                    rows.update(db, todo.id, after, self._now())
                    made.append(Correction(todo.id, {name: before[name] for name in after}, after))
            changes = self._record(db, verb, made)
        return self._app.changes.announce(changes)

    def _add(self, values: Fields) -> Changes:
        with self._app.store.write() as db:
            todo = rows.create(db, self._now())
            rows.update(db, todo, {**values, "state": "accepted"}, self._now())
            changes = self._suggest(db, values) | self._record(db, "add", [Correction(todo, {}, values)])
        return self._app.changes.announce(changes | Changes(added=frozenset({todo})))

    def _mute(self, verb: str, senders: Collection[str]) -> Changes:
        mute = verb == "mute"
        with self._app.store.write() as db:
            wanted = {sender.lower() for sender in senders}
            muted = set(addresses.muted(db))
            changing = sorted(wanted - muted if mute else wanted & muted)
            touched = frozenset(todo for sender in changing for todo in addresses.set_muted(db, sender, mute))
            made = [Correction(None, {"sender": sender, "muted": not mute}, {"muted": mute}) for sender in changing]
            changes = self._record(db, verb, made) | Changes(todos=touched)
        return self._app.changes.announce(changes)

    def _record(self, db: Connection, verb: str, made: list[Correction]) -> Changes:
        if not made:
            return Changes()
        corrections.record(db, verb, made, self._now())
        return Changes(_label(verb, made), frozenset(correction.todo for correction in made if correction.todo))

    def _revert(self, db: Connection, verb: str, correction: Correction) -> Changes:
        todo, before, after = correction
        if "sender" in before:
            return Changes(todos=frozenset(addresses.set_muted(db, before["sender"], before["muted"])))
        if todo is None:  # It has since turned out to be the same as another.
            return Changes()
        if verb == "add":
            rows.delete(db, [todo])
            return self._suggest(db, after) | Changes(todos=frozenset({todo}))
        rows.update(db, todo, before, self._now())
        return Changes(todos=frozenset({todo}))

    def _suggest(self, db: Connection, added: Fields) -> Changes:
        """A to-do that was picked from a message takes part in its thread."""
        picked_from = added.get("picked_from")
        return suggest(db, messages.threads_of(db, [picked_from]) if picked_from else (), self._now())

    def _selection(self, message: int, span: Span) -> Span:
        text = self._app.mailbox.get(message).message.text
        selected = span.of(text)
        if not 0 <= span.start < span.end <= len(text) or selected.isspace():
            raise UserError("Select some of the message's own text.")
        return Span(span.end - len(selected.lstrip()), span.start + len(selected.rstrip()))

    def _now(self) -> float:
        return self._app.now().timestamp()


def _label(verb: str, made: Sequence[Correction]) -> str:
    noun = "sender" if verb in ("mute", "unmute") else "to-do"
    return _LABELS[verb].format(f"a {noun}" if len(made) == 1 else f"{len(made)} {noun}s")
