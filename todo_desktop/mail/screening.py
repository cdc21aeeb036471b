"""Mail that is not for the model."""

import re

from fast_mail_parser import PyLazyMimePart as Part

from todo_desktop.mail.headers import references
from todo_desktop.mail.mime import header, own_parts, parameter

_AUTOMATIC_SUBJECT = (
    r"(?:automatic reply|auto[ -]?(?:reply|response)|out of (?:the )?office (?:auto ?)?reply|automatische antwort"
    r"|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|resposta automática"
    r"|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus|odpowiedź automatyczna"
    r"|automatická odpověď) ?(?::|re:|$)"
)
_MARKS = [
    (reason, name, re.compile(pattern, re.IGNORECASE))
    for reason, name, pattern in (
        ("junk", "x-spam-flag", "yes|true"),
        ("junk", "x-spam-status", "yes"),
        ("junk", "x-spam", "yes|true"),
        ("junk", "x-ms-exchange-organization-scl", "[5-9]"),
        ("junk", "x-gmail-labels", r"(?:.*,)?spam(?:,|$)"),
        ("junk", "x-mozilla-keys", r"(?:.* )?\$?junk\b"),
        ("junk", "subject", r"\*{3,5} ?spam ?\*{3}|\[spam\]"),
        ("a draft", "x-mozilla-draft-info", "."),
        ("a draft", "x-unsent", "1"),
        ("a bounce", "x-failed-recipients", "."),
        ("a bounce", "from", r"(?:.*[<\s])?mailer-daemon\b"),
        ("an automatic reply", "auto-submitted", "auto-replied"),
        ("an automatic reply", "x-autoreply", "yes|true"),
        ("an automatic reply", "x-autorespond", "."),
        ("an automatic reply", "precedence", "auto[_-]reply"),
        ("an automatic reply", "subject", _AUTOMATIC_SUBJECT),
    )
]

_SHORTEST_NEWSLETTER = 3000
_WAY_OUT = re.compile(
    r"\bunsubscribe\b|\bopt[ -]out\b|\byou are (?:currently )?subscribed\b|\bbe removed from\b"
    r"|\b(?:manage|update|change) (?:your |my )?(?:e-?mail )?(?:preferences|subscriptions?)\b",
    re.IGNORECASE,
)
_DUTY_UP_FRONT = re.compile(
    r"\b(?:bill(?:ing)?|payments?|statement|due|overdue|renew(?:al)?|expir\w+|approv\w+|assigned|reminder|deadline"
    r"|sign(?:ature)?(?![ -]?up)|action (?:required|needed)|(?:your|for|please|to) review|review request\w*|invoice"
    r"|(?:can|could) you)\b",
    re.IGNORECASE,
)
_DUTY_ANYWHERE = re.compile(
    r"\b(?:(?:amount|payments?|balance|total|past|fees?|dues) (?:is |are )?due|due (?:date|by|on)|your (?:invoice|bill)"
    r"|invoice (?:no|number|#?\d+)|rsvp|(?:permission|consent) (?:slip|form)s?"
    r"|please (?:pay|return|approve|sign(?! up)))\b",
    re.IGNORECASE,
)


def reason_to_skip(root: Part, subject: str, text: str) -> str | None:
    """`text` is the message's new text."""
    if root.content_type == "multipart/report":
        return "a read receipt" if parameter(root, "report-type") == "disposition-notification" else "a bounce"
    for reason, name, pattern in _MARKS:
        if pattern.match(header(root, name)):
            return reason
    if root.content_type.endswith("pkcs7-mime") and parameter(root, "smime-type") == "signed-data":
        return "wrapped in an S/MIME signature"
    sealed = ("pkcs7-mime", "multipart/encrypted", "pgp-encrypted", "rpmsg-message")
    if any(part.content_type.endswith(sealed) for part in own_parts(root)):
        return "encrypted"
    if re.search(r"^-----BEGIN PGP MESSAGE-----$", text, re.MULTILINE):
        return "encrypted"
    return "a newsletter" if _is_newsletter(root, subject, text) else None


def _is_newsletter(root: Part, subject: str, text: str) -> bool:
    """Long mail to subscribers who cannot write back, with no sign of a duty. In doubt the model decides.

    Bills and review requests have the same bulk headers, so those alone settle nothing.
    """
    if len(text) < _SHORTEST_NEWSLETTER or references(root) or "mailto:" in header(root, "list-post"):
        return False
    to_subscribers = header(root, "list-unsubscribe") or _WAY_OUT.search(text[-2000:])
    has_duty = _DUTY_UP_FRONT.search(f"{subject}\n{text[:400]}") or _DUTY_ANYWHERE.search(text)
    return bool(to_subscribers and not has_duty)
