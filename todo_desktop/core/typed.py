"""Reading what the user types: titles, deadlines and addresses."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime

from todo_desktop.errors import UserError
from todo_desktop.store.types import Due

LONGEST_TITLE = 500

_PICKED_TITLE = 120
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d[\d:.+Z-]*)?")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_YEARS = range(1971, 2100)


def read_title(text: str) -> str:
    title = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())
    if not title:
        raise UserError("A to-do needs a title.")
    if len(title) > LONGEST_TITLE:
        raise UserError(f"A title can have at most {LONGEST_TITLE} characters.")
    return title


def title_from(selected: str) -> str:
    return textwrap.shorten(selected, _PICKED_TITLE, placeholder="…").rstrip(".") or selected


def read_deadline(words: str, now: datetime, day_first: bool | None) -> Due | None:
    words = words.strip()
    if words.casefold() in ("", "none"):
        return None
    due: Due | None
    if iso := _ISO.fullmatch(words):
        try:
            due = datetime.fromisoformat(words) if iso["time"] else date.fromisoformat(words)
        except ValueError:
            due = None
    else:
        from lhs_runtime.text.dates import resolve

        due = resolve(words, now, day_first=day_first)
    if due is None or due.year not in _YEARS:
        raise UserError(f'Cannot tell which day "{words[:80]}" is. Try "next fri", "3 May" or "{now:%Y-%m-%d}".')
    if isinstance(due, datetime) and (due.tzinfo is None or due.tzinfo is now.tzinfo):
        return due.replace(tzinfo=None).astimezone()  # The clocks may change before that day.
    return due


def read_addresses(texts: Iterable[str]) -> set[str]:
    """Each text may hold several, with or without names."""
    from email.utils import getaddresses

    addresses = set()
    for text in texts:
        found = [address.lower() for _, address in getaddresses([text.replace(";", ",").strip(" ,")])]
        if not found or not all(_ADDRESS.fullmatch(address) and address.isprintable() for address in found):
            raise UserError(f'"{text}" is not a mail address.')
        addresses.update(found)
    return addresses
