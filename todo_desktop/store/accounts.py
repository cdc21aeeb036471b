"""Accounts, and how far each of their folders has been read."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from todo_desktop.store.database import Connection


class StoredAccount(NamedTuple):
    id: int
    address: str
    settings: dict[str, Any]
    synced_at: datetime | None
    problem: str | None


class Cursor(NamedTuple):
    folder: int
    mark: int | None
    since: date | None


def every(db: Connection) -> list[StoredAccount]:
    rows = db.execute("SELECT id, address, settings, synced_at, problem FROM accounts ORDER BY id")
    return [
        StoredAccount(id, address, json.loads(settings), synced_at and datetime.fromisoformat(synced_at), problem)
        for id, address, settings, synced_at, problem in rows
    ]


def insert(db: Connection, address: str, settings: dict[str, Any]) -> int:
    sql = "INSERT INTO accounts (address, settings) VALUES (?, ?) RETURNING id"
    return int(db.execute(sql, (address, json.dumps(settings))).fetchall()[0][0])


def set_settings(db: Connection, account: int, settings: dict[str, Any]) -> None:
    db.execute("UPDATE accounts SET settings = ?, problem = NULL WHERE id = ?", (json.dumps(settings), account))


def set_synced(db: Connection, account: int, when: datetime) -> None:
    db.execute("UPDATE accounts SET synced_at = ?, problem = NULL WHERE id = ?", (when.isoformat(), account))


def set_problem(db: Connection, account: int, problem: str) -> None:
    db.execute("UPDATE accounts SET problem = ? WHERE id = ?", (problem, account))


def forget_cursors(db: Connection, account: int, *, but: str | None = None) -> None:
    db.execute("DELETE FROM folders WHERE account_id = ? AND name IS NOT ?", (account, but))


def folder_name(db: Connection, folder: int) -> str | None:
    """None once its cursor has been forgotten."""
    return next((name for (name,) in db.execute("SELECT name FROM folders WHERE id = ?", (folder,)).fetchall()), None)


def cursor(db: Connection, account: int, name: str, validity: int) -> Cursor:
    """A folder that is new, or whose messages were renumbered, starts from nothing."""
    key = (account, name, validity)
    db.execute("DELETE FROM folders WHERE account_id = ? AND name = ? AND validity != ?", key)
    find = "SELECT id, mark, since FROM folders WHERE account_id = ? AND name = ? AND validity = ?"
    make = "INSERT INTO folders (account_id, name, validity) VALUES (?, ?, ?) RETURNING id, mark, since"
    [(folder, mark, since)] = db.execute(find, key).fetchall() or db.execute(make, key).fetchall()
    return Cursor(folder, mark, since and date.fromisoformat(since))


def advance(db: Connection, folder: int, mark: int, since: date) -> None:
    db.execute("UPDATE folders SET mark = ?, since = ? WHERE id = ?", (mark, since.isoformat(), folder))


def unfetched(db: Connection, folder: int, uids: Sequence[int]) -> list[int]:
    """Those of `uids` that were never asked for, in the same order."""
    sql = """SELECT value FROM json_each(?)
             WHERE NOT EXISTS (SELECT 1 FROM fetched WHERE folder_id = ? AND uid = value) ORDER BY key"""
    return [uid for (uid,) in db.execute(sql, (json.dumps(uids), folder))]


def set_fetched(db: Connection, folder: int, uids: Iterable[int]) -> None:
    db.executemany("REPLACE INTO fetched (folder_id, uid) VALUES (?, ?)", ((folder, uid) for uid in uids))


def set_refused(db: Connection, folder: int, uids: Collection[int], now: datetime) -> None:
    """They are due again in the next pass, and then after 5, 20, 80 minutes and so on, up to some days."""
    db.executemany(
        """INSERT INTO fetched (folder_id, uid, refusals, retry_at) VALUES (?, ?, 1, ?)
           ON CONFLICT DO UPDATE
           SET retry_at = excluded.retry_at + (75 << 2 * min(refusals, 6)), refusals = refusals + 1""",
        ((folder, uid, now.timestamp()) for uid in uids),
    )


def due_again(db: Connection, folder: int, now: datetime, limit: int) -> list[int]:
    sql = """SELECT uid FROM fetched INDEXED BY fetched_again
             WHERE folder_id = ? AND retry_at <= ? ORDER BY retry_at LIMIT ?"""
    return [uid for (uid,) in db.execute(sql, (folder, now.timestamp(), limit))]
