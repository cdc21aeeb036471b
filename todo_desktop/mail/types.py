"""A message once it has been read."""

from dataclasses import dataclass

from lhs_runtime.types import Message
from todo_desktop.errors import UserError


class UnreadableMail(UserError):
    """A message, or a file of messages, that cannot be read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    message: Message
    """What the model reads. `message.text` is also the text that is shown and highlighted."""
    fingerprint: str
    """The same for every copy of this message, from a file or from IMAP, with or without its attachments."""
    message_id: str | None
    """Without angle brackets. May be missing, or shared with a different message."""
    references: tuple[str, ...] = ()
    """The ids of its ancestors, oldest first, so that the parent is last."""
    quoted: str = ""
    """What was cut from the text: signature, footer, and quoted or forwarded messages."""
    skipped: str | None = None
    """Why it is not for the model: encrypted, an automatic reply, a bounce, junk and the like."""
