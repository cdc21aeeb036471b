"""Sentence boundaries in mail, where a line break may be a wrap, a list item or a full stop."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lhs_runtime.types import Span

MAX_CHARS = 600
"""Longer runs are cut at a space, so that every sentence fits in the encoder's window."""

_NARROWEST_WRAP = 55
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_ITEM = re.compile(r"(?:[-*•·▪◦–]|\(?\d{1,2}[.)]{1,2}|\(?[a-z]\)|\[[ xX]?\])\s")
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]"
_STOP = re.compile(rf"""(?:(?<![.?!…])[.?!…]++["'”’)\]]*+|(?<={_EMOJI})(?=\s++[A-Z]))(\s++)""")
_EMOJI_BULLET = re.compile(f"{_EMOJI}{{1,4}}")
_ABBREVIATION = re.compile(
    r"""(?:^|[\s("])(?:mrs?|ms|dr|prof|capt|rev|st|mt|vs?|e\.g|i\.e|cf|approx|attn|ext|dept|[a-hj-z])\.$""",
    re.IGNORECASE,
)
_BEFORE_NUMBER = re.compile(
    r"\b(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|nos?|pp|fig|sec|ref)\.,?$",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"(?:\b(?:etc|inc|corp|ltd|co|jr|[a-z]\.[a-z])\.|\.\.|…|[\"'”’)\]])$", re.IGNORECASE)


def split_sentences(text: str) -> list[Span]:
    """The sentences of `text` in order. Together they cover all of it but white space."""
    return [
        piece for run in _runs(text) for sentence in _at_stops(text, run) for piece in _short_enough(text, sentence)
    ]


def _runs(text: str) -> Iterator[Span]:
    """Stretches of lines that were only broken to fit a width."""
    lines = [Span(*line.span()) for line in _LINE.finditer(text)]
    if not lines:
        return
    start = lines[0].start
    for line, following in pairwise(lines):
        if not _is_wrap(text, line, following):
            yield Span(start, line.end)
            start = following.start
    yield Span(start, lines[-1].end)


def _is_wrap(text: str, line: Span, following: Span) -> bool:
    if text.count("\n", line.end, following.start) > 1 or _ITEM.match(text, following.start):
        return False
    first_word = text[following.start : following.end].split(maxsplit=1)[0]
    if first_word[0].islower() and "@" not in first_word:
        return True
    length = line.end - line.start
    return length + len(first_word) >= _NARROWEST_WRAP and length <= 100 and text[line.end - 1] != ":"


def _at_stops(text: str, run: Span) -> Iterator[Span]:
    start = run.start
    for stop in _STOP.finditer(text, run.start, run.end):
        end, following = stop.span(1)
        before, after = text[max(start, end - 12) : end], text[following]
        if not (
            _ABBREVIATION.search(before)
            or (after.isdigit() and _BEFORE_NUMBER.search(before))
            or (after.islower() and _DOTTED.search(before))
            or _ITEM.fullmatch(text, start, end + 1)
            or _EMOJI_BULLET.fullmatch(text, start, end)
        ):
            yield Span(start, end)
            start = following
    yield Span(start, run.end)


def _short_enough(text: str, sentence: Span) -> Iterator[Span]:
    piece = re.compile(rf"\S(?:.{{0,{MAX_CHARS - 2}}}\S)?(?!\S)|\S{{1,{MAX_CHARS}}}", re.DOTALL)
    return (Span(*match.span()) for match in piece.finditer(text, *sentence))


def sentence_at(sentences: Sequence[Span], span: Span) -> int | None:
    """The number of the sentence that has most of `span`, if any has some."""
    best = max(range(len(sentences)), key=lambda n: sentences[n].overlap(span), default=None)
    return best if best is not None and sentences[best].overlap(span) else None
