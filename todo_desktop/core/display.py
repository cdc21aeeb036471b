"""A message that a mail client is showing, and its to-dos."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from lhs_runtime.types import Span
from todo_desktop.core.changes import Changes
from todo_desktop.core.typed import read_addresses, title_from
from todo_desktop.mail.characters import one_line
from todo_desktop.mail.reading import read_mail
from todo_desktop.store import addresses, messages, suggestions
from todo_desktop.store.types import Source, StoredMessage, Todo

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_LONGEST_SELECTION = 5000


class Display:
    def __init__(self, app: "App") -> None:
        self._app = app

    def take(self, raw: bytes, me: Collection[str]) -> StoredMessage:
        """Stores it, unless some copy of it is stored already. `me` is the mail client's identities."""
        intake = self._app.intake
        intake.add_addresses(read_addresses(me) - intake.addresses())
        mail = read_mail(raw)
        with self._app.store.read() as db:
            if stored := messages.find(db, mail.fingerprint):
                return stored
            people = {person.address for person in (mail.message.sender, *mail.message.to, *mail.message.cc)}
            # So that it goes when the account is removed, as it would if sync had brought it.
            holder = addresses.account_of(db, people)
        intake.add([mail], account=holder)
        with self._app.store.read() as db:
            stored = messages.find(db, mail.fingerprint)
        assert stored
        return stored

    def todos(self, message: int) -> list[tuple[Todo, list[Source]]]:
        """Those that the message speaks of, in its own order, each with its sources in it."""
        with self._app.store.read() as db:
            todos = self._app.todos.some(suggestions.resting_on(db, messages.threads_of(db, [message])))
            sources = self._app.todos.sources([todo.id for todo in todos])
        found = [(todo, [source for source in sources[todo.id] if source.message == message]) for todo in todos]
        return sorted(((todo, here) for todo, here in found if here), key=lambda pair: pair[1][0].span)

    def add(self, message: int, selected: str) -> Changes:
        """A to-do from selected words. If they are not in the message's own text, as in a quote, it has no source."""
        selected = one_line(selected[:_LONGEST_SELECTION])
        words = re.findall(r"[^\W_]+", selected)
        text = self._app.mailbox.get(message).message.text
        if words and (found := re.search(r"[\W_]*+".join(map(re.escape, words)) + r"[^\w\s]*", text)):
            return self._app.triage.add_from(message, Span(*found.span()))
        return self._app.triage.add(title_from(selected), kind="request")
