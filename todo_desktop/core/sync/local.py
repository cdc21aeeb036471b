"""A local account's side of a sync: an mbox, a Maildir, or a folder of them that another program keeps filled."""

import os
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr, parsedate_to_datetime
from hashlib import blake2b
from itertools import chain
from pathlib import Path

from todo_desktop.core.sync.ledger import Batch, Ledger
from todo_desktop.core.sync.readers import Plan, Watch
from todo_desktop.mail.files import raw_messages
from todo_desktop.mail.imap.folders import INBOX, Folder
from todo_desktop.remote.errors import Unreachable

POLL_SECONDS = 30.0

_BATCH = 64
_PROFILES = (
    ".thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/org.mozilla.Thunderbird/.thunderbird",
    "Library/Thunderbird/Profiles",
    "AppData/Roaming/Thunderbird/Profiles",
)


def thunderbird_folders(home: Path) -> list[Path]:
    stores = (
        store for root in _PROFILES for kind in ("ImapMail", "Mail") for store in (home / root).glob(f"*/{kind}/*")
    )
    return sorted(store for store in stores if (store / "INBOX").exists() or (store / "Inbox").exists())


class LocalReader:
    def __init__(self, path: str) -> None:
        self._root = Path(path)

    def folders(self) -> list[Folder]:
        return [Folder(name) for name in self._paths()]

    def latest_senders(self, folder: str, count: int) -> list[str]:
        with self._explained():
            files = _files(self._paths()[folder])[:count]
            raws = (raw for file in files for _, raw in raw_messages(file) if isinstance(raw, bytes))
            return list(deque((parseaddr(str(_header(raw)["from"]))[1] for raw in raws), count))

    def plan(self, ledger: Ledger, folders: Sequence[str], since: date) -> Plan:
        paths, work, first = self._paths(), [], False
        for name in folders:
            if name in paths:
                # Mail from before `since` is noted as fetched too, so another `since` starts the folder afresh.
                folder, mark, _ = ledger.cursor(name, since.toordinal(), since)
                first = first or mark is None
                work.append(self._batches(ledger, folder, mark, paths[name], since))
        errors = [f"{self._root} has no folder “{name}”." for name in folders if name not in paths]
        return Plan(chain.from_iterable(work), 0, first, errors)

    def watch(self, folders: Sequence[str]) -> Watch:
        return Watch((), POLL_SECONDS)

    def interrupt(self) -> None:
        """Nothing here waits."""

    def close(self) -> None:
        """No file stays open."""

    def _paths(self) -> dict[str, Path]:
        with self._explained():
            self._root.stat()
            if self._root.is_file():
                if self._root.stat().st_size and not _is_mbox(self._root):
                    raise Unreachable(f"{self._root} is not an mbox file.")
                return {INBOX: self._root}
            paths = {INBOX: self._root} if _is_maildir(self._root) else {}
            paths |= {INBOX if name.upper() == INBOX else name: path for name, path in _folders_in(self._root, "")}
        if INBOX not in paths:
            raise Unreachable(f"{self._root} is not a Maildir, and holds no mbox or Maildir named Inbox.")
        return paths

    def _batches(self, ledger: Ledger, folder: int, mark: int | None, path: Path, since: date) -> Iterator[Batch]:
        with self._explained():
            state = _state(path)
            if state == mark:
                return
            batch, whole = Batch(folder), True
            for uid, name, raw in _unfetched(ledger, folder, path):
                if not isinstance(raw, bytes):
                    batch.errors.append(f"{name}: {raw}")
                    whole = False
                    continue
                batch.fetched.append(uid)
                if (written := _written(raw)) is None or written.date() >= since:
                    batch.add(name, raw, written)
                if len(batch.mails) == _BATCH or len(batch.fetched) == 50 * _BATCH:
                    yield batch
                    batch = Batch(folder)
            batch.reaches = (state, since) if whole else None
            yield batch

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Unreachable(f"Cannot read {error.filename or self._root}: {error.strerror}.") from None


def _folders_in(parent: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(parent.iterdir()):
        if path.suffix == ".sbd" and path.is_dir():  # Thunderbird's subfolders.
            yield from _folders_in(path, f"{prefix}{path.stem}/")
        elif _is_maildir(path):
            yield prefix + path.name.removeprefix("."), path
        elif path.is_file() and _is_mbox(path):
            yield prefix + path.name.removesuffix(".mbox"), path


def _is_maildir(path: Path) -> bool:
    return (path / "cur").is_dir()


def _is_mbox(path: Path) -> bool:
    if path.with_name(f"{path.name}.msf").exists():  # Thunderbird's index; the mbox may be empty.
        return True
    with path.open("rb") as file:
        return file.read(64).removeprefix(BOM_UTF8).lstrip().startswith(b"From ")


def _state(path: Path) -> int:
    """Changes when a message arrives."""
    if path.is_dir():
        return _digest(b"\0".join(map(_unique_name, _files(path))))
    return _digest(f"{path.stat().st_size} {path.stat().st_mtime_ns}".encode())


def _files(path: Path) -> list[Path]:
    """A Maildir's names begin with the time of delivery, so this is newest first."""
    if path.is_file():
        return [path] if path.stat().st_size else []
    every = chain(path.glob("cur/[!.]*"), path.glob("new/[!.]*"))
    files = (file for file in every if {"D", "T"}.isdisjoint(file.name.partition(":2,")[2]))  # Draft, trashed.
    return sorted(files, key=_unique_name, reverse=True)


def _unique_name(file: Path) -> bytes:
    """Without the flags, which change."""
    return os.fsencode(file.name.partition(":")[0])


def _unfetched(ledger: Ledger, folder: int, path: Path) -> Iterator[tuple[int, str, bytes | Exception]]:
    """A Maildir's messages are known by their names, without being opened; those of an mbox by their content."""
    if path.is_dir():
        files = {_digest(_unique_name(file)): file for file in _files(path)}
        for uid in ledger.unfetched(folder, list(files)):
            yield from ((uid, name, raw) for name, raw in raw_messages(files[uid]))
    elif _files(path):
        for name, raw in raw_messages(path):
            if ledger.unfetched(folder, [uid := _digest(raw) if isinstance(raw, bytes) else 0]):
                yield uid, name, raw


def _digest(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


def _header(raw: bytes) -> Message:
    return BytesHeaderParser().parsebytes(raw[:100_000].partition(b"\n\n")[0].partition(b"\r\n\r\n")[0])


def _written(raw: bytes) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(str(_header(raw)["date"])).astimezone()
    return None
