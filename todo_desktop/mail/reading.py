"""From a message's bytes to what the model reads."""

import hashlib
from datetime import datetime
from email.utils import parsedate_to_datetime

import fast_mail_parser as fmp

from lhs_runtime.types import Message, Person
from todo_desktop.mail.types import Mail, UnreadableMail


def read_mail(raw: bytes, *, received: datetime | None = None) -> Mail:
    import re

    try:
        mail = fmp.parse_email(raw, mode="lazy")
    except fmp.ParseError as error:
        raise UnreadableMail("Its MIME structure is broken.") from error
    if not mail.from_:
        raise UnreadableMail("It is not a mail message.")
    headers = {name.lower(): values[0] for name, values in mail.headers.items()}
    body = "\n".join(mail.text_plain).replace("\r\n", "\n")
    text, *rest = re.split(r"(?m)^(?=On .* wrote:$|>|\s*-+ ?Original Message)", body, maxsplit=1)
    people = [
        tuple(Person(a.display_name or "", a.address.lower()) for a in f) for f in ([mail.from_], mail.to, mail.cc)
    ]
    date = parsedate_to_datetime(mail.date) if mail.date_parsed else received
    return Mail(
        message=Message(
            sender=people[0][0], to=people[1], cc=people[2], subject=mail.subject, date=date, text=text.strip()
        ),
        fingerprint=hashlib.sha256(f"{headers.get('message-id')} {mail.date} {text.split()}".encode()).hexdigest(),
        message_id=headers.get("message-id", "").strip("<> ") or None,
        references=tuple(re.findall(r"<([^<>]+)>", headers.get("references") or headers.get("in-reply-to", ""))),
        quoted="".join(rest),
    )
