"""Printing text that came from mail, a server or a file name."""

import argparse
import json
import re
import sys
from collections.abc import Mapping
from datetime import date, datetime
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from lhs_runtime.types import Span

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_LINE_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line, with every character that a terminal would obey spelt out."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], _LINE_BREAKS.sub(" ", text))


def say(text: str) -> None:
    print(inert(text))


def complain(text: str) -> None:
    print(inert(text), file=sys.stderr)


def emit(record: Mapping[str, object]) -> None:
    """One line of JSON, all in ASCII, which makes it inert too."""
    print(json.dumps(record, default=lambda day: day.isoformat()))


def source_record(span: "Span", text: str) -> dict[str, object]:
    return {"start": span.start, "end": span.end, "text": text}


def day_words(due: date | datetime) -> str:
    """A time is shown in the user's zone."""
    return f"{due.astimezone():%a %Y-%m-%d %H:%M}" if isinstance(due, datetime) else f"{due:%a %Y-%m-%d}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
