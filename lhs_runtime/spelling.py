"""The words that a title may use: the message's own, and the lexicon's plain ones.

Decoding spells one of these at a time. So it cannot garble a word, nor write a name or number that the
message lacks, and a word such as "João" comes out as it went in, although the model only saw "Joao".
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lhs_runtime.features import Array
from lhs_runtime.vocabulary import LINK, MOST_TOKENS, Tokens, Vocabulary, core

_JOINTS = re.compile(r"\.\.+|--+|[—–…(),;:?!/\[\]]")
_FEWEST_WORDS, _MOST_WORDS, _MOST_TITLES = 2, 18, 3


class Words:
    """A trie over the tokens of some words."""

    def __init__(self, spellings: Iterable[tuple[str, Tokens]]) -> None:
        self.complete: dict[Tokens, str] = {}
        self.following: dict[Tokens, set[int]] = {(): set()}
        for word, tokens in spellings:
            if len(tokens) < MOST_TOKENS and self.complete.setdefault(tokens, word) is word:
                for n, token in enumerate(tokens):
                    self.following.setdefault(tokens[:n], set()).add(token)
        self.tokens = set[int]().union(*self.following.values())


class Draft(NamedTuple):
    titles: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    """Of the title being written."""
    partial: Tokens = ()
    """Of the word being written."""


class Speller:
    def __init__(self, vocabulary: Vocabulary, lexicon: Words, words: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        own = Words((form, vocabulary.encode(form)) for form in dict.fromkeys(_forms(list(words))))
        self._suffixes = Words(vocabulary.suffixes.items())
        self._tries = (own, lexicon, self._suffixes)
        self._stops = [vocabulary.end, vocabulary.separator]
        self._starts = np.array(sorted(own.following[()] | lexicon.following[()]))
        self.tokens = np.array(sorted(own.tokens | lexicon.tokens | self._suffixes.tokens | {*self._stops}))
        """All that may ever be written."""

    def options(self, draft: Draft) -> Array:
        """The tokens that may come next."""
        if not draft.partial:
            return self._starts
        tokens = self._continuations(draft.partial)
        if words := self._finish_word(draft):
            if len(words) >= _FEWEST_WORDS:
                tokens.update(self._stops[: 1 if len(draft.titles) + 1 == _MOST_TITLES else 2])
            if len(words) < _MOST_WORDS:
                if not words[-1].endswith(tuple(self._vocabulary.suffixes)):
                    tokens |= self._suffixes.following[()]
                return np.concatenate([self._starts, np.fromiter(tokens, int)])
        return np.fromiter(tokens, int)

    def advance(self, draft: Draft, token: int) -> Draft:
        """Take one of the `options`."""
        if not draft.partial or (token not in self._stops and token in self._continuations(draft.partial)):
            return draft._replace(partial=(*draft.partial, token))
        words = self._finish_word(draft)
        if token in self._stops:
            return Draft((*draft.titles, as_title(" ".join(words))))
        return Draft(draft.titles, words, (token,))

    def _continuations(self, partial: Tokens) -> set[int]:
        return {token for trie in self._tries for token in trie.following.get(partial, ())}

    def _finish_word(self, draft: Draft) -> tuple[str, ...]:
        """The title's words, if they could end here. Two words may not come twice in the same order."""
        trie = next((trie for trie in self._tries if draft.partial in trie.complete), None)
        if trie is None:
            return ()
        word, words = trie.complete[draft.partial], draft.words
        if trie is self._suffixes:
            return (*words[:-1], words[-1] + word)
        repeats = words and (words[-1] == word or (words[-1], word) in pairwise(words))
        return () if repeats else (*words, word)


def as_title(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(",")


def _forms(words: list[str]) -> Iterator[str]:
    """Each word as written first, so that it wins over another form with the same tokens."""
    whole = [core(word) for word in words if not LINK.search(word)]
    # Only words are cut up: a part of "1,250" or "3/14" would be a number that the message lacks.
    parts = [core(p) for word in whole for p in _JOINTS.split(word) if not any(map(str.isdigit, p))]
    stems = [word.removesuffix("'s") for word in whole + parts if word and word.isprintable()]
    yield from stems
    yield from (stem.lower() for stem in stems)
    yield from (stem.capitalize() for stem in stems if stem.isalpha())
