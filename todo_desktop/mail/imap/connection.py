"""A signed-in connection that can look and cannot touch: folders are examined, and bodies are peeked at."""

import socket
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from typing import Any, NamedTuple

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from todo_desktop.errors import UserError
from todo_desktop.mail.imap.credentials import Credentials
from todo_desktop.mail.imap.folders import Folder
from todo_desktop.mail.imap.parts import Outline
from todo_desktop.mail.imap.server import Server
from todo_desktop.mail.imap.signin import hang_up, sign_in, unreachable
from todo_desktop.mail.limits import MAX_BODY_BYTES
from todo_desktop.remote.errors import Unreachable

# Yahoo wants commands under 1,000 octets, and a UID takes up to 11.
FETCH_COUNT = 64
_ITEM_OCTETS = 240
_FETCH_BYTES = 4_000_000
_SEARCH_COUNT = 50_000  # imaplib refuses an answer of more than 1 MB.
_MAX_ENCODED_BYTES = 3 * MAX_BODY_BYTES  # Quoted-printable can triple a text.

_FAULTS = (OSError, IMAPClientError, ValueError, LookupError, TypeError, RecursionError)
"""All that imapclient raises on a broken connection or a malformed answer."""


class NoSuchFolder(UserError):
    """One folder cannot be opened. The others may be fine."""


class Examined(NamedTuple):
    validity: int
    last_uid: int
    """0 in an empty folder."""


@dataclass(frozen=True, slots=True)
class Download:
    raw: bytes
    received: datetime | None
    junk: bool
    too_large: bool
    """Then `raw` is only the header."""


class Connection:
    """For one thread at a time, except `interrupt`. Every failure is a `UserError`."""

    def __init__(self, server: Server, credentials: Credentials) -> None:
        self._server, self._credentials = server, credentials
        self._client = sign_in(server, credentials)
        self._folder, self._validity, self._count = "", 0, 0
        self._idling = self._interrupted = False

    def folders(self) -> list[Folder]:
        with self._explained():
            listed = [
                Folder(name, frozenset(flag.decode().lower() for flag in flags), (separator or b"/").decode())
                for flags, separator, name in self._client.list_folders()
            ]
        return [folder for folder in listed if folder.flags.isdisjoint(("\\noselect", "\\nonexistent"))]

    def examine(self, folder: str) -> Examined:
        with self._explained():
            try:
                answer = self._client.select_folder(folder, readonly=True)
            except IMAPClientAbortError:
                raise
            except IMAPClientError:
                raise NoSuchFolder(f"The server cannot open the folder “{folder}”.") from None
            self._folder, self._validity, self._count = folder, answer[b"UIDVALIDITY"], answer[b"EXISTS"]
            return Examined(self._validity, max(self._client.search(["UID", "*"]), default=0) if self._count else 0)

    def return_to(self, folder: str, validity: int) -> None:
        """Makes sure that UIDs found earlier still mean the same messages."""
        if folder != self._folder:
            self.examine(folder)
        if validity != self._validity:
            raise Unreachable(f"The server renumbered the folder “{folder}” during the sync.")

    def search(self, first: int, last: int, since: date | None, before: date | None) -> Iterator[list[int]]:
        """The UIDs from `first` to `last` that arrived between those days, highest first, some thousands at a time."""
        days = [*(("SINCE", since) if since else ()), *(("BEFORE", before) if before else ())]
        with self._explained():
            places = ",".join(map(str, range(_SEARCH_COUNT, self._count, _SEARCH_COUNT)))
            cuts = self._client.search(places) if places and last - first >= _SEARCH_COUNT else []
        for low in sorted({first, *(cut for cut in cuts if first < cut <= last)}, reverse=True):
            with self._explained():
                found = self._client.search(["UID", f"{low}:{last}", *days])
            yield sorted((uid for uid in found if low <= uid <= last), reverse=True)
            last = low - 1

    def existing(self, uids: Sequence[int]) -> set[int]:
        with self._explained():
            return set(self._client.search(["UID", ",".join(map(str, uids))])) if uids else set()

    def download(self, uids: Sequence[int]) -> Iterator[tuple[int, Download | None]]:
        """Up to `FETCH_COUNT` messages, without attachments. None for a draft, or one that is deleted or gone."""
        with self._explained():
            facts = self._client.fetch(uids, ["FLAGS", "INTERNALDATE", "RFC822.SIZE", "BODYSTRUCTURE"])
            alike: dict[tuple[str, ...], list[tuple[int, Outline]]] = defaultdict(list)
            for uid in uids:
                if uid in facts and _flags(facts[uid]).isdisjoint((b"\\deleted", b"\\draft")):
                    outline = Outline(facts[uid][b"BODYSTRUCTURE"], facts[uid][b"RFC822.SIZE"])
                    alike[("HEADER",) if outline.size > _MAX_ENCODED_BYTES else outline.sections].append((uid, outline))
                elif uid not in facts and self.existing([uid]):
                    raise LookupError(uid)
                else:
                    yield uid, None
            for sections, messages in alike.items():
                step = max(1, _FETCH_BYTES // max(1, *(outline.size for _, outline in messages)))
                for start in range(0, len(messages), step):
                    some = dict(messages[start : start + step])
                    for uid, fetched in self._sections(list(some), sections).items():
                        too_large = some[uid].size > _MAX_ENCODED_BYTES
                        raw = fetched["HEADER"] if too_large else some[uid].join(fetched)
                        yield uid, Download(raw, facts[uid][b"INTERNALDATE"], _is_junk(facts[uid]), too_large)

    def latest_senders(self, folder: str, count: int) -> list[str]:
        self.examine(folder)
        senders = []
        with self._explained():
            uids = self._client.search(f"{max(1, self._count - count + 1)}:*") if self._count else []
            for start in range(0, len(uids), FETCH_COUNT):
                answer = self._client.fetch(uids[start : start + FETCH_COUNT], ["BODY.PEEK[HEADER.FIELDS (FROM)]"])
                for fields in answer.values():
                    headers = (value for name, value in fields.items() if name.startswith(b"BODY[") and value)
                    senders += [parseaddr(str(BytesHeaderParser().parsebytes(raw)["from"]))[1] for raw in headers]
        return senders

    @property
    def can_idle(self) -> bool:
        with self._explained():
            return bool(self._client.has_capability("IDLE"))

    def idle(self) -> None:
        """Starts or renews IDLE. From then on any news, or the connection's end, makes `fileno` readable."""
        with self._explained():
            if self._idling:
                self._client.idle_done()
            self._client.idle()
            self._idling = True

    def fileno(self) -> int:
        return int(self._client.socket().fileno())

    def reconnect(self) -> None:
        """After a failure, nobody knows where in an answer the old connection stands."""
        if self._interrupted:
            raise Unreachable("The sync was stopped.")
        hang_up(self._client)
        self._client, self._folder = sign_in(self._server, self._credentials), ""

    def interrupt(self) -> None:
        """Makes whatever another thread is waiting for fail at once."""
        self._interrupted = True
        with suppress(OSError):
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)  # TLS's own would drop the encryption.

    def close(self) -> None:
        hang_up(self._client)

    def _sections(self, uids: list[int], sections: tuple[str, ...]) -> dict[int, dict[str, bytes]]:
        fetched: dict[int, dict[str, bytes]] = {uid: {} for uid in uids}
        step = max(1, _ITEM_OCTETS // (len("BODY.PEEK[] ") + max(map(len, sections))))
        for start in range(0, len(sections), step):
            some = sections[start : start + step]
            answer = self._client.fetch(uids, [f"BODY.PEEK[{section}]" for section in some])
            for uid in uids:
                fetched[uid] |= {section: answer[uid][f"BODY[{section}]".encode()] or b"" for section in some}
        if not all(texts[sections[0]] for texts in fetched.values()):
            raise LookupError("a message came without its header")
        return fetched

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            raise unreachable(self._server, error) from None


def _flags(facts: dict[bytes, Any]) -> set[bytes]:
    return {flag.lower() for flag in facts[b"FLAGS"] if isinstance(flag, bytes)}


def _is_junk(facts: dict[bytes, Any]) -> bool:
    keywords = {flag.removeprefix(b"$") for flag in _flags(facts)}
    return b"junk" in keywords and keywords.isdisjoint((b"notjunk", b"nonjunk"))
