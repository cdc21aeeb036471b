"""The evidence from which the network decides whom a request singles out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lhs_runtime.text.people import calling_names, could_be_name, name_keys
from lhs_runtime.types import Message, Person, Span

CUES = 18
_MOST_NAMED = 6
_MOST_SEARCHED = 200
_OPENING_WORDS = 3


@dataclass(frozen=True, slots=True)
class Recipients:
    named: list[Person]
    """Those whom the text names."""
    groups: list[tuple[Person, ...]]
    """Each of those alone, then the rest of To, then the rest of Cc: a group gets one answer."""
    cues: NDArray[np.float32]
    """[sentence, group, cue]"""

    def within(self, start: int, stop: int) -> Self:
        return replace(self, cues=self.cues[start:stop])


def find_recipients(message: Message, sentences: list[Span]) -> Recipients:
    places = _places(message, sentences)
    named = list(places)[:_MOST_NAMED]
    rest = (tuple(person for person in people if person not in named) for people in (message.to, message.cc))
    groups = [(person,) for person in named] + [group for group in rest if group]

    # [sentence, group]: named anywhere in it, among its first words, as a form of address
    inside, opening, called = np.zeros((3, len(sentences), len(groups)), dtype=bool)
    for group, person in enumerate(named):
        for sentence, is_opening, is_called in places[person]:
            inside[sentence, group] = True
            opening[sentence, group] |= is_opening
            called[sentence, group] |= is_called
    number = np.arange(len(sentences))[:, None]
    last_called = np.maximum.accumulate(np.where(called, number, -1), axis=0)
    latest = (last_called >= 0) & (last_called == last_called.max(axis=1, keepdims=True, initial=-1))
    just_before = np.vstack([np.zeros_like(inside[:1]), inside[:-1]])

    own = [inside, opening, called, latest, just_before, opening[:1]]
    others = [cue.sum(axis=1, keepdims=True) > cue for cue in own]
    fixed = [
        np.array([group[0] in message.to for group in groups]),
        np.array([group[0] in message.to[:1] for group in groups]),
        np.array([group[0] in named for group in groups]),
        np.array(len(message.to) == 1),
        np.array(np.log1p(len(message.to)) / 2),
        latest / (1 + number - last_called),
    ]
    cues = np.stack([np.broadcast_to(cue, inside.shape) for cue in own + others + fixed], axis=-1)
    return Recipients(named, groups, cues.astype(np.float32))


def _places(message: Message, sentences: list[Span]) -> dict[Person, list[tuple[int, bool, bool]]]:
    """For each recipient whom the text names: (sentence, among its first words, as a form of address)."""
    by_name: dict[str, list[Person]] = {}
    for person in (*message.to, *message.cc)[:_MOST_SEARCHED]:
        for name in calling_names(person):
            by_name.setdefault(name, []).append(person)
    signature = calling_names(message.sender)
    places: dict[Person, list[tuple[int, bool, bool]]] = {}
    for sentence, span in enumerate(sentences):
        words = span.of(message.text).split()
        for position, word in enumerate(words):
            for key in name_keys(word):
                if key in by_name and could_be_name(word) and not (sentence and key in signature):
                    set_off = word[-1] in ",:-" or word[0] == "@" or words[position + 1 : position + 2] == ["-"]
                    called = position == 0 or set_off or len(words) <= _OPENING_WORDS + 1
                    for person in by_name[key]:
                        places.setdefault(person, []).append((sentence, position < _OPENING_WORDS, called))
    return places
