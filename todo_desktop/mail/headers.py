"""Who, when and in which thread."""

import hashlib
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from email.headerregistry import HeaderRegistry
from email.utils import parsedate_to_datetime

from fast_mail_parser import PyAddress
from fast_mail_parser import PyLazyMimePart as Part

from lhs_runtime.types import Message, Person
from todo_desktop.mail.characters import one_line
from todo_desktop.mail.mime import header

_LONGEST_SUBJECT = 1000
_ID = re.compile(r"<([^<>]+)>")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]*\w")


def people(parsed: Iterable[PyAddress | None], raw: str) -> tuple[Person, ...]:
    """The people of an address header. Of one that breaks the grammar, the bare addresses."""
    found = [Person(one_line(p.display_name or "").strip("'"), one_line(p.address).lower()) for p in parsed if p]
    return tuple(found or (Person("", address.lower()) for address in _ADDRESS.findall(raw)))


def subject(root: Part) -> str:
    value = header(root, "subject")[:_LONGEST_SUBJECT]
    # The parser leaves an encoded word as it is where it touches other text.
    return one_line(str(HeaderRegistry()("subject", value)) if "=?" in value else value)


def is_reply(root: Part) -> bool:
    """Or a forward."""
    return bool(references(root) or re.match(r"\w{1,4} ?:", header(root, "subject")))


def parse_date(stamp: str) -> datetime | None:
    """With the stamp's own zone, or UTC where it has none."""
    try:
        moment = parsedate_to_datetime(stamp)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1970 < moment.year < 2200 else None


def written(root: Part) -> datetime | None:
    return parse_date(header(root, "date")) or parse_date(header(root, "received").rpartition(";")[2])


def message_id(root: Part) -> str | None:
    value = header(root, "message-id")
    return next(iter(_ids(value)), one_line(value).strip("<> ") or None)


def references(root: Part) -> tuple[str, ...]:
    ancestors, parent = _ids(header(root, "references")), _ids(header(root, "in-reply-to"))[:1]
    return tuple(dict.fromkeys([*(ancestor for ancestor in ancestors if ancestor not in parent), *parent]))


def _ids(value: str) -> list[str]:
    return [found for raw in _ID.findall(value) if (found := one_line(raw).replace(" ", ""))]


def fingerprint(root: Part, message: Message) -> str:
    """Made of what survives the trip. A list may tag the subject, add a footer and rewrite the sender.

    An id is not enough, as some programs give the same one to all their messages. Stores keep this value, so a change
    in how it is made would show them every message as new.
    """
    identifier, date = message_id(root), parse_date(header(root, "date"))
    topic = re.sub(r"\[[^\[\]]*\]|\b(?:re|fwd?):", "", message.subject.lower())
    if identifier:
        opening = re.split(r"\n(?:--|__|==)", message.text[:2000], maxsplit=1)[0]
        marks = [identifier, _letters(topic), _letters(opening)[:100]]
    else:
        marks = [message.sender.address, *(p.address for p in message.to), message.subject, _letters(message.text)]
    return hashlib.sha256("\n".join([*marks, str(date and int(date.timestamp()))]).encode()).hexdigest()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
