"""Native messaging: JSON objects on a pipe, each after its length."""

import json
import struct
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from todo_desktop.errors import UserError

LONGEST_ANSWER = 1024 * 1024
"""Thunderbird drops the connection at a longer one."""
LONGEST_REQUEST = 140_000_000
"""The largest message that is read, in base64."""

_LENGTH = struct.Struct("=I")


def read_frames(pipe: BinaryIO) -> Iterator[bytes]:
    """Ends with the pipe, or at a length that the add-on never sends."""
    while len(head := pipe.read(_LENGTH.size)) == _LENGTH.size:
        (length,) = _LENGTH.unpack(head)
        if length > LONGEST_REQUEST or len(body := pipe.read(length)) < length:
            return
        yield body


def frame(answer: Mapping[str, object]) -> bytes:
    body = json.dumps(answer).encode()
    if len(body) > LONGEST_ANSWER:
        raise UserError("This message has more to show than Thunderbird lets through. Open it in To-do Desktop.")
    return _LENGTH.pack(len(body)) + body
