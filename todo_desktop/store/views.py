"""The list as the user sees it: their own values laid over the suggestions."""

import json
import re
from collections.abc import Collection
from datetime import datetime, timedelta
from sqlite3 import Connection, Row

from lhs_runtime.types import DOERS, Person, Span
from todo_desktop.store.columns import IN_LIST, listed, read_due, read_moment, read_spans
from todo_desktop.store.types import Role, Source, Todo, View

_ROWS = """
    WITH merged AS (
        SELECT t.id, uid, revision, state, reason, closed, created, message, subject, person_name, person_address,
            confidence, last_mail, s.due AS mail_due,
            ifnull(t.kind, s.kind) AS kind,
            ifnull(t.title, s.title) AS title,
            nullif(ifnull(t.due, s.due), '') AS due,
            iif(t.due IS NULL, previous_due, NULL) AS previous_due,
            ifnull(maybe, 0) AND state = 'suggested' AS maybe,
            iif(closed IS NULL AND news_finding IS NOT answered_news, news, NULL) AS news,
            iif(closed IS NULL AND snoozed_until > :now, snoozed_until, NULL) AS snoozed_until,
            state = 'suggested' AND ifnull(incoming AND person_address IN muted, 0) AS hidden
        FROM todos t LEFT JOIN suggestions s ON s.todo = t.id
    ), rows AS (SELECT *, iif(length(due) > 10, date(due, :zone), due) AS day FROM merged)"""

_AWAKE = "snoozed_until IS NULL"
_LISTED = f"state = 'accepted' AND {_AWAKE}"
_NEWEST = "ifnull(last_mail, created) DESC, id"
_SOONEST = f"day NULLS LAST, length(due) = 10, datetime(due), {_NEWEST}"
_VIEWS = {
    View.REVIEW: (f"{_AWAKE} AND NOT maybe AND (state = 'suggested' OR news IN ('done', 'cancelled'))", _NEWEST),
    View.MAYBE: (f"{_AWAKE} AND maybe", _NEWEST),
    View.TODAY: (f"{_LISTED} AND day <= :today", _SOONEST),
    View.UPCOMING: (f"{_LISTED} AND day > :today", _SOONEST),
    View.PROMISED: (f"{_LISTED} AND kind = 'commitment'", _SOONEST),
    View.ASKED: (f"{_LISTED} AND kind = 'request'", _SOONEST),
    View.WAITING: (f"{_LISTED} AND kind = 'waiting'", _SOONEST),
    View.SNOOZED: (f"NOT {_AWAKE}", "snoozed_until, id"),
    View.DONE: ("state = 'done'", "closed DESC, id"),
    View.DISMISSED: ("state = 'dismissed'", "closed DESC, id"),
    View.OPEN: ("closed IS NULL", _SOONEST),
    View.ALL: ("1", "id"),
}
_COLUMNS = """id, uid, revision, state, kind, title, due, previous_due, mail_due, news, person_name, person_address,
    message, subject, confidence, maybe, last_mail, snoozed_until, reason"""
_WORD = re.compile(r"[^\W_]+")
_LARGEST_ID = 2**63 - 1


def select(db: Connection, view: View, now: datetime, search: str, limit: int, offset: int) -> list[Todo]:
    condition, order = _VIEWS[view]
    query = f"""{_ROWS} SELECT {_COLUMNS} FROM rows WHERE {_shown(search)} AND {condition}
        ORDER BY {order} LIMIT :limit OFFSET :offset"""
    return [_todo(row) for row in db.execute(query, _parameters(now, search) | {"limit": limit, "offset": offset})]


def counts(db: Connection, now: datetime, search: str) -> dict[View, int]:
    sums = ", ".join(f"count(*) FILTER (WHERE {condition})" for condition, _ in _VIEWS.values())
    row = db.execute(f"{_ROWS} SELECT {sums} FROM rows WHERE {_shown(search)}", _parameters(now, search)).fetchone()
    return dict(zip(_VIEWS, row, strict=True))


def one(db: Connection, todo: int, now: datetime) -> Todo | None:
    if not 0 < todo <= _LARGEST_ID:
        return None
    row = db.execute(f"{_ROWS} SELECT {_COLUMNS} FROM rows WHERE id = :id", _parameters(now) | {"id": todo}).fetchone()
    return _todo(row) if row else None


def some(db: Connection, todos: Collection[int], now: datetime) -> list[Todo]:
    query = f"{_ROWS} SELECT {_COLUMNS} FROM rows WHERE NOT hidden AND id IN (SELECT value FROM json_each(:ids))"
    return [_todo(row) for row in db.execute(f"{query} ORDER BY id", _parameters(now) | {"ids": listed(todos)})]


def sources(db: Connection, todos: Collection[int]) -> dict[int, list[Source]]:
    marks: dict[int, dict[int, list[tuple[Span, Role]]]] = {todo: {} for todo in todos}
    ids = (listed(todos),)
    own = db.execute(f"SELECT id, picked_from, sources FROM todos WHERE sources IS NOT NULL AND id {IN_LIST}", ids)
    chosen = own.fetchall()
    for todo, picked_from, _ in chosen:
        if picked_from:
            marks[todo][picked_from] = []
    for row in db.execute(
        f"""SELECT todo, message, label, sources, due_words FROM evidence JOIN findings ON id = finding
            WHERE todo {IN_LIST} ORDER BY todo, position""",
        ids,
    ):
        spans = read_spans(row["sources"])
        found = marks[row["todo"]].setdefault(row["message"], [])
        found += _sentences(spans) if row["label"] in DOERS else [(spans[0], "update")]
        if row["due_words"]:
            found.append((Span(*json.loads(row["due_words"])), "deadline"))
    for todo, _, choice in chosen:
        for message, pairs in json.loads(choice).items():
            kept = [mark for mark in marks[todo].get(int(message), ()) if mark[1] in ("deadline", "update")]
            marks[todo][int(message)] = [*_sentences([Span(*pair) for pair in pairs]), *kept]
    cited = {message for by_message in marks.values() for message in by_message}
    texts = dict(db.execute(f"SELECT id, text FROM messages WHERE id {IN_LIST}", (listed(cited),)).fetchall())
    return {
        todo: [
            Source(message, span, span.of(texts[message]), role)
            for message, found in by_message.items()
            if message in texts
            for span, role in found
        ]
        for todo, by_message in marks.items()
    }


def _sentences(spans: Collection[Span]) -> list[tuple[Span, Role]]:
    return [(span, "support" if n else "trigger") for n, span in enumerate(spans)]


def _shown(search: str) -> str:
    matching = " AND id IN (SELECT rowid FROM search WHERE search MATCH :search)" if search.strip() else ""
    return f"NOT hidden{matching}"


def _parameters(now: datetime, search: str = "") -> dict[str, object]:
    return {
        "now": now.timestamp(),
        "today": now.date().isoformat(),
        "zone": f"{(now.utcoffset() or timedelta()).total_seconds():+} seconds",
        "search": " ".join(f'"{word}"*' for word in _WORD.findall(search)) or '""',
    }


def _todo(row: Row) -> Todo:
    number, uid, revision, state, kind, title, due, previous_due, mail_due, news, name, address, *rest = row
    message, subject, confidence, maybe, last_mail, snoozed_until, reason = rest
    return Todo(
        id=number,
        uid=uid,
        revision=revision,
        state=state,
        kind=kind,
        title=title,
        due=read_due(due),
        previous_due=read_due(previous_due),
        mail_due=read_due(mail_due),
        news=news,
        person=None if address is None else Person(name, address),
        message=message,
        subject=subject or "",
        confidence=1.0 if confidence is None else confidence,
        maybe=bool(maybe),
        last_mail=read_moment(last_mail),
        snoozed_until=read_moment(snoozed_until),
        reason=reason,
    )
