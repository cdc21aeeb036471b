"""What goes into the judging of a thread, and what comes out of it."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection, Row
from typing import NamedTuple

from lhs_runtime.ownership import Kind
from lhs_runtime.types import DOERS, Change, Message, Person, Task, Update
from todo_desktop.store.columns import IN_LIST, due_text, listed, read_due, read_spans
from todo_desktop.store.messages import read_message
from todo_desktop.store.types import Due

_TOUCHED = "state != 'suggested' OR coalesce(t.kind, t.title, t.due, t.sources, snoozed_until) IS NOT NULL"
_FINISHED = "iif(state = 'done' OR reason = 'already_done', closed, NULL)"


class Claim(NamedTuple):
    """A to-do that the user has acted on. It is never merged away or split."""

    todo: int
    finished: float | None


class Prediction(NamedTuple):
    id: int
    found: Task | Update
    claim: Claim | None


class Pick(NamedTuple):
    """A to-do that the user made from a message."""

    claim: Claim
    kind: Kind
    title: str


@dataclass(frozen=True, slots=True)
class Letter:
    """A message of a thread, and all that was found in it."""

    id: int
    message: Message
    written: float
    fingerprint: str
    message_id: str | None
    ancestors: list[str]
    predictions: list[Prediction] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    message: int
    finding: int | None
    subject: str
    person: Person | None
    incoming: bool
    kind: Kind
    title: str
    due: Due | None
    previous_due: Due | None
    confidence: float
    maybe: bool
    last_mail: float
    news: Change | None
    news_finding: int | None
    evidence: Sequence[int]


def letters(db: Connection, thread: int) -> list[Letter]:
    """Empty if nothing was found in any of the thread's messages."""
    findings = db.execute(
        f"""SELECT f.*, t.id AS todo, {_TOUCHED} AS touched, {_FINISHED} AS finished
            FROM messages m JOIN findings f ON f.message = m.id
            LEFT JOIN evidence e ON e.finding = f.id LEFT JOIN todos t ON t.id = e.todo
            WHERE thread = ? ORDER BY f.id""",
        (thread,),
    ).fetchall()
    picks = db.execute(
        f"""SELECT picked_from, t.id, {_FINISHED}, kind, title FROM messages m JOIN todos t ON picked_from = m.id
            WHERE thread = ? ORDER BY t.id""",
        (thread,),
    ).fetchall()
    if not findings and not picks:
        return []
    by_id = {
        row["id"]: Letter(
            row["id"],
            read_message(row),
            row["written"],
            row["fingerprint"],
            row["message_id"],
            json.loads(row["ancestors"]),
        )
        for row in db.execute("SELECT * FROM messages WHERE thread = ?", (thread,))
    }
    for row in findings:
        claim = Claim(row["todo"], row["finished"]) if row["touched"] else None
        by_id[row["message"]].predictions.append(Prediction(row["id"], _finding(row), claim))
    for message, todo, finished, kind, title in picks:
        by_id[message].picks.append(Pick(Claim(todo, finished), kind, title))
    return list(by_id.values())


def links(db: Connection, thread: int) -> dict[int, int]:
    """The to-do that each of the thread's tasks counts toward."""
    query = """
        SELECT finding, todo FROM messages m JOIN findings f ON f.message = m.id JOIN evidence ON finding = f.id
        WHERE thread = ? AND label IN ('sender', 'recipient')"""
    return dict(db.execute(query, (thread,)).fetchall())


def resting_on(db: Connection, threads: Collection[int]) -> set[int]:
    query = f"SELECT todo FROM messages m JOIN suggestions ON message = m.id WHERE thread {IN_LIST}"
    return {todo for (todo,) in db.execute(query, (listed(threads),))}


def unfounded(db: Connection, todos: Collection[int]) -> set[int]:
    """Those of `todos` that are gone, or whose mail is."""
    query = f"SELECT todo FROM suggestions WHERE todo {IN_LIST}"
    return set(todos) - {todo for (todo,) in db.execute(query, (listed(todos),))}


def current_news(db: Connection, todo: int) -> int | None:
    row = db.execute("SELECT news_finding FROM suggestions WHERE todo = ?", (todo,)).fetchone()
    return row[0] if row else None


def save(db: Connection, todo: int, suggestion: Suggestion) -> bool:
    """Returns whether it differs from what was there."""
    name, address = suggestion.person or (None, None)
    plain = "message finding subject incoming kind title confidence maybe last_mail news news_finding"
    values = {column: getattr(suggestion, column) for column in plain.split()} | {
        "todo": todo,
        "person_name": name,
        "person_address": address,
        "due": due_text(suggestion.due),
        "previous_due": due_text(suggestion.previous_due),
    }
    before = db.execute("SELECT * FROM suggestions WHERE todo = ?", (todo,)).fetchone()
    cited = db.execute("SELECT finding FROM evidence WHERE todo = ? ORDER BY position", (todo,))
    if [finding for (finding,) in cited] == list(suggestion.evidence) and before and dict(before) == values:
        return False
    db.execute(f"INSERT OR REPLACE INTO suggestions ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    db.execute("DELETE FROM evidence WHERE todo = ?", (todo,))
    db.executemany(
        "INSERT OR REPLACE INTO evidence VALUES (?, ?, ?)",
        ((finding, todo, position) for position, finding in enumerate(suggestion.evidence)),
    )
    return True


def _finding(row: Row) -> Task | Update:
    common = {
        "title": row["title"],
        "confidence": row["confidence"],
        "maybe": bool(row["maybe"]),
        "sources": read_spans(row["sources"]),
        "due": read_due(row["due"]),
    }
    if row["label"] in DOERS:
        return Task(doer=row["label"], assignees=tuple(json.loads(row["assignees"])), **common)
    return Update(change=row["label"], **common)
