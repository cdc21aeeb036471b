"""The calendars that are kept current, and what has been sent to them."""

import json
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from todo_desktop.store.columns import IN_LIST, listed, read_moment

Outlet = Literal["file", "server"]


class StoredCalendar(NamedTuple):
    id: int
    settings: dict[str, Any]
    synced_at: datetime | None
    problem: str | None
    halted: bool


class Pushed(NamedTuple):
    ours: Mapping[str, Collection[str]]
    arrived: bool = False
    revision: int | None = None
    etag: str | None = None
    note: str | None = None


class Origin(NamedTuple):
    created: datetime
    modified: datetime
    closed: datetime | None
    message_id: str | None


def one(db: Connection, kind: Outlet) -> StoredCalendar | None:
    row = db.execute(
        "SELECT id, settings, synced_at, problem, halted FROM calendars WHERE kind = ?", (kind,)
    ).fetchone()
    return StoredCalendar(row[0], json.loads(row[1]), read_moment(row[2]), row[3], bool(row[4])) if row else None


def save(db: Connection, kind: Outlet, settings: Mapping[str, Any]) -> None:
    db.execute(
        """INSERT INTO calendars (kind, settings) VALUES (?, ?)
           ON CONFLICT DO UPDATE SET settings = excluded.settings, problem = NULL, halted = 0""",
        (kind, json.dumps(settings)),
    )


def delete(db: Connection, kind: Outlet) -> None:
    db.execute("DELETE FROM calendars WHERE kind = ?", (kind,))


def set_synced(db: Connection, calendar: int, now: float) -> None:
    db.execute("UPDATE calendars SET synced_at = ?, problem = NULL, halted = 0 WHERE id = ?", (now, calendar))


def set_problem(db: Connection, calendar: int, problem: str, halted: bool) -> None:
    db.execute("UPDATE calendars SET problem = ?, halted = ? WHERE id = ?", (problem, halted, calendar))


def pushed(db: Connection, calendar: int) -> dict[str, Pushed]:
    rows = db.execute("SELECT uid, ours, arrived, revision, etag, note FROM pushed WHERE calendar = ?", (calendar,))
    return {uid: Pushed(json.loads(ours), bool(arrived), *rest) for uid, ours, arrived, *rest in rows}


def set_pushed(db: Connection, calendar: int, uid: str, row: Pushed | None) -> None:
    if row is None:
        db.execute("DELETE FROM pushed WHERE calendar = ? AND uid = ?", (calendar, uid))
    else:
        db.execute("REPLACE INTO pushed VALUES (?, ?, ?, ?, ?, ?, ?)", (calendar, uid, json.dumps(row.ours), *row[1:]))


def kept(db: Connection) -> list[tuple[int, int]]:
    """The id and revision of each to-do that belongs in a calendar: the accepted ones, and done ones that were sent."""
    query = """SELECT id, revision FROM todos
               WHERE state = 'accepted' OR (state = 'done' AND uid IN (SELECT uid FROM pushed)) ORDER BY id"""
    return [(todo, revision) for todo, revision in db.execute(query)]


def origins(db: Connection, todos: Collection[int]) -> dict[int, Origin]:
    query = f"""SELECT t.id, created, modified, closed, message_id
                FROM todos t LEFT JOIN suggestions s ON s.todo = t.id LEFT JOIN messages m ON m.id = s.message
                WHERE t.id {IN_LIST}"""
    return {
        todo: Origin(
            datetime.fromtimestamp(created, UTC), datetime.fromtimestamp(modified, UTC), read_moment(closed), message_id
        )
        for todo, created, modified, closed, message_id in db.execute(query, (listed(todos),))
    }
