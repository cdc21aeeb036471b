"""The record of what the user did. Undoing an operation marks it, and deletes nothing."""

import json
from sqlite3 import Connection
from typing import NamedTuple

from todo_desktop.store.todos import Fields


class Correction(NamedTuple):
    todo: int | None
    before: Fields
    after: Fields


class Operation(NamedTuple):
    id: int
    verb: str
    corrections: list[Correction]


def record(db: Connection, verb: str, corrections: list[Correction], now: float) -> None:
    """Each correction is tied to the message and the prediction that its to-do rests on at this moment."""
    operation = db.execute("INSERT INTO operations (verb, at) VALUES (?, ?)", (verb, now)).lastrowid
    db.executemany(
        """INSERT INTO corrections (operation, todo, message, finding, reason, before, after) VALUES (
            :operation, :todo,
            (SELECT message FROM suggestions WHERE todo = :todo), (SELECT finding FROM suggestions WHERE todo = :todo),
            (SELECT reason FROM todos WHERE id = :todo), :before, :after)""",
        (
            {"operation": operation, "todo": todo, "before": json.dumps(before), "after": json.dumps(after)}
            for todo, before, after in corrections
        ),
    )


def latest(db: Connection) -> Operation | None:
    """The latest that has not been undone."""
    row = db.execute("SELECT id, verb FROM operations WHERE NOT undone ORDER BY id DESC LIMIT 1").fetchone()
    if row is None:
        return None
    parts = db.execute("SELECT todo, before, after FROM corrections WHERE operation = ?", (row["id"],))
    corrections = [Correction(todo, json.loads(before), json.loads(after)) for todo, before, after in parts]
    return Operation(row["id"], row["verb"], corrections)


def mark_undone(db: Connection, operation: int) -> None:
    db.execute("UPDATE operations SET undone = 1 WHERE id = ?", (operation,))


def drop_empty_operations(db: Connection) -> None:
    db.execute("DELETE FROM operations WHERE id NOT IN (SELECT operation FROM corrections)")
