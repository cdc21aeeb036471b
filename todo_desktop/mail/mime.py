"""A message's bytes as a tree of MIME parts."""

import codecs
import re
from collections.abc import Iterator
from email.message import Message as HeaderBlock
from math import inf

import charset_normalizer
import webencodings
from fast_mail_parser import PyLazyMimePart as Part
from fast_mail_parser import PyMailMetadata, parse_email, parse_email_tree

from todo_desktop.mail import limits
from todo_desktop.mail.limits import refuse_past
from todo_desktop.mail.types import UnreadableMail

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:From (?! *:).*+\n)?")
_PADDED_ENCODING = re.compile(rb"(ransfer-Encoding:[ \t]*+[\w-]++)[ \t;(][^\r\n]*+")  # Unknown to the parser.
_END_OF_HEADERS = re.compile(rb"\n\r?\n|\Z")
_OUTLOOK_MSG = b"\xd0\xcf\x11\xe0"
_UNLABELLED = ["ascii", "utf_8", "cp1252", "latin_1"]


def parse(raw: bytes) -> tuple[Part, PyMailMetadata]:
    """The tree, whose leaves are decoded only when they are read, and the addresses."""
    raw = _without_wrapping(raw)
    head = _END_OF_HEADERS.split(raw[: limits.MAX_HEADER_BYTES + 1], maxsplit=1)[0]
    refuse_past(limits.MAX_HEADER_BYTES, len(head), "bytes of headers")
    refuse_past(limits.MAX_ENCODED_WORDS, raw.count(b"=?"), "encoded words")
    refuse_past(limits.MAX_BOUNDARIES, raw.count(b"\n--"), "lines that look like MIME boundaries")
    root = parse_email_tree(raw, mode="lazy")
    if not any(header(root, name) for name in ("from", "to", "subject", "date", "message-id", "content-type")):
        raise UnreadableMail("It has no mail headers." if raw else "It is empty.")
    _check_structure(root)
    if clashing := _clashing_boundaries(root):
        renamed = re.sub(rf'(?i)(\n--|boundary="?)(?={clashing})'.encode(), rb"\1~", raw)
        root = parse_email_tree(renamed, mode="lazy")
        _check_structure(root)
    return root, parse_email(head + b"\n\n", mode="metadata")


def _without_wrapping(raw: bytes) -> bytes:
    """The message without what an editor, an mbox or a careless mailer added."""
    refuse_past(limits.MAX_MESSAGE_BYTES, len(raw), "bytes")
    if raw.startswith(_OUTLOOK_MSG):
        raise UnreadableMail("It is an Outlook .msg file. Save the message as .eml.")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UnreadableMail("It was saved as UTF-16 text. Save it again from the mail program, as .eml.")
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    return _PADDED_ENCODING.sub(rb"\1", _PREAMBLE.sub(b"", raw, count=1))


def _check_structure(root: Part) -> None:
    level, depth, parts = [root], 0, 0
    while level:
        depth, parts = depth + 1, parts + len(level)
        refuse_past(limits.MAX_NESTING, depth, "nested MIME parts")
        refuse_past(limits.MAX_PARTS, parts, "MIME parts")
        level = [child for part in level for child in part.children]
    if root.content_type.startswith("multipart/") and not root.children:
        raise UnreadableMail("The parts that its Content-Type announces are missing.")


def _clashing_boundaries(root: Part) -> str:
    """A pattern for inner boundaries that begin with an outer one. The parser confuses the two until one is renamed."""
    containers = [part for part in own_parts(root) if part.content_type.startswith("multipart/")]
    boundaries = {parameter(part, "boundary") for part in containers[:10]} - {""}
    return "|".join(re.escape(b) for b in boundaries if any(b != outer and b.startswith(outer) for outer in boundaries))


def header(part: Part, name: str) -> str:
    """The first value of the header whose name in lower case is `name`, or an empty string."""
    return next((values[0].strip() for key, values in part.headers.items() if key.strip().lower() == name), "")


def parameter(part: Part, name: str) -> str:
    """A parameter of the Content-Type, in lower case."""
    block = HeaderBlock()
    block["Content-Type"] = header(part, "content-type")[:1000]
    value = block.get_param(name, "")
    return (value if isinstance(value, str) else value[2]).strip("\"' ").lower()


def own_parts(part: Part) -> Iterator[Part]:
    """`part` and those within it, without entering attached messages."""
    yield part
    if not part.is_message:
        for child in part.children:
            yield from own_parts(child)


def decoded(part: Part) -> str:
    """Where the charset is missing, unknown or ASCII, the label says nothing about bytes past 127."""
    content, label = part.content or b"", parameter(part, "charset")
    if "ascii" not in label and (encoding := webencodings.lookup(label)):
        return str(webencodings.decode(content, encoding)[0])
    return str(charset_normalizer.from_bytes(content, cp_isolation=_UNLABELLED, threshold=inf).best() or "")
