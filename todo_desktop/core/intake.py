"""Mail on its way into the store."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.core.changes import Changes
from todo_desktop.mail.types import Mail

if TYPE_CHECKING:
    from todo_desktop.core.app import App


@dataclass(frozen=True, slots=True)
class Imported:
    messages: tuple[int, ...]
    """The id of each message that could be read, whether it was new or not."""
    new: int
    changes: Changes
    errors: tuple[tuple[str, str], ...]
    """The name of each message or file that could not be read, and the cause."""


class Intake:
    def __init__(self, app: "App") -> None:
        self._app = app

    def add(
        self, mails: Sequence[Mail], *, account: int | None = None, also: Callable[[], None] | None = None
    ) -> Changes:
        """Have the model read those of `mails` that are new, then store them and their to-dos in one transaction.

        `also` runs inside that transaction, even with no mail, so that a sync cursor commits with its messages.
        Raises `UserError`, with nothing stored, if the model cannot run or the store cannot be written.
        """
        raise NotImplementedError

    def set_addresses(self, account: int, addresses: Collection[str]) -> Changes:
        """Say which addresses, aliases included, are the user's in this account. Stored mail is judged again."""
        raise NotImplementedError

    def addresses(self) -> set[str]:
        """All of the user's own addresses."""
        raise NotImplementedError

    def import_paths(
        self, paths: Iterable[Path], me: Collection[str] = (), progress: Callable[[int], None] | None = None
    ) -> Imported:
        """Take in .eml files, folders, mbox or Maildir. `me` adds to the user's own addresses, of which there must be one.

        `progress` gets the number of messages so far.
        """
        raise NotImplementedError

    def remove_account(self, account: int) -> Changes:
        """Delete the account's row, the mail that only it holds, and the to-dos and corrections of that mail."""
        raise NotImplementedError
