"""Reading the stored mail."""

from typing import TYPE_CHECKING

from lhs_runtime.types import Span
from todo_desktop.errors import UserError
from todo_desktop.store import messages
from todo_desktop.store.types import StoredMessage

if TYPE_CHECKING:
    from todo_desktop.core.app import App


class Mailbox:
    def __init__(self, app: "App") -> None:
        self._app = app

    def get(self, message: int) -> StoredMessage:
        with self._app.store.read() as db:
            found = messages.one(db, message)
        if found is None:
            raise UserError("That message is no longer stored.")
        return found

    def thread(self, message: int) -> list[StoredMessage]:
        """The conversation that `message` is part of, oldest first."""
        with self._app.store.read() as db:
            return messages.conversation(db, message)

    def passed_over(self, *, skipped: bool, limit: int = 200, offset: int = 0) -> list[StoredMessage]:
        """Mail that gave no to-do, newest first: what the model did not read, or else what it found nothing in."""
        with self._app.store.read() as db:
            return messages.passed_over(db, skipped, limit, offset)

    def count(self) -> int:
        with self._app.store.read() as db:
            return messages.count(db)

    def sentences(self, message: int) -> list[Span]:
        """The sentences of its text, for the user to choose from."""
        from lhs_runtime.text.sentences import split_sentences

        return split_sentences(self.get(message).message.text)
