"""Stored to-dos as entries for other programs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from todo_desktop.calendars.types import Entry
from todo_desktop.mail.characters import one_line
from todo_desktop.store import calendars
from todo_desktop.store.types import Todo, message_link

if TYPE_CHECKING:
    from todo_desktop.core.app import App


def entries_of(app: "App", todos: Sequence[Todo]) -> list[Entry]:
    """Call it in the transaction that read `todos`."""
    ids = [todo.id for todo in todos]
    with app.store.read() as db:
        origins, sources = calendars.origins(db, ids), app.todos.sources(ids)
    return [
        Entry(
            id=todo.id,
            uid=todo.uid,
            sequence=todo.revision,
            status="open" if todo.is_open else "done" if todo.state == "done" else "cancelled",
            kind=todo.kind,
            title=one_line(todo.title),
            due=todo.due,
            person=one_line(todo.person.name or todo.person.address) if todo.person else "",
            subject=one_line(todo.subject),
            sentence=one_line(next((source.text for source in sources[todo.id] if source.role == "trigger"), "")),
            link=message_link(origins[todo.id].message_id) or "",
            created=origins[todo.id].created,
            modified=origins[todo.id].modified,
            closed=origins[todo.id].closed,
        )
        for todo in todos
    ]


def kept_entries(app: "App") -> list[Entry]:
    """The accepted to-dos, and the done ones that a server has been sent."""
    with app.store.read() as db:
        return entries_of(app, app.todos.some([todo for todo, _ in calendars.kept(db)]))
