"""Calendar invitations, and the answers to them."""

import re
from typing import NamedTuple

from fast_mail_parser import PyLazyMimePart as Part

from todo_desktop.mail.characters import visible
from todo_desktop.mail.html import html_to_text
from todo_desktop.mail.limits import MAX_CALENDAR_BYTES
from todo_desktop.mail.mime import decoded, own_parts


class Invitation(NamedTuple):
    text: str
    skipped: str | None = None


def read_invitation(root: Part, body: str) -> Invitation:
    """What a person wrote in a message that may be from a calendar. For any other message that is `body`."""
    parts = (p for p in own_parts(root) if p.content_type == "text/calendar" and p.disposition != "attachment")
    part = next(parts, None)
    if part is None or (part.encoded_size or 0) > MAX_CALENDAR_BYTES:
        return Invitation(body)
    from icalendar import Calendar  # Slow to import, and seldom needed.

    try:
        calendar = Calendar.from_ical(decoded(part).encode())
        event = calendar.walk("VEVENT")[0]
    except (ValueError, IndexError):
        return Invitation(body)
    method = str(calendar.get("METHOD", "")).upper()
    if method == "CANCEL":
        return Invitation(body, "a cancelled meeting")
    if method in ("REPLY", "COUNTER"):  # The body repeats the organiser's words.
        attendee = getattr(event.get("ATTENDEE"), "params", {})
        note = visible(str(event.get("COMMENT") or attendee.get("X-RESPONSE-COMMENT", ""))).strip()
        return Invitation(note) if note else Invitation(body, "an answer to an invitation")
    if body.strip():
        return Invitation(body)
    description = str(event.get("DESCRIPTION", ""))
    return Invitation(visible(html_to_text(description) if re.search(r"</\w+>|<br", description) else description))
