"""Mail in the corpus format: gzipped JSON, one message a line. `docs/model.md` lists the fields."""

import gzip
import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from lhs_runtime.checkpoint import SHIPPED
from lhs_runtime.types import Message, ModelError, Person, Span

Row = dict[str, Any]

WRITTEN = SHIPPED / "corpus" / "written-extra.jsonl.gz"
"""Training mail that was written for this project, and ships with it."""


@dataclass(frozen=True, slots=True)
class Item:
    """A to-do or an update."""

    label: str
    title: str
    trigger: Span
    support: tuple[Span, ...]
    assignees: tuple[str, ...]
    due_words: Span | None
    due: str | None


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    message: Message
    owner: str
    category: str | None
    items: tuple[Item, ...]
    has_support: bool
    """Only real mail was labelled with supporting sentences."""
    keyphrases: tuple[str, ...]
    ranked: tuple[Span, ...]
    soft: dict[Span, list[float]]
    """A teacher's probability of each label, for each sentence."""


def read_rows(path: Path) -> list[Row]:
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as lines:
            return [json.loads(line) for line in lines if line.strip()]
    except (gzip.BadGzipFile, EOFError, ValueError) as error:
        raise ModelError(f"{path} is not gzipped UTF-8 with one JSON object a line.") from error


def read_records(*paths: Path) -> list[Record]:
    records = []
    for path in paths:
        for number, row in enumerate(read_rows(path), 1):
            try:
                records.append(as_record(row))
            except (KeyError, TypeError, ValueError) as error:
                raise ModelError(f"{path}, message {number}: a field is missing or malformed ({error}).") from error
    return records


def as_record(row: Row) -> Record:
    def person(fields: Row) -> Person:
        return Person(fields["name"], fields["address"].lower())

    def item(fields: Row) -> Item:
        due = fields.get("due") or {}
        return Item(
            label=fields.get("doer") or fields["change"],
            title=fields["title"],
            trigger=Span(*fields["trigger"]),
            support=tuple(Span(*span) for span in fields.get("support", ())),
            assignees=tuple(address.lower() for address in fields.get("assignees", ())),
            due_words=Span(*due["span"]) if due.get("span") else None,
            due=due.get("date"),
        )

    message = Message(
        sender=person(row["from"]),
        to=tuple(map(person, row["to"])),
        cc=tuple(map(person, row["cc"])),
        subject=row["subject"],
        date=datetime.fromisoformat(row["date"]),
        text=row["body"],
        previous=row["previous"],
    )
    return Record(
        id=row["id"],
        message=message,
        owner=row.get("owner", "").lower(),
        category=row.get("class"),
        items=tuple(map(item, [*row.get("todos", ()), *row.get("updates", ())])),
        has_support="message_id" in row and "soft" not in row,
        keyphrases=tuple(row.get("keyphrases", ())),
        ranked=tuple(Span(*span) for span in row.get("ranked", ())),
        soft={Span(start, end): values for start, end, values in row.get("soft", ())},
    )
