"""What mail clients put above an earlier message: an attribution, a separator or a block of headers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LONGEST = 400
_FIELD_NAMES = {
    "from": "from,von,de,da,van,fra,från,od,de la,expeditorul,lähettäjä,feladó,kimden,gönderen,šalje,saatja,от,от кого,"
    "отправитель,від,від кого,από,发件人",
    "sent": "sent,gesendet,envoyé,envoyé le,enviado,enviado el,enviada,enviada em,inviato,verzonden,sendt,skickat,"
    "wysłano,odesláno,odoslané,lähetetty,elküldve,trimis,gönderildi,poslano,отправлено,надіслано,发送时间",
    "date": "date,datum,fecha,data,dato,dátum,päivämäärä,päiväys,dată,tarih,дата,ημερομηνία",
    "to": "to,an,à,a,pour,para,aan,til,till,do,komu,pro,pre,adresat,vastaanottaja,címzett,către,destinatarul,kime,"
    "alıcı,prima,кому,προς,收件人",
    "subject": "subject,betreff,objet,sujet,asunto,oggetto,assunto,onderwerp,emne,ämne,temat,předmět,predmet,aihe,"
    "tárgy,subiect,subiectul,konu,naslov,тема,θέμα,主题",
    "other": "cc,bcc,kopie,kopia,kópia,kopi,copie,copie à,dw,bilgi,копия,копія,reply-to,antwort an,répondre à,"
    "importance,priority,sensitivity,attachments,sent by,when,where,organization,message-id,mime-version,content-type",
}
_ROLES = {name: role for role, names in _FIELD_NAMES.items() for name in names.split(",")}
_FIELD = re.compile(r"[\s*]{0,60}+([^\W\d][\w -]{0,24}?)[ *]{0,3}[:：][\s*]*+(.*)")

_ADDRESS = re.compile(r"[\w'+-]@[\w-]")
_TIME = re.compile(r"\b\d\d?[:.h]\d\d\b")
_DATE = re.compile(r"\b(?:19|20)\d\d(?!\d)|\b\d\d?[/.-]\d\d?[/.-]\d\d\b")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escriure|ha scritto|schreef|geschreven|escreveu|skrev|skriver"
    r"|kirjoitti|napisał|pisze|napsal|napísal|napisao|írta|a scris|yazdı|написал|написав|пишет?|έγραψε)a?а?\b|写道",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"[\s-]*(?:(?:On|At|Am|Le|El|Il|Op|Em|No dia|Den|Dne|Dnia|W dniu|Pe|På|Στις) |\d|\w{2,12}\.?, \d)"
)
_STAMP_FIRST = re.compile(
    r"\s*\d{4}[/-]\d\d?[/-]\d\d? (?:\d\d?:\d\d GMT[+-]\d\d:\d\d(?: [A-Z]\w+)+|[^<]+<\s?\S+@\S+>:?)\s*"
)
_GROUPWISE = re.compile(r"\s*>>> .*\d\d?:\d\d.*>>>\s*")
_LOTUS_STAMP = re.compile(r"\d\d?[/.]\d\d?[/.]\d{2,4} \d\d?:\d\d(?::\d\d)?(?: [AP]M)?(?: [A-Z]{3})?\s*$")

_FORWARDED = (
    r"forwarded|weitergeleitet|transféré|transmis|réexpédié|reenviado|inoltrato|encaminhada|doorgestuurd|videresend"
    r"|vidarebefordra|välitetty|lähetetty|przekaz|przesłana|p[řr]epos|továbbított|redirecționat|letil|proslijeđen"
    r"|пересыл|перенаправл|переадрес|пересла|пересила"
)
_ORIGINAL = (
    r"original|origine|ursprüngliche|oorspronkelijk|oprindelig|opprinnelig|ursprunglig|alkuperäinen|oryginaln|původní"
    r"|pôvodná|eredeti|исходное|reply"
)
_MESSAGE = (
    r"messag|mail|appointment|nachricht|mensa[jg]|bericht|meddel|melding|besked|mejl|viesti|wiadomoś|[zs]práv|üzenet"
    r"|levél|mesaj|leti\b|poruk|сообщени|повідомлення|листа|forwarded by"
)
_TITLE = re.compile(rf"(?=.*(?:{_FORWARDED}|{_ORIGINAL}))(?=.*(?:{_MESSAGE}))", re.IGNORECASE)
_FRAMED = re.compile(r"[\s*]*+[-_]{2,}+.*[^-_\s].*(?:--|__)[\s*]*|\s*-{5,} Forwarded by .*")
RULE = re.compile(r"\s*+(?:[-_=*~#+] ?){2,}+\s*")


class Introduction(NamedTuple):
    start: int
    end: int
    fields: dict[str, str]
    """Whichever it gives of "from", "to", "subject", and "date" or "sent"."""


def introduction_at(lines: Sequence[str], at: int) -> Introduction | None:
    """The introduction that line `at` gives away. It may start a few lines earlier."""
    line = lines[at]
    if not line or len(line) > 10 * _LONGEST:
        return None
    if _is_separator(line):
        return _under_separator(lines, at)
    if (field := _field(line)) and field[0] != "other" and (block := _header_block(lines, at)):
        return block
    if (len(line) < _LONGEST and _GROUPWISE.fullmatch(line)) or _runs_together(line):
        return Introduction(at, at + 1, {})
    return _attribution(lines, at)


def is_attribution(text: str, *, before_quote: bool) -> bool:
    """Whether `text` is like "On 3 May 2026, Dana wrote:". Where no quote marks follow, it takes more to tell."""
    if len(text) > _LONGEST:
        return False
    ending = text.rstrip(" \t-*")
    if _STAMP_FIRST.fullmatch(text):
        return True
    if not ending.endswith((":", "：", "wrote")):
        return False
    address, dated, timed = _ADDRESS.search(text), _DATE.search(text), _TIME.search(text)
    if not (verb := _WROTE.search(text)):
        return bool(dated and address and (before_quote or (timed and ending.endswith(">:"))))
    if re.search(r"[a-z]{5}[.?!] +[A-Z][a-z]* [a-z]|\b(?:I|[Ww]e|[Ss]?[Hh]e|[Tt]hey|what|[Aa]s \w+) wrote", text):
        return bool(dated and timed and _OPENING.match(text))  # Otherwise it is the sender's own sentence.
    if dated and (address or timed or _OPENING.match(text)):
        return True
    if before_quote:
        return bool(address) or len(text.split()) < 10
    return bool(address) and len(text[verb.end() :].split()) < 2


def next_filled(lines: Sequence[str], at: int) -> int:
    """The first line from `at` on that is not blank, or the end."""
    while at < len(lines) and not lines[at].strip():
        at += 1
    return at


def _attribution(lines: Sequence[str], at: int) -> Introduction | None:
    first = lines[at]
    if first.lstrip().startswith(">"):
        return None
    may_wrap = bool(_OPENING.match(first) and (_DATE.search(first) or _TIME.search(first))) or "<" in first
    text = ""
    for end, line in enumerate(lines[at : at + (4 if may_wrap else 1)], at + 1):
        closes_address = text.count("<") > text.count(">")
        if text and (not line.strip() or (line.startswith(">") and not closes_address) or _starts_anew(line, text)):
            return None
        text = f"{text} {line}".strip()
        if text.endswith((":", "：", ">", "-", "*", "wrote")) or text[:4].isdigit():
            following = lines[after] if (after := next_filled(lines, end)) < len(lines) else ""
            if is_attribution(text, before_quote=following.lstrip().startswith(">")):
                return Introduction(at, end, {})
    return None


def _starts_anew(line: str, before: str) -> bool:
    return bool(_OPENING.match(line) and _DATE.search(line) and (line[0].isalpha() or _DATE.search(before)))


def _is_separator(line: str) -> bool:
    if len(line) > 150 or not (_FRAMED.fullmatch(line) and _TITLE.match(line)):
        return line.strip().lower() in ("begin forwarded message:", "forwarded message:")
    return len(re.findall(r"\w+", line)) < 6 or "Forwarded" in line


def _runs_together(line: str) -> bool:
    """Yahoo's plain text has the separator and all the headers on one line."""
    head = re.match(r"\s*+-{3,}+[^-]{5,50}+-{3,}+", line)
    return bool(head and _is_separator(head[0]) and _field(line[head.end() :]))


def _under_separator(lines: Sequence[str], at: int) -> Introduction:
    below = next_filled(lines, at + 1)
    fields, end = _fields(lines, below)
    return Introduction(at, end if fields else at + 1, fields)


def _field(line: str) -> tuple[str, str] | None:
    match = _FIELD.match(line)
    return (role, match[2].strip()) if match and (role := _ROLES.get(match[1].lower())) else None


def _fields(lines: Sequence[str], at: int) -> tuple[dict[str, str], int]:
    """The headers from line `at` on, by role, and where they end."""
    fields: dict[str, str] = {}
    role, end, gap = "", at, 0
    for number, line in enumerate(lines[at : at + 60], at):
        if not line.strip():
            gap += 1
            if "subject" in fields and len(fields) > 2:
                break
        elif field := _field(line):
            if field[0] != "other" and field[0] in fields:
                break
            role, end, gap = field[0], number + 1, 0
            fields[role] = field[1]
        elif gap or not role or not _continues(lines, number, role):
            break
        else:
            fields[role] += f" {line.strip()}"
            end = number + 1
    return fields, end


def _continues(lines: Sequence[str], at: int, role: str) -> bool:
    """Whether a line with no known name belongs to the headers: it is wrapped, or more of them follow."""
    if role in ("to", "other") and (lines[at - 1].rstrip().endswith((",", ";", "<")) or re.search("[@;]", lines[at])):
        return True
    return any(_field(line) for line in lines[at + 1 : at + 3]) and bool(lines[at + 1].strip())


def _header_block(lines: Sequence[str], at: int) -> Introduction | None:
    """A journey has a From, a To and a Date too, and a memo adds a Subject; mail has an address or a time."""
    fields, end = _fields(lines, at)
    roles, above = fields.keys() - {"other"}, _filled_above(lines, at)
    if len(roles) < 2:
        return None
    if {"to", "subject"} <= roles and not roles & {"date", "sent"}:
        if _LOTUS_STAMP.search(fields.get("from", "")):
            return Introduction(at, end, fields)
        for number, higher in zip(above, above[1:] + above[-1:], strict=True):
            if stamp := _LOTUS_STAMP.search(lines[number][-_LONGEST:]):
                name_is_above = not lines[number][: stamp.start()].strip()
                return Introduction(higher if name_is_above else number, end, fields)
    titled = bool(above) and len(lines[above[0]]) < 80 and _is_title(lines[above[0]])
    ruled = bool(above) and RULE.fullmatch(lines[above[0]])
    addressed = _ADDRESS.search(f"{fields.get('from')} {fields.get('to')}")
    timed = _TIME.search(fields.get("sent") or fields.get("date", ""))
    signs = (addressed, timed, ruled, "sent" in roles, "subject" in roles and len(roles) > 2)
    if "from" in roles and (titled or (sum(map(bool, signs)) > 1 and (addressed or roles & {"sent", "subject"}))):
        return Introduction(above[0] if titled or ruled else at, end, fields)
    return None


def _is_title(line: str) -> bool:
    """Like "Anfang der weitergeleiteten Nachricht:", and unlike "Please deal with the forwarded message:"."""
    return bool(_TITLE.match(line)) and len(line.split()) < 6 and not re.search(r"(?i)\b(?:please|the|this)\b", line)


def _filled_above(lines: Sequence[str], at: int) -> list[int]:
    """The nearest lines above `at` that are not blank, nearest first."""
    return [number for number in range(at - 1, max(-1, at - 15), -1) if lines[number].strip()][:5]
