"""Reading the list."""

from collections.abc import Collection
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from todo_desktop.errors import UserError
from todo_desktop.store import messages, views
from todo_desktop.store.types import Source, Todo, View

if TYPE_CHECKING:
    from todo_desktop.core.app import App


class Todos:
    def __init__(self, app: "App") -> None:
        self._app = app

    def view(self, view: View, *, search: str = "", limit: int = -1, offset: int = 0) -> list[Todo]:
        """Each word of `search` must begin a word of the title, or of the first message or its headers."""
        with self._app.store.read() as db:
            return views.select(db, view, self._app.now(), search, limit, offset)

    def counts(self, *, search: str = "") -> dict[View, int]:
        with self._app.store.read() as db:
            return views.counts(db, self._app.now(), search)

    def get(self, todo: int) -> Todo:
        with self._app.store.read() as db:
            found = views.one(db, todo, self._app.now())
        if found is None:
            raise UserError(f"There is no to-do {todo}.")
        return found

    def some(self, todos: Collection[int]) -> list[Todo]:
        """Those of `todos` that exist and are not hidden by muting."""
        with self._app.store.read() as db:
            return views.some(db, todos, self._app.now())

    def sources(self, todos: Collection[int]) -> dict[int, list[Source]]:
        """What to highlight for each of `todos`: the oldest message first, and in each message the trigger first."""
        with self._app.store.read() as db:
            return views.sources(db, todos)

    def follow_up(self, todo: int) -> str:
        """A `mailto:` URL that opens a reminder as a draft. Offer it when `Todo.long_awaited` says so."""
        from lhs_runtime.text.people import given_name
        from todo_desktop.core.threads import bare_subject

        with self._app.store.read() as db:
            item = self.get(todo)
            origin = messages.one(db, item.message) if item.message else None
            sources = self.sources([todo])[todo]
        if origin is None or item.person is None:
            raise UserError("This to-do has no other person to write to.")
        about = " ".join(sources[0].text.split()) if sources else item.title
        headers = {
            "subject": f"Re: {bare_subject(item.subject)[:200]}",
            "body": f"Hi {given_name(item.person)},\r\n\r\nIs there any news on this?\r\n\r\n> {about}\r\n\r\nThanks",
        }
        if origin.message_id:
            headers["in-reply-to"] = f"<{''.join(origin.message_id.split())}>"
        return f"mailto:{quote(item.person.address, safe='@')}?{urlencode(headers, quote_via=quote)}"
