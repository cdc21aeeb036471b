"""A message as the encoder reads it: headers, the previous message's start, and a window of sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, islice
from typing import NamedTuple

from lhs_runtime.recipients import Recipients, find_recipients
from lhs_runtime.text.people import given_name, is_automatic, name_words
from lhs_runtime.text.sentences import split_sentences
from lhs_runtime.types import Message, Person, Span
from lhs_runtime.vocabulary import Vocabulary

WINDOW = 320
"""Tokens of the message's own text in one passage."""
CONTEXT = 2
"""Sentences that a passage repeats from the one before."""

PEOPLE, SUBJECT, PREVIOUS, FIRST_SENTENCE = range(4)
"""A passage's segments: these three, then one for each sentence."""

_WORD = re.compile(r"\S+")


class Role(IntEnum):
    HEADER = 0
    PREVIOUS = 1
    TEXT = 2
    SENTENCE_START = 3
    LINE_START = 4


class Word(NamedTuple):
    text: str
    segment: int
    role: Role
    span: Span | None = None
    """Set for the words of the message's own text."""
    person: Person | None = None
    """Set for the names in the headers."""


@dataclass(frozen=True, slots=True)
class Passage:
    words: list[Word]
    sentences: list[Span]
    repeated: int
    """How many of the first sentences are only context, having been read in the passage before."""
    recipients: Recipients


def split_passages(message: Message, vocabulary: Vocabulary) -> list[Passage]:
    spans = split_sentences(message.text)
    sentences = [
        _within(WINDOW // 2, [Span(*w.span()) for w in _WORD.finditer(message.text, *span)], message.text, vocabulary)
        for span in spans
    ]
    sizes = [sum(len(vocabulary.encode(word.of(message.text))) for word in words) for words in sentences]
    recipients = find_recipients(message, spans)
    # A short reply leans on the previous message, so more of that is read.
    header = _header(message, recipients, vocabulary, previous_tokens=128 if sum(sizes) < 64 else 56)
    passages = []
    for start, first_new, stop in _windows(sizes):
        words = list(header)
        for segment, sentence in enumerate(sentences[start:stop], FIRST_SENTENCE):
            for number, word in enumerate(sentence):
                role = Role.TEXT if number else _opening_role(message.text, word.start)
                words.append(Word(word.of(message.text), segment, role, word))
        passages.append(Passage(words, spans[start:stop], first_new - start, recipients.within(start, stop)))
    return passages


def _windows(sizes: list[int]) -> Iterator[tuple[int, int, int]]:
    first_new = 0
    while first_new < len(sizes):
        start = max(0, first_new - CONTEXT)
        while sum(sizes[start:first_new]) > WINDOW // 4:
            start += 1
        stop, used = first_new, sum(sizes[start:first_new])
        while stop < len(sizes) and (used := used + sizes[stop]) <= WINDOW:
            stop += 1
        yield start, first_new, stop
        first_new = stop


def _within(budget: int, words: list[Span], text: str, vocabulary: Vocabulary) -> list[Span]:
    used = accumulate(len(vocabulary.encode(word.of(text))) for word in words)
    return [word for word, total in zip(words, used, strict=True) if total <= budget]


def _opening_role(text: str, start: int) -> Role:
    before = text[max(0, start - 16) : start].rstrip(" \t")
    return Role.LINE_START if not before or before.endswith("\n") else Role.SENTENCE_START


def _header(message: Message, recipients: Recipients, vocabulary: Vocabulary, previous_tokens: int) -> list[Word]:
    def field(label: str, text: str, budget: int, segment: int, role: Role) -> list[Word]:
        words = _within(budget, [Span(*w.span()) for w in islice(_WORD.finditer(text), budget)], text, vocabulary)
        return [Word(word, segment, role) for word in (label, *(word.of(text) for word in words))]

    def plain(text: str) -> list[Word]:
        return [Word(word, PEOPLE, Role.HEADER) for word in text.split()]

    def name(person: Person, whole: bool) -> list[Word]:
        words = name_words(person) if whole else [given_name(person)]
        return [Word(word, PEOPLE, Role.HEADER, person=person) for word in words]

    words = plain("From:") + name(message.sender, whole=True) + plain("(automatic)" * is_automatic(message.sender))
    for label, people, first in (("To:", message.to, 3), ("Cc:", message.cc, 1)):
        shown = [p for n, p in enumerate(people) if n < first or p in recipients.named][:5]
        words += plain(label * bool(people))
        words += [word for person in shown for word in name(person, whole=len(people) == 1)]
        words += plain("and others" * (len(people) > len(shown)))
    words += field("Subject:", message.subject, 32, SUBJECT, Role.HEADER)
    if message.previous.strip():
        words += field("Previous:", message.previous, previous_tokens, PREVIOUS, Role.PREVIOUS)
    return words + plain("Message:")
