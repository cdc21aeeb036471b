"""The user's side of a to-do: its identity, its state and their edits."""

from collections.abc import Collection, Mapping
from sqlite3 import Connection
from typing import Any
from uuid import uuid4

from todo_desktop.store.columns import IN_LIST, listed

Fields = Mapping[str, Any]
"""Columns of `todos`, and their values."""


def create(db: Connection, now: float) -> int:
    added = db.execute(
        "INSERT INTO todos (uid, created, modified) VALUES (?, ?, ?)", (str(uuid4()), now, now)
    ).lastrowid
    assert added is not None
    return added


def fields(db: Connection, todo: int) -> Fields:
    return dict(db.execute("SELECT * FROM todos WHERE id = ?", (todo,)).fetchone())


def update(db: Connection, todo: int, values: Fields, now: float) -> None:
    """With no values it only notes that the to-do has changed."""
    assignments = "".join(f"{name} = ?, " for name in values)
    query = f"UPDATE todos SET {assignments}revision = revision + 1, modified = ? WHERE id = ?"
    db.execute(query, (*values.values(), now, todo))
    if not values or "title" in values:
        _index(db, todo)


def delete(db: Connection, todos: Collection[int]) -> None:
    db.execute(f"DELETE FROM todos WHERE id {IN_LIST}", (listed(todos),))


def purge_index(db: Connection) -> None:
    """Until this is done, the search index keeps the words of deleted rows."""
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")


def _index(db: Connection, todo: int) -> None:
    db.execute(
        """INSERT OR REPLACE INTO search (rowid, words)
            SELECT t.id,
                printf('%s %s %s %s %s', ifnull(t.title, s.title), person_name, person_address, s.subject, text)
            FROM todos t LEFT JOIN suggestions s ON s.todo = t.id LEFT JOIN messages m ON m.id = s.message
            WHERE t.id = ?""",
        (todo,),
    )
