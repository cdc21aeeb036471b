"""Beam search for the titles of a batch of triggers, over either runtime."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lhs_runtime.backends.base import Backend, Native
from lhs_runtime.features import Array
from lhs_runtime.spelling import Draft, Speller
from lhs_runtime.vocabulary import Vocabulary

BEAMS = 3
MOST_STEPS = 56
LENGTH_POWER = 0.8
BEAM_MARGIN = 3.0
"""A hypothesis whose log probability is this far below the best is dropped."""


class Hypothesis(NamedTuple):
    draft: Draft
    token: int
    log_probability: float = 0.0
    length: int = 0
    due_queries: tuple[Array, ...] = ()
    """The decoder's question about the deadline, asked at the end of each title."""

    @property
    def mean_log_probability(self) -> float:
        return self.log_probability / self.length

    def score(self, extra_length: int = 0) -> float:
        return float(self.log_probability / (self.length + extra_length) ** LENGTH_POWER)


class _Beam:
    def __init__(self, speller: Speller, vocabulary: Vocabulary, columns: Array) -> None:
        self._speller, self._end, self._columns = speller, vocabulary.end, columns
        self.open = [Hypothesis(Draft(), vocabulary.start)]
        self.best: Hypothesis | None = None

    def extend(self, logits: Array, queries: Array, width: int) -> list[int]:
        """Take one step. Returns the row that each hypothesis still open came from."""
        # Normalised over this message's own tokens, so that the rest of the batch makes no difference.
        own = logits[: len(self.open), self._columns[self._speller.tokens]]
        peaks = own.max(axis=1)
        totals = peaks + np.log(np.exp(own - peaks[:, None]).sum(axis=1))
        choices = []
        for row, hypothesis in enumerate(self.open):
            options = self._speller.options(hypothesis.draft)
            scores = logits[row, self._columns[options]] + (hypothesis.log_probability - totals[row])
            top = np.argpartition(-scores, width)[: width + 1] if len(options) > width else range(len(options))
            choices += [(float(scores[n]), row, int(options[n])) for n in top]
        choices = sorted(set(choices), reverse=True)

        parents, self.open, rows = self.open, [], list[int]()
        for score, row, token in choices:
            if len(rows) == width or score < choices[0][0] - BEAM_MARGIN:
                break
            parent = parents[row]
            draft = self._speller.advance(parent.draft, token)
            asked = (queries[row],) if len(draft.titles) > len(parent.draft.titles) else ()
            child = Hypothesis(draft, token, score, parent.length + 1, parent.due_queries + asked)
            if token != self._end:
                self.open.append(child)
                rows.append(row)
            elif self.best is None or child.score() > self.best.score():
                self.best = child
        if self.best and all(hypothesis.score(extra_length=3) < self.best.score() for hypothesis in self.open):
            self.open, rows = [], []
        return rows


def search(
    backend: Backend, memory: list[Native], spellers: Sequence[Speller], vocabulary: Vocabulary, width: int = BEAMS
) -> list[Hypothesis | None]:
    """The best finished hypothesis for each trigger, or None where none finished."""
    tokens = np.unique(np.concatenate([speller.tokens for speller in spellers]))
    candidates = backend.output_rows(tokens)
    columns = np.zeros(tokens[-1] + 1, dtype=int)
    columns[tokens] = np.arange(len(tokens))

    beams = running = [_Beam(speller, vocabulary, columns) for speller in spellers]
    cache: list[Native] = []
    last = np.full((len(beams), 1), vocabulary.start)
    for _ in range(MOST_STEPS):
        logits, queries, cache = backend.decode(last.ravel(), candidates, memory, cache)
        firsts = range(0, last.size, last.shape[1])
        parents = [
            b.extend(logits[n:], queries[n:], width) if b.open else [] for b, n in zip(running, firsts, strict=True)
        ]
        if not any(parents):
            break
        # Every trigger gets as many rows as the widest beam has hypotheses; spare rows are ignored.
        sources = np.zeros((len(running), max(map(len, parents))), dtype=int)
        last = np.zeros_like(sources)
        for n, (beam, rows) in enumerate(zip(running, parents, strict=True)):
            sources[n, : len(rows)], last[n, : len(rows)] = rows, [hypothesis.token for hypothesis in beam.open]
        sources += np.array(firsts)[:, None]
        if len(unfinished := np.flatnonzero([bool(rows) for rows in parents])) <= len(running) * 2 // 3:
            running, memory = [running[n] for n in unfinished], [x[unfinished] for x in memory]
            sources, last = sources[unfinished], last[unfinished]
        cache = [x[sources.ravel()] for x in cache]
    return [beam.best for beam in beams]
