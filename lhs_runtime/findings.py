"""The network's outputs for one message, as tasks and updates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from lhs_runtime.checkpoint import Config
from lhs_runtime.features import CATEGORIES, LABELS, Array, sigmoid
from lhs_runtime.passages import FIRST_SENTENCE
from lhs_runtime.pipeline import Reading, Trigger
from lhs_runtime.text.dates import resolve
from lhs_runtime.text.overlap import content_words
from lhs_runtime.text.plain_title import plain_title
from lhs_runtime.text.sentences import sentence_at
from lhs_runtime.types import DOERS, Action, Analysis, Change, Doer, Span, Task, Update

SAME_ERRAND = 0.6
"""Two titles are one finding if the longer has all the words of the shorter, and they are this share of its own."""
UNSURE_TITLE = -0.95
"""A title whose mean log probability is lower gives way to the trigger's own words."""
_MOST_DUE_TOKENS, _MOST_SUPPORT = 16, 2


def interpret(readings: Sequence[Reading], config: Config, day_first: bool | None = None) -> Analysis:
    found = [f for reading in readings for trigger in reading.triggers for f in _findings(reading, trigger, day_first)]
    category = CATEGORIES[readings[0].encoded["category"].argmax()] if readings else None
    # Bulk mail is full of commands, so a doubted one is not worth the owner's glance.
    found = [finding for finding in _merged(found) if category != "bulk" or finding.confidence >= config.sure]
    return Analysis(
        tasks=tuple(replace(f, maybe=f.confidence < config.sure) for f in found if isinstance(f, Task)),
        updates=tuple(replace(f, maybe=f.confidence < config.sure_update) for f in found if isinstance(f, Update)),
        actions=tuple(action for reading in readings if reading.triggers for action in _actions(reading)),
        category=category,
    )


def _findings(reading: Reading, trigger: Trigger, day_first: bool | None) -> Iterator[Task | Update]:
    message, label, written = reading.message, LABELS[trigger.label], trigger.written
    dues = [due_words(reading, trigger, query) for query in written.due_queries] if written else [None]
    if written and written.mean_log_probability >= UNSURE_TITLE:
        titles = written.draft.titles
    else:
        titles = (plain_title(message, reading.sentences[trigger.sentence], label, dues[0]),)
    for title, span in zip(titles, dues, strict=False):
        due = None
        if span and message.date:
            due = resolve(span.of(message.text), message.date, context=message.text, day_first=day_first)
        span = span if due else None
        common: dict[str, Any] = {"title": title, "confidence": trigger.confidence, "maybe": False}
        common |= {"sources": _sources(reading, trigger, span), "due": due, "due_words": span}
        if label in DOERS:
            yield Task(doer=cast(Doer, label), assignees=assignees(reading, trigger), **common)
        else:
            yield Update(change=cast(Change, label), **common)


def due_words(reading: Reading, trigger: Trigger, query: Array) -> Span | None:
    """The likeliest run of the message's words. Token 0 stands for "no deadline"."""
    text = reading.text
    starts, ends = trigger.focused["due_keys"][:, : len(text)] @ query
    own = np.flatnonzero(text.segments >= FIRST_SENTENCE)
    if not len(own) or starts[0] + ends[0] > np.logaddexp.reduce(starts[own]) + np.logaddexp.reduce(ends[own]):
        return None
    lengths = own - own[:, None]
    possible = (lengths >= 0) & (lengths < _MOST_DUE_TOKENS) & (text.segments[own] == text.segments[own, None])
    first, last = divmod(int(np.where(possible, starts[own, None] + ends[own], -np.inf).argmax()), len(own))
    span = text.span(own[first], own[last])
    return Span(span.start, span.start + len(span.of(reading.message.text).rstrip(",.;:!?)")))


def assignees(reading: Reading, trigger: Trigger) -> tuple[str, ...]:
    groups = reading.text.passage.recipients.groups
    if LABELS[trigger.label] != "recipient" or not groups:
        return ()
    logits = reading.encoded["assignees"][FIRST_SENTENCE + trigger.sentence, : len(groups)]
    chosen = [group for group, logit in zip(groups, logits, strict=True) if logit > 0 or logit == logits.max()]
    return tuple(person.address for group in chosen for person in group)


def _sources(reading: Reading, trigger: Trigger, due: Span | None) -> tuple[Span, ...]:
    sentences = reading.text.passage.sentences
    logits = trigger.focused["support"][FIRST_SENTENCE : FIRST_SENTENCE + len(sentences)]
    ranked = [trigger.sentence, due and sentence_at(sentences, due), *(n for n in np.argsort(-logits) if logits[n] > 0)]
    first, *support = list(dict.fromkeys(sentences[n] for n in ranked if n is not None))[: 1 + _MOST_SUPPORT]
    return (first, *sorted(support))


def _merged(findings: list[Task | Update]) -> list[Task | Update]:
    """An errand that two sentences state is one finding, and surer than either alone."""
    kept: list[Task | Update] = []
    for finding in sorted(findings, key=lambda finding: -finding.confidence):
        for n, first in enumerate(kept):
            if _is_same_errand(first, finding):
                new = [source for source in finding.sources[:1] if source != first.sources[0]]
                kept[n] = replace(
                    first,
                    confidence=1 - (1 - first.confidence) * (1 - finding.confidence * bool(new)),
                    sources=tuple(dict.fromkeys([*first.sources, *new])),
                    due=first.due or finding.due,
                    due_words=first.due_words or finding.due_words,
                )
                break
        else:
            kept.append(finding)
    return sorted(kept, key=lambda finding: finding.sources[0])


def _is_same_errand(a: Task | Update, b: Task | Update) -> bool:
    def party(finding: Task | Update) -> object:
        return (finding.doer, finding.assignees) if isinstance(finding, Task) else finding.change

    x, y = sorted((set(content_words(finding.title)) for finding in (a, b)), key=len)
    # "Send the March report" and "Send the April report" each have a word that the other lacks.
    alike = x <= y and len(x) >= SAME_ERRAND * len(y)
    return alike and party(a) == party(b) and not (a.due and b.due and a.due != b.due)


def _actions(reading: Reading) -> Iterator[Action]:
    passage = reading.text.passage
    logits = np.max(
        [t.focused["action_highlights"][1 : 1 + len(reading.graph.triples)] for t in reading.triggers], axis=0
    )
    for triple, highlight in zip(reading.graph.triples, sigmoid(logits), strict=True):
        if triple.sentence in passage.sentences[passage.repeated :]:
            object_ = triple.object.text if triple.object else ""
            yield Action(triple.subject.text, triple.predicate.text, object_, triple.sentence, float(highlight))
