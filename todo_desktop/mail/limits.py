"""How much of a message is read. Each limit is far above real mail, and input past it is refused at once."""

from todo_desktop.mail.types import UnreadableMail

MAX_MESSAGE_BYTES = 100_000_000
"""With its attachments."""
MAX_HEADER_BYTES = 500_000
MAX_ENCODED_WORDS = 10_000
MAX_PARTS = 2_000
MAX_BOUNDARIES = 200_000
"""Lines that start with two dashes, and so might be parts. They are counted before any part is parsed."""
MAX_NESTING = 50
"""MIME parts within parts."""
MAX_BODY_BYTES = 5_000_000
"""All the text and HTML that is read, quotes included."""
MAX_CALENDAR_BYTES = 200_000
MAX_LINES = 50_000
MAX_TAGS = 100_000
MAX_OPEN_TAGS = 3_000
MAX_ATTRIBUTES = 200
"""Of one tag."""
MAX_TEXT_CHARS = 500_000
"""The new text."""


def past(limit: int, what: str) -> UnreadableMail:
    return UnreadableMail(f"It is past the limit of {limit:,} {what}.")


def refuse_past(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise past(limit, what)
