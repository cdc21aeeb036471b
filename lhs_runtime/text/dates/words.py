"""The vocabulary of dates, and one spelling for each of its words."""

import re
from difflib import get_close_matches

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
WEEKDAY = f"(?P<weekday>{'|'.join(WEEKDAYS)})"
MONTH = f"(?P<month>{'|'.join(MONTHS)})"

_CARDINALS = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth", *(f"{word}th" for word in _CARDINALS[12:]), "twentieth",
)  # fmt: skip
_SPELLING = {
    **{name[:3]: name for name in WEEKDAYS + MONTHS},
    **{f"{name}s": name for name in (*WEEKDAYS, "today", "tomorrow", "tonight")},
    **{word: str(n) for n, word in enumerate(_CARDINALS, 1)},
    **{word: f"{n}th" for n, word in enumerate(_ORDINALS, 1)},
    **dict.fromkeys(("tmrw", "tmr", "tmw", "tomo", "tomoz"), "tomorrow"),
    "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90", "thirtieth": "30th",
    "tues": "tuesday", "weds": "wednesday", "thur": "thursday", "thurs": "thursday", "sept": "september",
    "tonite": "tonight", "nxt": "next", "wk": "week", "wks": "weeks", "wknd": "weekend", "xmas": "christmas",
    "eow": "end of week", "eom": "end of month", "eoq": "end of quarter", "eoy": "end of year",
}  # fmt: skip
_OFTEN_MISTYPED = (*WEEKDAYS, "tomorrow", "january", "february", "september")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b1th thing\b", "first thing"),
        (r"\ba 2th\b", "a minute"),
        (r"\b([1-4])(?:st|nd|rd|th) quarter\b", r"q\1"),
        (r"\blast day of\b", "end of"),
        (r"(?<=\d)t(?=\d\d:)", " "),
        (r"\bto[ -](day|night|morrow)\b(?! (?:morning|afternoon))", r"to\1"),
        (r"(?<=[a-z])-(?=[a-z])", " "),
    )
]
_COMPOUND = re.compile(r"\b(twenty|thirty|forty)[ -]([a-z]+)")

COUNT = r"(?:\d{1,3} ?(?:-|to|or) ?)?(?P<count>\d{1,3}|an?|(?:a )?couple(?: of)?|(?:a )?few|several)"
"""Of a range, the upper end."""


def count(word: str) -> int | None:
    """The value of a `COUNT`; None for a vague one."""
    if word.isdigit():
        return int(word)
    return 2 if "couple" in word else 1 if word in ("a", "an") else None


def normalise(words: str) -> str:
    """Lower case, names in full and numbers in digits, with no punctuation but that inside numbers."""
    text = re.sub(r"(?<![a-z])([ap])\.m\b", r"\1m", words.lower().replace("–", "-"))
    text = re.sub(r"['’]s\b|[^\w:/.@+-]|(?<!\d)[.:]|[.:](?!\d)", " ", text).replace("@", " at ")
    text = _COMPOUND.sub(_compound, re.sub(r"(?<=[a-z]{3})(?=\d)", " ", text))
    text = " ".join(re.sub(r"[a-z]+", lambda word: _spell(word[0]), text).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _compound(match: re.Match[str]) -> str:
    units = _SPELLING.get(match[2], "")
    return _SPELLING[match[1]][0] + units if re.fullmatch(r"\d(?:th)?", units) else match[0]


def _spell(word: str) -> str:
    if word in _SPELLING or len(word) < 6 or word in _OFTEN_MISTYPED:
        return _SPELLING.get(word, word)
    alike = [name for name in _OFTEN_MISTYPED if name[0] == word[0] and name[-1] == word[-1]]
    return next(iter(get_close_matches(word, alike, 1, cutoff=0.8)), word)
