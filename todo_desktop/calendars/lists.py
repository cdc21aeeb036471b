"""Entries as CSV, Markdown, todo.txt and JSON. In each, mail text stays text."""

import csv
import io
import json
import re
from collections.abc import Sequence
from datetime import date, datetime

from todo_desktop.calendars.types import Entry, ListFormat

_COLUMNS = ("id", "title", "due", "kind", "status", "person", "subject", "sentence", "link", "uid")
# After a semicolon too, which is where spreadsheets start a new cell in much of the world.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$^=]")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+.)])")
_TODOTXT_TAG = re.compile(r"(?<!\S)(?:[+@]|[^\W\d][\w-]*:(?!//))(?=\S)")


def render(entries: Sequence[Entry], format: ListFormat) -> bytes:
    match format:
        case "csv":
            text = _csv(entries)
        case "json":
            text = json.dumps([_record(entry) for entry in entries], indent=2, ensure_ascii=False) + "\n"
        case "markdown":
            text = "".join(map(_markdown, entries))
        case "todotxt":
            text = "".join(map(_todotxt, entries))
    return text.encode()


def _record(entry: Entry) -> dict[str, object]:
    return {name: getattr(entry, name) or None for name in _COLUMNS} | {"due": entry.due and entry.due.isoformat()}


def _csv(entries: Sequence[Entry]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(_COLUMNS)
    for entry in entries:
        cells = _record(entry) | {"due": _local(entry.due)}
        writer.writerow(_FORMULA.sub(r"\1'", str(cell or "")) for cell in cells.values())
    return sheet.getvalue()


def _markdown(entry: Entry) -> str:
    def plain(text: str) -> str:
        return _OPENS_A_BLOCK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))

    notes = "; ".join(filter(None, (plain(entry.person), f"due {_local(entry.due)}" if entry.due else "")))
    line = f"- [{' ' if entry.status == 'open' else 'x'}] {plain(entry.title)}{notes and f' ({notes})'}\n"
    source = " ".join(filter(None, (plain(entry.sentence), entry.link and f"[mail]({entry.link})")))
    return line + (source and f"  > {source}\n")


def _todotxt(entry: Entry) -> str:
    """The date in front keeps a title from being read as a priority or as the mark of a finished task."""
    day, _, hour = _local(entry.due).partition(" ")
    words = (
        f"x {entry.closed.astimezone():%Y-%m-%d}" if entry.closed else "",
        f"{entry.created.astimezone():%Y-%m-%d}",
        _TODOTXT_TAG.sub(r"\g<0> ", entry.title),
        f"@{entry.kind}",
        day and f"due:{day}",
        hour and f"at:{hour.replace(':', '')}",
        entry.link,
    )
    return " ".join(filter(None, words)) + "\n"


def _local(due: date | datetime | None) -> str:
    return f"{due.astimezone():%Y-%m-%d %H:%M}" if isinstance(due, datetime) else due.isoformat() if due else ""
