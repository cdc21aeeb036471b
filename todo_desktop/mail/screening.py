"""Mail that is not for the model.

Only what a message says of itself counts. Bills and review requests come from machines, with the same list and bulk
headers as newsletters, so those headers decide nothing here.
"""

import re

from fast_mail_parser import PyLazyMimePart as Part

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


def reason_to_skip(root: Part, text: str) -> str | None:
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
    return "encrypted" if re.search(r"^-----BEGIN PGP MESSAGE-----$", text, re.MULTILINE) else None
