"""How values are written in columns."""

import json
from collections.abc import Iterable
from datetime import UTC, date, datetime

from lhs_runtime.types import Span
from todo_desktop.store.types import Due

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes one parameter, made by `listed`, however long the list is."""

_LATEST = 2.0**32


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def due_text(due: Due | None) -> str | None:
    return due.isoformat() if due else None


def read_due(text: str | None) -> Due | None:
    if not text:
        return None
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


def seconds(moment: datetime | None) -> float:
    """Kept within what every platform can turn back into a date, since a Date header can say anything."""
    return min(max(moment.timestamp(), 0), _LATEST) if moment else 0


def read_moment(value: float | None) -> datetime | None:
    return datetime.fromtimestamp(value, UTC) if value else None


def read_spans(text: str) -> tuple[Span, ...]:
    return tuple(Span(*span) for span in json.loads(text))
