"""An IMAP account's side of a sync: what to fetch, in which order, and what to do when a fetch fails."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from todo_desktop.core.sync.ledger import Batch, Ledger
from todo_desktop.core.sync.readers import Plan, Watch
from todo_desktop.errors import UserError
from todo_desktop.mail.imap.connection import FETCH_COUNT, Connection, Download, NoSuchFolder
from todo_desktop.mail.imap.credentials import Credentials
from todo_desktop.mail.imap.folders import Folder
from todo_desktop.mail.imap.server import Server
from todo_desktop.remote.errors import Unreachable

IDLE_SECONDS = 240.0  # Yandex drops an IDLE after six minutes.
POLL_SECONDS = 60.0

_AGES = (2, 7, 30, 90, 365)
"""In days. Every folder's mail of one age is read before any older mail, whatever order its UIDs are in."""
_REFUSALS_IN_A_ROW = 3
"""After that many, the trouble is with the server rather than with the messages."""


class _Work(NamedTuple):
    age: int
    name: str
    validity: int
    folder: int
    uids: Sequence[int]


class ImapReader:
    def __init__(self, server: Server, credentials: Credentials) -> None:
        self._server, self._credentials = server, credentials
        self._connection = Connection(server, credentials)
        self._watchers: list[Connection] | None = None

    def folders(self) -> list[Folder]:
        return self._connection.folders()

    def latest_senders(self, folder: str, count: int) -> list[str]:
        return self._connection.latest_senders(folder, count)

    def plan(self, ledger: Ledger, folders: Sequence[str], since: date) -> Plan:
        work: list[_Work] = []
        endings, errors, first = [], [], False
        for name in folders:
            try:
                validity, last = self._connection.examine(name)
            except NoSuchFolder as error:
                errors.append(str(error))
                continue
            folder, mark, _ = ledger.cursor(name, validity, since)
            first = first or mark is None
            start = (mark or 0) + 1
            for age, days in enumerate(_spans(since, last - start + 1)):
                uids = array("L")
                for found in self._connection.search(start, last, *days):
                    uids.extend(ledger.unfetched(folder, found))
                work.append(_Work(age, name, validity, folder, uids))
            work.append(_Work(len(_AGES) + 1, name, validity, folder, ledger.due_again(folder, FETCH_COUNT)))
            if mark is None or mark < last:
                endings.append(Batch(folder, reaches=(last, since)))
        work.sort(key=lambda some: some.age)
        return Plan(self._batches(work, endings), sum(len(some.uids) for some in work), first, errors)

    def watch(self, folders: Sequence[str]) -> Watch:
        """IDLE has connections of its own, so it is on throughout a pass and no news can fall in between."""
        if self._watchers is None:
            self._watchers = []
            with suppress(UserError):  # The server may allow no more connections.
                for name in folders if self._connection.can_idle else ():
                    self._watchers.append(Connection(self._server, self._credentials))
                    self._watchers[-1].examine(name)
                    self._watchers[-1].idle()
                return self._watching()
            self._close_watchers()
        for watcher in self._watchers:
            watcher.idle()
        return self._watching()

    def interrupt(self) -> None:
        for connection in (self._connection, *(self._watchers or ())):
            connection.interrupt()

    def close(self) -> None:
        self._close_watchers()
        self._connection.close()

    def _watching(self) -> Watch:
        return Watch(self._watchers, IDLE_SECONDS) if self._watchers else Watch((), POLL_SECONDS)

    def _close_watchers(self) -> None:
        while self._watchers:
            self._watchers.pop().close()

    def _batches(self, work: list[_Work], endings: list[Batch]) -> Iterator[Batch]:
        for some in work:
            for start in range(0, len(some.uids), FETCH_COUNT):
                yield from self._fetch(some, list(some.uids[start : start + FETCH_COUNT]))
        yield from endings

    def _fetch(self, work: _Work, uids: list[int]) -> Iterator[Batch]:
        """All at once; if that fails, one by one, so that a message that always fails holds up no other."""
        batch = Batch(work.folder)
        refusals = 0
        for attempt in (uids, *([uid] for uid in uids)):
            if not (wanted := [uid for uid in attempt if uid not in batch.fetched]):
                continue
            self._connection.return_to(work.name, work.validity)
            try:
                for uid, download in self._connection.download(wanted):
                    _take(batch, work.name, uid, download)
                refusals = 0
            except Unreachable:
                self._connection.reconnect()
                if attempt is not uids:
                    batch.refused += wanted
                    batch.errors.append(f"{work.name}, UID {wanted[0]}: The server will not hand it over for now.")
                    if (refusals := refusals + 1) == _REFUSALS_IN_A_ROW:
                        yield batch
                        raise
        yield batch


def _take(batch: Batch, folder: str, uid: int, download: Download | None) -> None:
    batch.fetched.append(uid)
    if download:
        name = f"{folder}, UID {uid}"
        skipped = "marked as junk" if download.junk else None
        if download.too_large:
            skipped = "Its text is too large to read."
            batch.errors.append(f"{name}: {skipped}")
        batch.add(name, download.raw, download.received, skipped)


def _spans(since: date, most: int) -> list[tuple[date | None, date | None]]:
    """The first day of each age and the day after its last, newest first, for a search of up to `most` messages."""
    if most <= 0:
        return []
    cuts = [day for days in _AGES if (day := date.today() - timedelta(days)) > since] if most > FETCH_COUNT else []
    # The server goes by its own zone's date, which can be a day behind ours.
    oldest = since - timedelta(1) if since.year > 1970 else None
    return [(first, after) for after, first in pairwise([None, *cuts, oldest])]
