"""Which sections of a message to fetch so that its attachments stay on the server, and how to join them up again."""

import re
import uuid
from collections.abc import Mapping
from typing import Any

WHOLE = ""

_OWN_HEADERS = re.compile(
    rb"^content-(?:type|transfer-encoding|disposition)[ \t]*:.*\n?(?:[ \t].*\n?)*", re.IGNORECASE | re.MULTILINE
)
_UNQUOTABLE = re.compile(rb'[\r\n"\\]')

Structure = Any
"""BODYSTRUCTURE as imapclient parses it (RFC 3501, 7.4.2)."""


class Outline:
    """A message as literal bytes and the names of the sections that go between them. Attachments are left empty."""

    def __init__(self, structure: Structure, whole_size: int) -> None:
        self.size = 0
        """About how many bytes there are to fetch."""
        self._pieces: list[bytes | str] = []
        self._has_attachments = False
        self._add_message(structure, "")
        if not self._has_attachments:
            self._pieces, self.size = [WHOLE], whole_size

    @property
    def sections(self) -> tuple[str, ...]:
        return tuple(piece for piece in self._pieces if isinstance(piece, str))

    def join(self, fetched: Mapping[str, bytes]) -> bytes:
        def content(section: str) -> bytes:
            if section.endswith("HEADER"):
                return _OWN_HEADERS.sub(b"", fetched[section]).rstrip(b"\r\n") + b"\r\n"
            return fetched[section]

        return b"".join(piece if isinstance(piece, bytes) else content(piece) for piece in self._pieces)

    def _add_message(self, body: Structure, prefix: str) -> None:
        self._pieces.append(f"{prefix}HEADER")
        if isinstance(body[0], bytes):
            self._add_single(body, f"{prefix}1")
        else:
            self._add_multipart(body, prefix)

    def _add_multipart(self, body: Structure, prefix: str) -> None:
        if isinstance(body[0], list):  # imapclient gathers the parts, except within an attached message.
            body = (*body[0], *body[1:])
        end = next(index for index, field in enumerate(body) if isinstance(field, bytes))
        boundary = uuid.uuid4().hex.encode()
        kind = _header(b"Content-Type", b"multipart/" + body[end], _field(body, end + 1))
        self._pieces.append(b'%s; boundary="%s"\r\n' % (kind, boundary))
        for number, part in enumerate(body[:end], 1):
            self._pieces.append(b"\r\n--%s\r\n" % boundary)
            if isinstance(part[0], bytes):
                self._add_single(part, f"{prefix}{number}")
            else:
                self._add_multipart(part, f"{prefix}{number}.")
        self._pieces.append(b"\r\n--%s--\r\n" % boundary)

    def _add_single(self, part: Structure, section: str) -> None:
        kind = (part[0] + b"/" + part[1]).lower()
        is_message = kind == b"message/rfc822" and isinstance(_field(part, 8), tuple) and len(part[8]) > 2
        disposition = _field(part, 11 if is_message else 9 if kind.startswith(b"text/") else 8)
        headers = [_header(b"Content-Type", kind, part[2])]
        attached = False
        if isinstance(disposition, tuple):
            headers.append(_header(b"Content-Disposition", disposition[0], _field(disposition, 1)))
            attached = disposition[0].lower() == b"attachment"
        is_text = kind == b"text/calendar" or (kind in (b"text/plain", b"text/html") and not attached)
        if is_text and part[5]:
            headers.append(_header(b"Content-Transfer-Encoding", part[5], None))
        self._pieces.append(b"\r\n".join(headers) + b"\r\n\r\n")
        if is_message:
            self._add_message(part[8], f"{section}.")
        elif is_text:
            self._pieces.append(section)
            self.size += part[6]
        else:
            self._has_attachments = True


def _field(fields: Structure, index: int) -> Structure:
    return fields[index] if index < len(fields) else None


def _header(name: bytes, value: bytes, parameters: Structure) -> bytes:
    words = [_UNQUOTABLE.sub(b"", value)]
    for key, setting in zip(*[iter(parameters or ())] * 2, strict=False):
        if isinstance(setting, bytes) and key.lower() != b"boundary":
            words.append(b'%s="%s"' % (_UNQUOTABLE.sub(b"", key), _UNQUOTABLE.sub(b"", setting)))
    return name + b": " + b"; ".join(words)
