"""Messages in files: .eml, mbox, Maildir and folders of them, as Thunderbird keeps them too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from todo_desktop.mail.limits import MAX_MESSAGE_BYTES
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import Mail, UnreadableMail

Named = tuple[str, Mail | UnreadableMail]

_MBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From (?! *:)")
_FROM_LINE = re.compile(rb"From (?:(?:- ?)?|.{0,300}\d:\d\d.{0,40})\r?\n")
_HEADER = re.compile(rb">?[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb">+From ")
_MAIL_HEADER = re.compile(rb"^(?:received|return-path|message-id|from|delivered-to): ", re.IGNORECASE | re.MULTILINE)
_UNWANTED_FOLDER = re.compile(
    r"(?:.*\.)?(?:junk(?: e-?mail| mail)?|spam|bulk mail|trash|bin|deleted (?:items|messages)|drafts|templates"
    r"|unsent messages)(?:\.sbd)?",
    re.IGNORECASE,
)
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")


def read_paths(paths: Iterable[str | PathLike[str]]) -> Iterator[Named]:
    """Each message under `paths` with its name: the file's path, followed in an mbox by `#` and its number."""
    for path in map(Path, paths):
        found = False
        for named in _read_path(path, asked_for=True):
            found = True
            yield named
        if not found:
            yield str(path), UnreadableMail("There are no messages in it.")


def _read_path(path: Path, *, asked_for: bool) -> Iterator[Named]:
    try:
        if path.is_dir():
            for child in sorted(path.iterdir()):
                if _belongs(child):
                    yield from _read_path(child, asked_for=False)
        else:
            with path.open("rb") as file:
                yield from _read_file(path, file, asked_for or path.suffix.lower() == ".eml")
    except OSError as error:
        yield str(path), UnreadableMail(f"It cannot be opened: {error.strerror}.")


def _belongs(path: Path) -> bool:
    """Whether something met in a folder may hold mail that its owner wants read."""
    if _UNWANTED_FOLDER.fullmatch(path.name):
        return False
    if not path.is_dir():
        return path.is_file() and not path.name.startswith(".")
    if path.name.startswith("."):  # Hidden, unless it is a subfolder of a Maildir.
        return (path / "cur").is_dir()
    being_delivered = path.name == "tmp" and path.with_name("cur").is_dir()
    leads_back = path.is_symlink() and any(folder.resolve().is_relative_to(path.resolve()) for folder in path.parents)
    return not being_delivered and not leads_back


def _read_file(path: Path, file: BinaryIO, expected: bool) -> Iterator[Named]:
    start = file.read(4096)
    if opening := _MBOX_START.match(start):
        file.seek(opening.end())
        file.readline(4096)
        messages = _split_mbox(file)
        if path.suffix.lower() == ".eml":  # Some programs save one message with its mbox line.
            yield str(path), _read(b"".join(messages))
            return
        for number, raw in enumerate(messages, 1):
            yield f"{path}#{number}", _read(raw)
    elif path.parent.name in ("cur", "new"):
        yield str(path), _read_delivered(path, start + file.read(MAX_MESSAGE_BYTES))
    elif expected or (_HEADER.match(start) and _MAIL_HEADER.search(start)):
        yield str(path), _read(start + file.read(MAX_MESSAGE_BYTES))


def _split_mbox(file: BinaryIO) -> Iterator[bytes]:
    """Not every program escapes "From " in a body, so a separator must have a time in it and a header after it."""
    message, held = bytearray(), b""
    for line in chain(iter(lambda: file.readline(1 << 20), b""), [b""]):
        if held and _HEADER.match(line):
            yield bytes(message)
            message.clear()
        elif held:
            message += held
        held = line if line.startswith(b"From ") and _FROM_LINE.fullmatch(line) else b""
        if not held and len(message) <= MAX_MESSAGE_BYTES:
            message += line[1:] if line.startswith(b">") and _ESCAPED_FROM.match(line) else line
    yield bytes(message)


def _read_delivered(path: Path, raw: bytes) -> Mail | UnreadableMail:
    """A Maildir file's name holds its flags, and its time is when it arrived."""
    mail = _read(raw, datetime.fromtimestamp(path.stat().st_mtime, UTC))
    if isinstance(mail, Mail) and (flags := _MAILDIR_FLAGS.search(path.name)):
        for flag, reason in (("T", "deleted"), ("D", "a draft")):
            if flag in flags[1]:
                return replace(mail, skipped=reason)
    return mail


def _read(raw: bytes, received: datetime | None = None) -> Mail | UnreadableMail:
    try:
        return read_mail(raw, received=received)
    except UnreadableMail as error:
        return error
