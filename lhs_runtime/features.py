"""Passages and graphs as the arrays that the network takes, for training and inference alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from lhs_runtime.passages import FIRST_SENTENCE, PEOPLE, Passage, Role
from lhs_runtime.text.graph import ActionGraph, build_graph
from lhs_runtime.text.triples import Triple
from lhs_runtime.types import DOERS, Category, Change, Span
from lhs_runtime.vocabulary import Vocabulary

Array = NDArray[Any]
Arrays = dict[str, Array]

LABELS: tuple[str, ...] = (*DOERS, *get_args(Change))
"""What a sentence can trigger: a to-do for one of two doers, or one of three updates."""
CATEGORIES: tuple[Category, ...] = get_args(Category)
"""The trained weights fix the order of both."""

_REACH = 3
PADDING, TRIGGER, PLACES = 0, 1 + FIRST_SENTENCE + _REACH, 2 + FIRST_SENTENCE + 2 * _REACH
"""A segment's place: padding, a header, or a sentence up to `_REACH` before or after the trigger."""


@dataclass(frozen=True, slots=True)
class Tokenised:
    passage: Passage
    ids: Array
    roles: Array
    segments: Array
    bounds: Array
    """Word `n` has the tokens from `bounds[n]` up to `bounds[n + 1]`."""

    def __len__(self) -> int:
        return len(self.ids)

    def tokens(self, span: Span) -> range:
        """The tokens of the words that overlap a span of the message's text."""
        words = self.passage.words
        first = bisect_right(words, span.start, key=lambda word: word.span.end if word.span else -1)
        stop = bisect_left(words, span.end, key=lambda word: word.span.start if word.span else -1)
        return range(self.bounds[first], self.bounds[stop])

    def span(self, first_token: int, last_token: int) -> Span:
        """The words of the message's text that hold these tokens."""
        first, last = (self.passage.words[bisect_right(self.bounds, t) - 1].span for t in (first_token, last_token))
        assert first is not None and last is not None
        return Span(first.start, last.end)


def tokenise(passage: Passage, vocabulary: Vocabulary) -> Tokenised:
    tokens = [(token, Role.HEADER, PEOPLE) for token in vocabulary.opening]
    bounds = []
    for word in passage.words:
        bounds.append(len(tokens))
        role = word.role
        for token in vocabulary.encode(word.text):
            tokens.append((token, role, word.segment))
            role = min(role, Role.TEXT)
    bounds.append(len(tokens))
    tokens.append((vocabulary.end, Role.HEADER, PEOPLE))
    ids, roles, segments = np.array(tokens, dtype=np.int64).T
    return Tokenised(passage, ids, roles, segments, np.array(bounds))


def encoder_arrays(text: Tokenised) -> Arrays:
    count = FIRST_SENTENCE + len(text.passage.sentences)
    cues = text.passage.recipients.cues
    return {
        "ids": text.ids,
        "roles": text.roles,
        "members": (text.segments == np.arange(count)[:, None]).astype(np.float32),
        "cues": np.pad(cues, ((FIRST_SENTENCE, 0), (0, 0 if cues.shape[1] else 1), (0, 0))),
    }


def passage_graph(passage: Passage, triples: Sequence[Triple]) -> ActionGraph:
    inside = set(passage.sentences)
    return build_graph(triple for triple in triples if triple.sentence in inside)


def graph_arrays(text: Tokenised, graph: ActionGraph) -> Arrays:
    """Node 0 and action 0 are null, so that attention has somewhere to go and no graph is empty."""
    names = [(word.person, n) for n, word in enumerate(text.passage.words) if word.person]
    nodes = np.zeros((1 + len(graph.nodes), len(text)), dtype=np.float32)
    for row, mentions in zip(nodes[1:], graph.nodes, strict=True):
        for span in {span for mention in mentions for span in mention.spans}:
            row[text.tokens(span)] = 1
        for person, n in names:
            if person == mentions[0].person:
                row[text.bounds[n] : text.bounds[n + 1]] = 1
    actions = np.zeros((1 + len(graph.triples), len(nodes)), dtype=np.float32)
    for row, members in zip(actions, [[0], *([node + 1 for node in m] for m in graph.members)], strict=True):
        row[members] = 1
    return {"nodes": nodes, "actions": actions, "edges": (actions.T @ actions > 0).astype(np.float32)}


def trigger_arrays(text: Tokenised, graph: ActionGraph, sentence: int, label: int) -> Arrays:
    """Where each segment, token and action stands in relation to the trigger."""
    sentences = text.passage.sentences
    distances = np.clip(np.arange(len(sentences)) - sentence, -_REACH, _REACH)
    places = np.concatenate([1 + np.arange(FIRST_SENTENCE), TRIGGER + distances])
    owners = [PEOPLE, *(FIRST_SENTENCE + sentences.index(triple.sentence) for triple in graph.triples)]
    return {
        "label": np.array(label),
        "segment_places": places,
        "token_places": places[text.segments],
        "action_places": places[owners],
    }


def sigmoid(logits: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-logits))
    return probabilities


def collate(rows: Sequence[Arrays], fill: int = 0) -> Arrays:
    """Stack arrays of the same name, padded to the largest."""
    batch = {}
    for name, example in rows[0].items():
        shape = map(max, zip(*(row[name].shape for row in rows), strict=True))
        batch[name] = np.full((len(rows), *shape), fill, dtype=example.dtype)
        for number, row in enumerate(rows):
            batch[name][number, ...][tuple(map(slice, row[name].shape))] = row[name]
    return batch


def batches_by_length(lengths: Sequence[float], budget: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each within `budget` tokens once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
