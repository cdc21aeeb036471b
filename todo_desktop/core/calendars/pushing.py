"""One pass over a CalDAV calendar.

There is no queue to lose: an entry is due whenever its to-do's revision or its ETag differs from the one on record.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from todo_desktop.calendars import ical
from todo_desktop.calendars.dav import Client, Overtaken, Refused, Stored
from todo_desktop.calendars.merging import NotOurs, Ours, ServerCopy, marks
from todo_desktop.calendars.types import Entry, Form
from todo_desktop.core.calendars.entries import entries_of, kept_entries
from todo_desktop.store import calendars
from todo_desktop.store.calendars import Pushed

if TYPE_CHECKING:
    from todo_desktop.core.app import App

_TRIES = 3
_DELETED = "It was deleted on the server, and is not sent again."


class Push:
    def __init__(self, app: "App", client: Client, calendar: int, url: str, form: Form) -> None:
        self._app, self._client, self._calendar, self._url, self._form = app, client, calendar, url, form
        with app.store.read() as db:
            self._rows = calendars.pushed(db, calendar)

    def run(self) -> None:
        self._client.check(self._url)
        entries = {entry.uid: entry for entry in kept_entries(self._app) if entry.fits(self._form)}
        there = self._client.fetch(self._url, self._rows, data=False)
        due = [uid for uid in entries | self._rows if not self._is_settled(uid, entries.get(uid), there.get(uid))]
        copies = self._client.fetch(self._url, [uid for uid in due if uid in there])
        for uid in due:
            self._settle(uid, entries.get(uid), copies.get(uid))

    def _is_settled(self, uid: str, entry: Entry | None, stored: Stored | None) -> bool:
        row, etag = self._rows.get(uid), stored.etag if stored else None
        return bool(row and entry and row.revision == entry.sequence and row.etag == etag != "")

    def _settle(self, uid: str, entry: Entry | None, stored: Stored | None) -> None:
        note = "It keeps changing on the server."
        try:
            for _ in range(_TRIES):
                try:
                    if entry is None:
                        return self._withdraw(uid, stored)
                    return self._update(entry, stored) if stored else self._create(entry)
                except Overtaken:
                    stored = self._client.fetch(self._url, [uid]).get(uid)
        except (Refused, NotOurs) as error:
            note = str(error)
        return self._record(uid, self._rows[uid]._replace(revision=None, note=note))

    def _create(self, entry: Entry) -> None:
        row = self._rows.get(entry.uid)
        if row and row.arrived:
            self._record(entry.uid, Pushed(row.ours, True, entry.sequence, None, _DELETED))
            return
        ours = {part: [mark] for part, mark in marks(ical.component(entry, self._form)).items()}
        self._expect(entry.uid, ours)
        self._client.create(self._url, entry.uid, ical.render([entry], self._form))
        self._record(entry.uid, Pushed(ours, True, entry.sequence, ""))

    def _update(self, entry: Entry, stored: Stored) -> None:
        copy = ServerCopy(stored.data, entry.uid)
        if (current := self._take_back(entry, copy.marks["status"])) is None:
            return
        entry, before = current, self._rows[entry.uid]
        merge = copy.merge(ical.component(entry, self._form), before.ours)
        if merge.data:
            self._expect(entry.uid, merge.ours)
            try:
                self._client.replace(self._url, entry.uid, stored, merge.data)
            except (Overtaken, Refused):
                self._record(entry.uid, before)
                raise
        note = f"Changed on both sides. The server keeps its own {' and '.join(merge.conflicts)}."
        etag = "" if merge.data else stored.etag  # A server may rework what it is given, so that is read once more.
        self._record(entry.uid, Pushed(merge.ours, True, entry.sequence, etag, note if merge.conflicts else None))

    def _withdraw(self, uid: str, stored: Stored | None) -> None:
        with suppress(NotOurs):
            if stored and ServerCopy(stored.data, uid).is_untouched(self._rows[uid].ours):
                self._client.replace(self._url, uid, stored, None)
        self._record(uid, None)

    def _take_back(self, entry: Entry, status: str) -> Entry | None:
        """A task that was completed or reopened on the server is so here too. None if it has just left the list."""
        row = self._rows[entry.uid]
        if self._form == "event" or status in ("cancelled", *row.ours["status"]):
            return entry
        with self._app.store.write():
            if not any(todo.state in ("accepted", "done") for todo in self._app.todos.some([entry.id])):
                return None
            (self._app.triage.done if status == "done" else self._app.triage.accept)([entry.id])
            self._record(entry.uid, row._replace(ours={**row.ours, "status": [status]}, revision=None))
            return entries_of(self._app, [self._app.todos.get(entry.id)])[0]

    def _expect(self, uid: str, coming: Ours) -> None:
        """Noted before a write, so that one whose answer is lost is not later taken for someone else's change."""
        row = self._rows.get(uid, Pushed({}))
        either = {part: sorted({*row.ours.get(part, ()), *coming[part]}) for part in coming}
        self._record(uid, row._replace(ours=either, revision=None))

    def _record(self, uid: str, row: Pushed | None) -> None:
        if row != self._rows.get(uid):
            with self._app.store.write() as db:
                calendars.set_pushed(db, self._calendar, uid, row)
        if row:
            self._rows[uid] = row
