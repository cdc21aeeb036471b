"""The time of day in a deadline."""

import re
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from lhs_runtime.text.dates.words import MONTHS

# People write "EST" all year round, so an abbreviation stands for its region, not for a fixed offset.
_ZONES = {
    name: zone
    for zone, names in {
        "America/New_York": ("et", "est", "edt", "eastern"),
        "America/Chicago": ("ct", "cst", "cdt", "central"),
        "America/Denver": ("mt", "mst", "mdt", "mountain"),
        "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
        "Europe/London": ("bst", "uk time", "london time"),
        "Europe/Paris": ("cet", "cest", "central european"),
        "Australia/Sydney": ("aest", "aedt"),
        "Asia/Tokyo": ("jst",),
        "UTC": ("utc", "gmt"),
    }.items()
    for name in names
}
_ZONE = re.compile(rf"\b(?:{'|'.join(sorted(_ZONES, key=len, reverse=True))})\b(?! ?[+-]\d)")
_NOT_AN_HOUR = rf"(?![\w/:.-]| (?:of|{'|'.join(MONTHS)}|business|working|(?:min|minute|hr|hour|day|week|month)s?)\b)"
_CLOCKS = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d/.:])(?:\d\d?(?::\d\d)?(?:-| or ))?"
        r"(?P<hour>\d\d?)(?:[:.]?(?P<minute>[0-5]\d))?(?::\d\d)? ?(?P<half>[ap])m\b",
        r"(?<![\d/.:])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::\d\d)?(?!\d)",
        r"\b(?:12 )?(?:(?P<noon>noon|mid ?day)|(?P<midnight>midnight))\b",
        r"\b(?P<hour>\d\d?) o ?clock\b",
        rf"\b(?:at|around) (?:about )?(?P<hour>\d\d?)(?:\.(?P<minute>[0-5]\d))?{_NOT_AN_HOUR}",
        rf"\b(?:by|before|until|till) (?P<hour>\d\d?)(?:\.(?P<minute>00|[134][05]))?{_NOT_AN_HOUR}",
        r"^(?P<hour>\d\d?)(?:\.(?P<minute>[0-5]\d))?(?= (?:today|tonight|tomorrow)\b)",
    )
]


class Clock(NamedTuple):
    time: time
    zone: ZoneInfo | None
    """The zone that the words name, if any."""

    def on(self, day: date, home: tzinfo | None) -> datetime:
        moment = datetime.combine(day, self.time, self.zone if self.zone and home else home)
        return moment.astimezone(home) if home else moment


def take_clock(words: str) -> tuple[Clock | None, str]:
    """The time that normalised `words` state, and the words without it."""
    for pattern in _CLOCKS:
        if (match := pattern.search(words)) and (stated := _time(match.groupdict(), words)):
            zone = _ZONE.search(words)
            rest = " ".join(f"{words[: match.start()]} {words[match.end() :]}".split())
            return Clock(stated, ZoneInfo(_ZONES[zone[0]]) if zone else None), rest
    return None, words


def _time(parts: dict[str, str | None], words: str) -> time | None:
    if parts.get("noon"):
        return time(12)
    digits, minute = parts.get("hour") or "24", int(parts.get("minute") or 0)
    hour = int(digits)
    if (hour, minute) == (24, 0):
        return time(23, 59)  # "By midnight on Friday" is the end of Friday.
    if hour > 23 or minute > 59:
        return None
    if hour <= 12 and parts.get("half"):
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    elif 0 < hour < 12 and not digits.startswith("0") and "morning" not in words:
        hour += 12 if hour < 7 or re.search("afternoon|evening|night", words) else 0
    return time(hour, minute)
