"""From a message's bytes to what the model reads."""

from collections.abc import Iterator
from datetime import UTC, datetime

from fast_mail_parser import DecodeError, MimeStructureError, ParseError
from fast_mail_parser import PyLazyMimePart as Part

from lhs_runtime.types import Message, Person
from todo_desktop.mail import headers
from todo_desktop.mail.bodies import BodyReader
from todo_desktop.mail.characters import one_line
from todo_desktop.mail.forwards import as_received, is_bare_reminder
from todo_desktop.mail.invitations import read_invitation
from todo_desktop.mail.limits import MAX_NESTING, MAX_TEXT_CHARS, refuse_past
from todo_desktop.mail.mime import header, own_parts, parse
from todo_desktop.mail.quotes import Layers, split_quotes
from todo_desktop.mail.screening import reason_to_skip
from todo_desktop.mail.signatures import split_signature
from todo_desktop.mail.types import Mail, UnreadableMail

_DEEPEST_LAYER = 5


def read_mail(raw: bytes, *, received: datetime | None = None) -> Mail:
    """`received` stands in for the date of a message whose headers give none."""
    try:
        return _read(raw, received and received.replace(tzinfo=received.tzinfo or UTC))
    except MimeStructureError as error:
        raise UnreadableMail(f"Its MIME parts are broken, or nested past the limit of {MAX_NESTING}.") from error
    except DecodeError as error:
        raise UnreadableMail("Its text is damaged: the transfer encoding cannot be decoded.") from error
    except ParseError as error:
        raise UnreadableMail("Its headers are damaged.") from error


def _read(raw: bytes, received: datetime | None) -> Mail:
    root, envelope = parse(raw)
    senders = headers.people([envelope.from_], header(root, "from") or header(root, "sender"))
    sender = senders[0] if senders else Person(one_line(header(root, "from")), "")

    reader = BodyReader()
    body, skipped = read_invitation(root, reader.text_of(root))
    layers = split_quotes(body, is_reply=headers.is_reply(root))
    refuse_past(MAX_TEXT_CHARS, len(layers.new), "characters of new text")
    text, signature = split_signature(layers.new, sender.name)
    subject = headers.subject(root)
    skipped = reason_to_skip(root, subject, text) or skipped
    history = layers if layers.earlier or skipped else _attached(root, reader) or layers
    earlier = _earlier_messages(history)
    previous, fields = next(earlier, ("", {}))
    message = Message(
        sender=sender,
        to=headers.people(envelope.to, header(root, "to")),
        cc=headers.people(envelope.cc, header(root, "cc")),
        subject=subject,
        date=headers.written(root) or received,
        text=text,
        previous=previous,
    )
    return Mail(
        message=as_received(message, fields, next(earlier, ("", {}))[0]) if is_bare_reminder(message) else message,
        fingerprint=headers.fingerprint(root, message),
        message_id=headers.message_id(root),
        references=headers.references(root),
        quoted="\n\n".join(filter(None, (signature, history.quoted))),
        skipped=skipped,
    )


def _attached(root: Part, reader: BodyReader) -> Layers | None:
    """A message forwarded as an attachment, as if it had been quoted."""
    inner = next((part.children[0] for part in own_parts(root) if part.is_message and part.children), None)
    if inner is None:
        return None
    try:
        body = reader.text_of(inner)
    except (UnreadableMail, DecodeError):  # A bad attachment must not cost the note that came with it.
        return None
    fields = {name: value for name in ("from", "to", "date", "subject") if (value := one_line(header(inner, name)))}
    shown = "".join(f"{name.capitalize()}: {value}\n" for name, value in fields.items())
    return Layers("", f"{shown}\n{body}".strip(), body, fields)


def _earlier_messages(layers: Layers) -> Iterator[tuple[str, dict[str, str]]]:
    """The new text and the headers of each message in the history that has text, the latest first."""
    fields = layers.fields
    for _ in range(_DEEPEST_LAYER):
        if not layers.earlier:
            return
        layers = split_quotes(layers.earlier[:MAX_TEXT_CHARS])
        if text := split_signature(layers.new)[0]:
            yield text, fields
            fields = {}
        fields = layers.fields or fields
