"""Deadlines as people write them: from "by next Fri" to a day, counted from when it was written."""

import re
from datetime import date, datetime, timedelta

from lhs_runtime.text.dates.clock import Clock, take_clock
from lhs_runtime.text.dates.days import Setting, find_day
from lhs_runtime.text.dates.words import COUNT, count, normalise

__all__ = ["resolve"]

MAX_CHARS = 300
"""Longer words are no deadline."""

_HOURS = re.compile(rf"\b{COUNT} ?(?:business |working )?(?:(?P<hours>hours?|hrs?|h)|minutes?|mins?)\b(?! before)")
_ALTERNATIVE = re.compile(r" (?:or|and) (?!so\b|two\b|\d{1,2}(?:st|nd|rd|th)?(?: |$))")
_MORNING = re.compile(r"\b(?:morning|morn|first thing|the am)\b")
_THIS_DAY = re.compile(
    r"\b(?:this (?:morning|am|pm|eve|arvo)|afternoon|evening|(?:mid|this) morning|lunch(?:time)?|(?<!the )dinner|dark"
    r"|eod|eob|cob|cop|(?:end|close) of (?:the )?(?:work ?|working |business )?(?:day|business|play)|day end"
    r"|after (?:work|school)|later$|within the hour|(?:next|half an) hour)\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:then|beforehand|(?:that|the same|this(?= date)) (?:day|date|morning|afternoon|evening|night)"
    r"|(?P<eve>(?:day|night|evening) before))$"
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n\s*\n")


def resolve(
    words: str, written: datetime, *, context: str = "", day_first: bool | None = None
) -> date | datetime | None:
    """The deadline that `words` mean, or None if they name no day.

    A period gives its last day, and a week ends on Friday. The result has a time, in the zone of `written`,
    only if the words state one. `context` is the text that they come from: it can settle what "then" means, and
    whether 3/4 is in March or April. Where it does not, `day_first` does.
    """
    if len(words) > MAX_CHARS:
        return None
    setting = Setting(written.date(), context, day_first)
    try:
        options = [_read(option, written, setting) for option in _ALTERNATIVE.split(normalise(words))]
        if not (found := [option for option in options if option]):
            return _referred_to(words, setting)
        day, clock = max(found, key=lambda option: option[0])
        return clock.on(day, written.tzinfo) if clock else day
    except (ValueError, OverflowError):  # 30 February, or a year past the calendar's end.
        return None


def _read(words: str, written: datetime, setting: Setting) -> tuple[date, Clock | None] | None:
    clock, rest = take_clock(words)
    day = find_day(rest, setting) or _implied_day(rest, clock, written)
    return (day, clock) if day else None


def _implied_day(words: str, clock: Clock | None, written: datetime) -> date | None:
    """The day of words that give only a time or a part of the day."""
    today, tomorrow = written.date(), written.date() + timedelta(1)
    if (span := _HOURS.search(words)) and not words[: span.start()].endswith("half "):
        amount = count(span["count"]) or 0
        return (written + timedelta(minutes=amount * (60 if span["hours"] else 1))).date()
    if _POINTS_BACK.search(words):
        return None
    if _THIS_DAY.search(words):
        return today
    if _MORNING.search(words):
        return today if written.hour < 5 else tomorrow
    if clock and not re.search(r"\d", words):  # Digits left over are a date that could not be read.
        return today if clock.on(today, written.tzinfo) >= written else tomorrow
    return None


def _referred_to(words: str, setting: Setting) -> date | None:
    """For "by then" and the like: the day that the text named last."""
    if not (pointer := _POINTS_BACK.search(normalise(words))) or (at := setting.context.find(words)) < 0:
        return None
    for sentence in reversed(_SENTENCE_END.split(setting.context[max(0, at - MAX_CHARS) : at])):
        if day := find_day(take_clock(normalise(sentence))[1], setting):
            return day - timedelta(1 if pointer["eve"] else 0)
    return None
