"""Messages, the threads that they form, and the accounts that hold them."""

import json
from collections.abc import Collection, Mapping
from dataclasses import astuple
from datetime import datetime
from sqlite3 import Connection, Row

from lhs_runtime.types import Action, Analysis, Message, Person, Span, Task, Update
from todo_desktop.store.columns import IN_LIST, due_text, listed, seconds
from todo_desktop.store.types import StoredMessage


def find(db: Connection, fingerprint: str) -> StoredMessage | None:
    row = db.execute("SELECT * FROM messages WHERE fingerprint = ?", (fingerprint,)).fetchone()
    return _stored(row) if row else None


def one(db: Connection, message: int) -> StoredMessage | None:
    row = db.execute("SELECT * FROM messages WHERE id = ?", (message,)).fetchone()
    return _stored(row) if row else None


def conversation(db: Connection, message: int) -> list[StoredMessage]:
    query = "SELECT * FROM messages WHERE thread = (SELECT thread FROM messages WHERE id = ?) ORDER BY written, id"
    return [_stored(row) for row in db.execute(query, (message,))]


def passed_over(db: Connection, skipped: bool, limit: int, offset: int) -> list[StoredMessage]:
    query = """
        SELECT * FROM messages m
        WHERE (skipped IS NOT NULL) = ?
            AND NOT EXISTS (SELECT 1 FROM findings f JOIN evidence e ON e.finding = f.id WHERE f.message = m.id)
            AND NOT EXISTS (SELECT 1 FROM todos WHERE picked_from = m.id)
        ORDER BY written DESC LIMIT ? OFFSET ?"""
    return [_stored(row) for row in db.execute(query, (skipped, limit, offset))]


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM messages").fetchone()[0])


def threads_of(db: Connection, messages: Collection[int]) -> set[int]:
    return {thread for (thread,) in db.execute(f"SELECT thread FROM messages WHERE id {IN_LIST}", (listed(messages),))}


def threads_with(db: Connection, addresses: Collection[str]) -> set[int]:
    query = "SELECT thread FROM messages WHERE instr(people, ?)"
    return {thread for address in addresses for (thread,) in db.execute(query, (json.dumps(address),))}


def insert(
    db: Connection,
    message: Message,
    *,
    fingerprint: str,
    message_id: str | None,
    ancestors: Collection[str],
    quoted: str,
) -> int:
    """It starts out in a thread of its own, unread by the model."""
    values = {
        "fingerprint": fingerprint,
        "written": seconds(message.date),
        "date": due_text(message.date),
        "message_id": message_id,
        "ancestors": listed(ancestors),
        "people": listed((message.sender, message.to, message.cc)),
        "subject": message.subject,
        "text": message.text,
        "previous": message.previous,
        "quoted": quoted,
    }
    query = f"INSERT INTO messages (thread, actions, {', '.join(values)}) VALUES (0, '[]', :{', :'.join(values)})"
    added = db.execute(query, values).lastrowid
    assert added is not None
    db.execute("UPDATE messages SET thread = id WHERE id = ?", (added,))
    return added


def join_thread(db: Connection, message: int, keys: Mapping[str, bool]) -> None:
    """`keys` says of each key whether the message seeks it. The threads that this connects become one."""
    threads = {message}
    holders = "SELECT thread FROM thread_keys JOIN messages m ON m.id = message WHERE key = ? AND seeks = ?"
    for key, seeks in keys.items():
        if seeker := db.execute(f"{holders} LIMIT 1", (key, True)).fetchone():
            threads.add(seeker["thread"])  # Every holder of a key that is sought is in one thread already.
        elif seeks:
            threads.update(thread for (thread,) in db.execute(holders, (key, False)))
        db.execute("INSERT INTO thread_keys VALUES (?, ?, ?)", (key, seeks, message))
    oldest = min(threads)
    db.execute(f"UPDATE messages SET thread = ? WHERE thread {IN_LIST}", (oldest, listed(threads - {oldest})))


def save_analysis(db: Connection, message: int, analysis: Analysis, model: str) -> None:
    db.execute(
        "UPDATE messages SET skipped = ?, category = ?, actions = ? WHERE id = ?",
        (analysis.skipped, analysis.category, listed(map(astuple, analysis.actions)), message),
    )
    findings: list[Task | Update] = [*analysis.tasks, *analysis.updates]
    for found in findings:
        label, assignees = (found.doer, found.assignees) if isinstance(found, Task) else (found.change, ())
        db.execute(
            "INSERT INTO findings (message, model, label, assignees, title, confidence, maybe, sources, due, due_words)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(message, model, label, listed(assignees), found.title, found.confidence, found.maybe),
                *(listed(found.sources), due_text(found.due), listed(found.due_words) if found.due_words else None),
            ),
        )


def add_copy(db: Connection, message: int, account: int | None) -> None:
    db.execute("INSERT OR IGNORE INTO copies VALUES (?, ?)", (message, account))


def held_only_by(db: Connection, account: int) -> list[int]:
    query = "SELECT message FROM copies GROUP BY message HAVING count(*) = 1 AND max(account) = ?"
    return [message for (message,) in db.execute(query, (account,))]


def delete(db: Connection, messages: Collection[int]) -> None:
    """Their findings and corrections go with them."""
    db.execute(f"DELETE FROM messages WHERE id {IN_LIST}", (listed(messages),))


def read_message(row: Row) -> Message:
    sender, to, cc = json.loads(row["people"])
    return Message(
        sender=Person(*sender),
        to=tuple(Person(*person) for person in to),
        cc=tuple(Person(*person) for person in cc),
        subject=row["subject"],
        date=datetime.fromisoformat(row["date"]) if row["date"] else None,
        text=row["text"],
        previous=row["previous"],
    )


def _stored(row: Row) -> StoredMessage:
    return StoredMessage(
        id=row["id"],
        message=read_message(row),
        message_id=row["message_id"],
        quoted=row["quoted"],
        skipped=row["skipped"],
        category=row["category"],
        actions=tuple(
            Action(subject, predicate, thing, Span(*sentence), highlight)
            for subject, predicate, thing, sentence, highlight in json.loads(row["actions"])
        ),
    )
