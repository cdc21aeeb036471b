"""What a task means for the owner of the mailbox that it was found in."""

from collections.abc import Collection
from typing import Literal

from lhs_runtime.text.people import calling_names, name_keys
from lhs_runtime.types import Message, Task

Kind = Literal["commitment", "request", "waiting"]

_MOST_PEOPLE = 5
_GROUPS = frozenset({"all", "team", "everyone", "staff", "folks", "colleagues", "members", "parents", "list", "the"})


def kind_for(task: Task, message: Message, mine: Collection[str]) -> Kind | None:
    """`mine` holds the owner's addresses in lower case. None means that the task is someone else's."""
    asked = task.doer == "recipient"
    if message.sender.address in mine:
        to_myself = bool(task.assignees) and all(address in mine for address in task.assignees)
        return "waiting" if asked and not to_myself else "commitment"
    if not asked:
        return "waiting"
    if any(address in mine for address in task.assignees):
        return "request"
    if any(person.address in mine for person in (*message.to, *message.cc)):
        return None
    # It came through a list, an unknown alias or Bcc. What is asked of everyone in To is asked of the owner.
    everyone = {person.address for person in message.to} <= set(task.assignees)
    return "request" if everyone and not _names_someone_else(task, message, mine) else None


def _names_someone_else(task: Task, message: Message, mine: Collection[str]) -> bool:
    """Whether the greeting or the request itself calls a recipient by a name that is not in the owner's addresses."""
    own = {key for address in mine for key in name_keys(address.partition("@")[0])}
    names = [calling_names(person) for person in message.to[:_MOST_PEOPLE]]
    openings = [message.text, *(span.of(message.text) for span in task.sources[:1])]
    called = {key for text in openings for word in text.split(maxsplit=3)[:3] for key in name_keys(word)} - _GROUPS
    return any(called & known for known in names) and not any(own & known for known in names)
