"""Messages that someone forwards to themselves, as a reminder."""

import re
from dataclasses import replace
from datetime import date, datetime

from lhs_runtime.text.dates import resolve
from lhs_runtime.types import Message, Person
from todo_desktop.mail.headers import parse_date

_PERSON = re.compile(
    r"(?P<name>[^<\[(;@]*?)[\s<\[(,;]*(?:mailto:|smtp:)?(?P<address>[\w.+-]+@[\w.-]+\w)", re.IGNORECASE
)


def is_bare_reminder(message: Message) -> bool:
    """Whether it went, with no note, to its sender: at the same address, or under the same name at another."""
    sender, recipients = message.sender, message.to + message.cc
    to_self = all(p.address == sender.address or (p.name and p.name == sender.name) for p in recipients)
    no_note = message.text.strip("-, ").lower() in ("", sender.name.lower(), *sender.name.lower().split())
    return bool(recipients and to_self and message.previous and no_note)


def as_received(forward: Message, fields: dict[str, str], before: str) -> Message:
    """The forwarded message itself, so that its "I", "you" and "tomorrow" keep their meaning.

    `fields` are its headers as the forward shows them, and `before` is the text that it answered.
    """
    author = next(iter(_people(fields.get("from", ""))), Person(fields.get("from", ""), ""))
    own = author.address == forward.sender.address or (author.name and author.name == forward.sender.name)
    return replace(
        forward,
        sender=forward.sender if own else author,
        to=(own and _people(fields.get("to", ""))) or forward.to,
        subject=fields.get("subject", forward.subject),
        date=_written(fields.get("sent") or fields.get("date", ""), forward.date),
        text=forward.previous,
        previous=before,
    )


def _people(field: str) -> tuple[Person, ...]:
    people: dict[str, str] = {}
    for match in _PERSON.finditer(field[:500]):
        people.setdefault(match["address"].lower(), match["name"].strip(" \"'>,*]"))
    return tuple(Person(name, address) for address, name in people.items())


def _written(stamp: str, forwarded: datetime | None) -> datetime | None:
    if re.search(r":\d\d [+-]\d{4}", stamp) and (exact := parse_date(stamp)):
        return exact
    if not forwarded or not re.search(r"\d{4}", stamp):
        return forwarded
    moment = resolve(stamp, forwarded)
    if isinstance(moment, datetime):
        return moment
    return datetime.combine(moment, forwarded.timetz()) if isinstance(moment, date) else forwarded
