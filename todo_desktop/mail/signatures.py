"""Signatures, legal footers and other words that the sender did not write for this message.

Losing new text is worse than keeping a signature, so whatever reads like a request or a promise stays.
"""

import re
from collections.abc import Iterator

from todo_desktop.mail.introductions import RULE

_SENT_FROM = (
    r"sent (?:from|via|with|using)|get(?= outlook for)|envoyé (?:de|depuis|à partir)|enviado d(?:esde|[eo])|inviato da"
    r"|verzonden (?:vanaf|met)|verstuurd vanaf|sendt fra|skickat från|wysłane z|lähetetty|odesláno z"
    r"|отправлено (?:с|из)|gesendet (?:von|mit)|(?:diese nachricht wurde )?von meinem(?=.* gesendet)"
)
_DEVICE = (
    r"i(?:phone|pad|pod|os)|android|blackberry|galaxy|samsung|huawei|pixel|(?:smart|cell ?)?phone|mobil\w*|móvil|cell"
    r"|tablet|outlook|(?:g|air|blue|fast)mail|yahoo|aol|proton|thunderbird|superhuman|spark|windows|device|handheld"
)
_BRAND_WORD = rf"(?-i:[A-Z\d][\w&]*+)|{_DEVICE}|for|on|an|app|secure|email|wireless|mit|gesendet|pour|para|per"
_STOCK_LINE = re.compile(
    rf"[\W_]*+(?:(?:{_SENT_FROM})(?: \S+){{0,4}}? (?:{_DEVICE})(?:,?[ -](?:{_BRAND_WORD})){{0,6}}"
    r"(?:[\s.,-]+(?:please )?(?:excuse|forgive|pardon) [\w ]+)?(?: ?<\S+>| ?\(\S+\))?"
    r"|(?:please )?(?:consider|think (?:of|about)) the environment before printing[\w ]*"
    r"|begin pgp signed message|hash: sha\d+|\[?external(?: e-?mail| sender)?\]|\[(?:cid|image):[^\]]*\]"
    r"|you don.t often get email from \S+ learn why this is important\S*)[\W_]*",
    re.IGNORECASE,
)
_MAIL = r"(?:e-? ?mail|message|communication|transmission|correspondence|electronic)"
_FOOTER_START = re.compile(
    r"(?:^|(?<=[.!?] )|(?<=[.!?]  ))[^\w\n]{0,80}+"
    r"(?:(?:\w+ )?(?:notice|disclaimer|warning|caution|important|attention)\b"
    rf"|(?:this|the|any) (?:\w+ )?(?:{_MAIL}|information|contents?|views|opinions)"
    r"|if you (?:are not|have received|receive)"
    r"|privileged|confidential|diese (?:e-?mail|nachricht)|ce (?:message|courriel|mail)|este (?:mensaje|correo|e-?mail)"
    r"|esta mensagem|quest[ao] (?:messaggio|e-?mail|comunicazione)|dit (?:bericht|e-?mail)|de informatie)",
    re.IGNORECASE | re.MULTILINE,
)
_FOOTER_SIGNS = [
    re.compile(sign.replace(" ", r"\s+"))
    for sign in (
        r"confiden[tcz]|vertraulich|vertrouwelijk|riservat",
        r"privileged|proprietary|protected by|geschützt",
        r"intended (?:recipient|only|solely|for the|addressee)|addressee|(?:sole|exclusive) use|meant for you"
        r"|adressat|empfänger|destinata|geadresseerde",
        r"in error|by mistake|irrtümlich|par erreur|por error|per errore|por engano|abusievelijk",
        r"(?:notify|contact|inform|advise|tell) (?:the sender|us immediately)|absender|expéditeur|remitente|mittente"
        r"|remetente|afzender",
        r"(?:delete|destroy) (?:it|this|the (?:original|message|e-?mail|material)|all|every|any)|vernichten|löschen"
        r"|détrui|supprim|elimin|cancell[ai]|distrugg|verwijder",
        r"prohibited|unlawful|unauthori[sz]ed|disclosure|dissemination|nicht gestattet|interdit|prohibid|vietat",
        r"virus|liability|those of the (?:author|sender)",
        r"(?:originated|came|sent) from outside|external (?:sender|e-?mail|source)",
        r"(?:click|open)(?:ing)? (?:on )?(?:any )?(?:links|attachments)",
        r"recogni[sz]e the sender|content is safe",
    )
]
_SERVICE_BLOCK = re.compile(
    r"-----BEGIN PGP SIGNATURE-----.*?(?:-----END PGP SIGNATURE-----|\Z)"
    r"|^-::~[:~]++-$.*?(?:^-::~[:~]++-$|\Z)"  # Google Calendar's joining instructions.
    r"|^_{20,}+\s{1,9}+Microsoft Teams\b.*?(?:^_{40,}+|\Z)"
    r"|^[-_]{20,}+\n(?:[^\n]{1,80} mailing list\b|To unsubscribe\b)[^\n]*+(?:\n[^\n]++){0,4}",
    re.DOTALL | re.MULTILINE,
)
_SIGN_OFF = re.compile(
    r"\W*(?:(?:(?:with )?(?:best|kind|warm|warmest|many) )?(?:regards|wishes|thanks)|best|cheers|thank you|all the best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:mit )?\w+ grü(?:ß|ss)en?|cordialement|saludos|cordiali saluti"
    r"|met vriendelijke groet(?:en)?)\W*",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\d{3}[ .)-]{0,2}\d{3,4}\b|\w@\w|www\.|https?://")
_PERSONAL = re.compile(
    r"\?(?:\s|$)|^\W*(?:p\.? ?s|btw|also)\b|\b(?:please|pls|kindly|(?:i|we)(?:['’]ll| will| need)|let me|remember"
    r"|don['’]t forget|(?:can|could|would|will) you|due|deadline|today|tomorrow|tonight|asap|by \w+day)\b",
    re.IGNORECASE,
)
_PROSE = re.compile(r"^[-*•] |:$|[$£€]|\b(?:I|me|my|we|you|your|by|before)\b|(?: [a-z]++,?){4}")
_LONGEST_SIGNATURE = 16

Cut = tuple[int, int]


def split_signature(text: str, sender_name: str = "") -> tuple[str, str]:
    """The sender's own words, and what was cut from them."""
    removed = []
    for find in (_service_blocks, _footers, _stock_lines, lambda rest: _signature(rest, sender_name)):
        kept, at = [], 0
        for start, end in find(text):
            kept.append(text[at:start])
            removed.append(text[start:end].strip())
            at = end
        text = "".join([*kept, text[at:]])
    lines = [line.rstrip() for line in text.split("\n")]
    while lines and (not lines[-1] or RULE.fullmatch(lines[-1])):
        lines.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip(), "\n\n".join(reversed(removed))


def _service_blocks(text: str) -> Iterator[Cut]:
    return (block.span() for block in _SERVICE_BLOCK.finditer(text))


def _footers(text: str) -> Iterator[Cut]:
    """From the first legal sentence of a paragraph to its end, if it has three signs of being a notice."""
    for paragraph in re.finditer(r"(?:^[ \t]*+\S.*+\n?)++", text, re.MULTILINE):
        if _signs(paragraph[0]) < 3:
            continue
        for opening in _FOOTER_START.finditer(text, *paragraph.span()):
            sentence = re.split(r"[.!?]\s+[A-Z]", text[opening.start() : opening.start() + 300], maxsplit=1)[0]
            if _signs(sentence):
                end = _footer_end(text, opening.start(), paragraph.end())
                if _signs(text[opening.start() : end]) >= 3:
                    yield opening.start(), end
                break


def _footer_end(text: str, start: int, end: int) -> int:
    """A gateway's banner may have the message right under it, so a notice ends with its last legal sentence."""
    for piece in reversed(list(re.finditer(r"(?:[^.!?]++|[.!?](?![ \t]*+\n))*+[.!?]?", text[start:end]))):
        if _signs(piece[0]):
            return start + piece.end()
    return end


def _signs(text: str) -> int:
    lowered = text.lower()
    return sum(bool(sign.search(lowered)) for sign in _FOOTER_SIGNS) if len(text) > 15 else 0


def _stock_lines(text: str) -> Iterator[Cut]:
    for line in re.finditer(r"^.{1,160}$\n?", text, re.MULTILINE):
        if _STOCK_LINE.fullmatch(line[0]):
            yield line.span()


def _signature(text: str, sender_name: str) -> Iterator[Cut]:
    """The last lines, under a "-- " or as contact details under the sign-off. A postscript stays."""
    lines = list(re.finditer(r"^[ \t]*+\S.*", text, re.MULTILINE))
    end = len(text)
    for number in range(len(lines) - 1, max(0, len(lines) - 5), -1):
        if re.match(r"\W*p\.? ?s\b", lines[number][0], re.IGNORECASE):
            lines, end = lines[:number], lines[number].start()
    names = {name.lower() for name in (sender_name, *sender_name.replace(",", " ").split()) if name}
    start, has_contact, has_name, has_prose = None, False, False, False
    for number in range(len(lines) - 1, max(-1, len(lines) - _LONGEST_SIGNATURE), -1):
        line, above = lines[number], lines[number - 1][0].strip() if number else ""
        words = line[0].strip()
        if _PERSONAL.search(words):
            break
        if line[0] == "-- " or (words == "--" and not has_prose and (has_contact or has_name)):
            start = line.start()
        elif has_contact and not has_prose and _signs_off(words, above, names):
            start = line.end()
        has_contact = has_contact or bool(_CONTACT.search(words))
        has_name = has_name or words.istitle() or words.lower() in names
        has_prose = has_prose or bool(_PROSE.search(words))
    if start is not None and start < end:
        yield start, end


def _signs_off(line: str, above: str, names: set[str]) -> bool:
    """Whether `line` is the name under a message."""
    if len(above) < 40 and _SIGN_OFF.fullmatch(above):
        return line.istitle() and len(line.split()) < 5
    return line.strip("-~/, ").lower() in names and above.endswith((".", "!", "?", ","))
