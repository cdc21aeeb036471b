"""Labelled messages as batches of inputs and targets. In every target, -1 means "not known"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lhs_runtime.features import (
    CATEGORIES,
    LABELS,
    Array,
    Arrays,
    Tokenised,
    collate,
    encoder_arrays,
    graph_arrays,
    passage_graph,
    tokenise,
    trigger_arrays,
)
from lhs_runtime.passages import FIRST_SENTENCE, PEOPLE, Passage, split_passages
from lhs_runtime.text.graph import ActionGraph
from lhs_runtime.text.people import given_name
from lhs_runtime.text.sentences import sentence_at
from lhs_runtime.text.triples import Triple
from lhs_runtime.training import oracle
from lhs_runtime.training.corpus import Item, Record
from lhs_runtime.training.perturbation import Rename
from lhs_runtime.vocabulary import Vocabulary

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class Example:
    record: Record
    passage: Passage
    graph: ActionGraph
    triggers: dict[tuple[int, int], list[Item]]
    """By (sentence, label)."""


@dataclass(frozen=True, slots=True)
class Batch:
    passages: Arrays
    passage_targets: Arrays
    triggers: Arrays
    """Empty if no passage has a trigger. Its `row` says which passage each belongs to."""
    trigger_targets: Arrays


def examples_of(record: Record, triples: Sequence[Triple], vocabulary: Vocabulary) -> Iterator[Example]:
    for passage in split_passages(record.message, vocabulary):
        triggers: dict[tuple[int, int], list[Item]] = {}
        for item in record.items:
            if (sentence := sentence_at(passage.sentences, item.trigger)) is not None:
                triggers.setdefault((sentence, LABELS.index(item.label)), []).append(item)
        yield Example(record, passage, passage_graph(passage, triples), triggers)


def make_batch(examples: Sequence[Example], renamings: Sequence[Rename], vocabulary: Vocabulary) -> Batch:
    passages, passage_targets, triggers, trigger_targets = [], [], [], []
    for row, (example, rename) in enumerate(zip(examples, renamings, strict=True)):
        words = [word._replace(text=rename(word.text)) for word in example.passage.words]
        text = tokenise(replace(example.passage, words=words), vocabulary)
        passages.append(encoder_arrays(text))
        passage_targets.append(_passage_targets(example, text, passages[-1]["cues"].shape[1]))
        for (sentence, label), items in example.triggers.items():
            marks = trigger_arrays(text, example.graph, sentence, label)
            triggers.append({"row": np.array(row), **marks, **graph_arrays(text, example.graph)})
            title = np.array(vocabulary.encode_titles([rename(item.title) for item in items]))
            ends = np.flatnonzero(np.isin(title, [vocabulary.separator, vocabulary.end]))
            due = np.full((len(title), 2), UNKNOWN)
            for end, item in zip(ends, items, strict=False):
                tokens = text.tokens(item.due_words) if item.due_words else None
                due[end] = (tokens[0], tokens[-1]) if tokens else 0
            trigger_targets.append({"title": title, "due": due, **_highlight_targets(example, sentence, items)})
    return Batch(
        collate(passages),
        collate(passage_targets, UNKNOWN),
        collate(triggers) if triggers else {},
        collate(trigger_targets, UNKNOWN) if triggers else {},
    )


def _unknown(*shape: int) -> Array:
    return np.full(shape, UNKNOWN, dtype=np.float32)


def _passage_targets(example: Example, text: Tokenised, groups: int) -> Arrays:
    record, sentences = example.record, example.passage.sentences
    count = FIRST_SENTENCE + len(sentences)
    triggers, assignees, ranks = _unknown(count, len(LABELS)), _unknown(count, groups), _unknown(count)
    triggers[FIRST_SENTENCE:] = 0
    for (sentence, label), items in example.triggers.items():
        triggers[FIRST_SENTENCE + sentence, label] = 1
        if LABELS[label] == "recipient":
            asked = {address for item in items for address in item.assignees}
            for group, people in enumerate(example.passage.recipients.groups):
                assignees[FIRST_SENTENCE + sentence, group] = np.mean([p.address in asked for p in people])
    if record.soft:
        triggers[FIRST_SENTENCE:] = [record.soft[span] for span in sentences]
    if record.ranked:
        ranks[FIRST_SENTENCE:] = 0
        for rank, span in enumerate(record.ranked[:5]):
            if (place := sentence_at(sentences, span)) is not None:
                ranks[FIRST_SENTENCE + place] = 1 - rank / 10
    return {
        "triggers": triggers,
        "assignees": assignees,
        "ranks": ranks,
        "keyphrases": _keyphrase_targets(example, text),
        "category": np.array(CATEGORIES.index(record.category) if record.category else UNKNOWN),
    }


def _keyphrase_targets(example: Example, text: Tokenised) -> Array:
    """On each word's first token: 0 outside a keyphrase, 1 at its start, 2 further in."""
    targets = np.full(len(text), UNKNOWN)
    if example.record.keyphrases:
        words = [_bare(word.text) for word in example.passage.words]
        targets[text.bounds[:-1]] = 0
        for phrase in example.record.keyphrases:
            wanted = [_bare(word) for word in phrase.split()]
            for n in range(len(words)):
                if words[n : n + len(wanted)] == wanted:
                    targets[text.bounds[n : n + len(wanted)]] = [1] + [2] * (len(wanted) - 1)
    return targets


def _bare(word: str) -> str:
    return re.sub(r"\W", "", word.lower())


def _highlight_targets(example: Example, sentence: int, items: list[Item]) -> Arrays:
    passage, title = example.passage, " ".join(item.title for item in items)
    texts = [""] * (FIRST_SENTENCE + len(passage.sentences))
    for word in passage.words:
        texts[word.segment] += f" {word.text}" * (word.segment != PEOPLE)

    support = np.zeros(len(texts), dtype=np.float32)
    for span in (span for item in items for span in (*item.support, item.due_words) if span):
        if (place := sentence_at(passage.sentences, span)) is not None:
            support[FIRST_SENTENCE + place] = 1
    highlights = support.copy()
    highlights[[PEOPLE, FIRST_SENTENCE + sentence, *oracle.closest(texts, title)]] = 1
    support[[*range(FIRST_SENTENCE), FIRST_SENTENCE + sentence]] = UNKNOWN

    message = example.record.message
    doers = message.to[:1] if items[0].label == "recipient" else [message.sender]
    phrases = [
        f"{t.subject.text} {t.predicate.text} {t.object.text if t.object else ''}" for t in example.graph.triples
    ]
    actions = np.zeros(1 + len(phrases), dtype=np.float32)
    actions[0] = 1
    actions[[1 + n for n in oracle.closest(phrases, " ".join([*map(given_name, doers), title]))]] = 1
    return {
        "highlights": highlights,
        "support": support if example.record.has_support else _unknown(len(texts)),
        "actions": actions,
    }
