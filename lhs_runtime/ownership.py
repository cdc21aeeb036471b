"""What a task means for the owner of the mailbox that it was found in."""

from collections.abc import Collection
from typing import Literal

from lhs_runtime.types import Message, Task

Kind = Literal["commitment", "request", "waiting"]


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
    # Mail that came through a list, an unknown alias or Bcc: the owner is among "everyone in To".
    unlisted = not any(person.address in mine for person in (*message.to, *message.cc))
    return "request" if unlisted and {person.address for person in message.to} <= set(task.assignees) else None
