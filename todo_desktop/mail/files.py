"""Messages in files: .eml, mbox, Maildir and folders of them, as Thunderbird keeps them too."""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain
from os import PathLike
from pathlib import Path

from todo_desktop.mail.limits import MAX_MESSAGE_BYTES
from todo_desktop.mail.reading import read_mail
from todo_desktop.mail.types import Mail, UnreadableMail

Raw = tuple[str, bytes | UnreadableMail]

_MBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From (?! *:).*\n")
_FROM_LINE = re.compile(rb"From (?:(?:- ?)?|.{0,300}\d:\d\d.{0,40})\r?\n")
_HEADER = re.compile(rb">?[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb">+From ")
_MAIL_HEADER = re.compile(rb"^(?:received|return-path|message-id|from|delivered-to): ", re.IGNORECASE | re.MULTILINE)
_UNWANTED_FOLDER = re.compile(
    r"(?:.*\.)?(?:junk(?: e-?mail| mail)?|spam|bulk mail|trash|bin|deleted (?:items|messages)|drafts|templates"
    r"|unsent messages)(?:\.sbd)?",
    re.IGNORECASE,
)
_DRAFT_OR_TRASHED = re.compile(r"[:;!]2,[A-Z]*[DT][A-Za-z]*$")
_EXPUNGED = re.compile(rb"(?:[^\r\n]{1,999}\r?\n){0,50}?X-Mozilla-Status: [0-9a-fA-F]{3}[89a-fA-F]")
"""Thunderbird keeps a deleted message, with this bit set, until the folder is compacted."""


def read_paths(paths: Iterable[str | PathLike[str]]) -> Iterator[tuple[str, Mail | UnreadableMail]]:
    """Each message under `paths`, or why it cannot be read, with its name."""
    for path in map(Path, paths):
        name = None
        for name, raw in raw_messages(path):
            try:
                yield name, read_mail(raw) if isinstance(raw, bytes) else raw
            except UnreadableMail as error:
                yield name, error
        if name is None and not (path / "cur").is_dir():
            yield str(path), UnreadableMail("There are no messages in it.")


def raw_messages(path: Path) -> Iterator[Raw]:
    """The messages under `path`, unparsed. A name is the file's path, followed in an mbox by `#` and a number.

    Drafts and deleted messages are left out, as are the folders for them and for junk.
    """
    return _under(path, asked_for=True)


def _under(path: Path, *, asked_for: bool) -> Iterator[Raw]:
    try:
        if path.is_dir():
            for child in filter(_belongs, sorted(path.iterdir())):
                yield from _under(child, asked_for=False)
        else:
            with path.open("rb") as file:
                yield from _in_file(path, file, asked_for)
    except OSError as error:
        yield str(path), UnreadableMail(f"It cannot be opened: {error.strerror}.")


def _belongs(path: Path) -> bool:
    """Whether something met in a folder may hold mail that its owner wants read."""
    if _UNWANTED_FOLDER.fullmatch(path.name):
        return False
    if not path.is_dir():
        return path.is_file() and not path.name.startswith(".") and not _DRAFT_OR_TRASHED.search(path.name)
    if path.name.startswith("."):  # Hidden, unless it is a subfolder of a Maildir.
        return (path / "cur").is_dir()
    being_delivered = path.name == "tmp" and path.with_name("cur").is_dir()
    leads_back = path.is_symlink() and any(folder.resolve().is_relative_to(path.resolve()) for folder in path.parents)
    return not being_delivered and not leads_back


def _in_file(path: Path, file: BufferedReader, asked_for: bool) -> Iterator[Raw]:
    start, single = file.peek()[:4096], path.suffix.lower() in (".eml", ".msg") or path.parent.name in ("cur", "new")
    if not single and (opening := _MBOX_START.match(start)):
        file.read(opening.end())
        for number, raw in enumerate(_split_mbox(file), 1):
            if not _EXPUNGED.match(raw):
                yield f"{path}#{number}", raw
    elif asked_for or single or (_HEADER.match(start) and _MAIL_HEADER.search(start)):
        raw = file.read(MAX_MESSAGE_BYTES + 1)
        if asked_for or not _EXPUNGED.match(raw):
            yield str(path), raw


def _split_mbox(file: BufferedReader) -> Iterator[bytes]:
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
