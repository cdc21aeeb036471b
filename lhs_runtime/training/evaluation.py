"""How well a model does on labelled mail, as the owner of each message's mailbox would see it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from lhs_runtime.ownership import kind_for
from lhs_runtime.text.overlap import f1, rouge_l, rouge_n, words
from lhs_runtime.training.corpus import Record
from lhs_runtime.types import DOERS, Analysis, Span, Task


class Entry(NamedTuple):
    """A line of the owner's list."""

    kind: str
    title: str
    trigger: Span
    due: str | None
    maybe: bool = False


def evaluate(records: Sequence[Record], analyses: Sequence[Analysis]) -> dict[str, float]:
    """Precision, recall and F1 leave out what is marked `maybe`. Titles and deadlines are those of found to-dos."""
    pairs: list[tuple[Entry, Entry]] = []
    wanted = listed = sure = 0
    alarms = []
    changes: Counter[str] = Counter()
    for record, analysis in zip(records, analyses, strict=True):
        gold, predicted = list(expected(record)), list(_entries(record, analysis.tasks))
        plain = [entry for entry in predicted if not entry.maybe]
        pairs += match(gold, plain)
        wanted, listed, sure = wanted + len(gold), listed + len(predicted), sure + len(plain)
        given = {update.change for update in analysis.updates if not update.maybe}
        labelled = {item.label for item in record.items} - set(DOERS)
        changes.update(right=len(labelled & given), given=len(given), labelled=len(labelled))
        if record.category == "bulk" and not gold:
            alarms.append(bool(plain))
    return {
        "precision": len(pairs) / max(sure, 1),
        "recall": len(pairs) / max(wanted, 1),
        "f1": f1(len(pairs), sure, wanted),
        **title_scores([(a.title, b.title) for a, b in pairs]),
        "due_right": _mean(a.due == b.due for a, b in pairs if a.due or b.due),
        "maybe_share": (listed - sure) / max(listed, 1),
        "bulk_false_alarms": _mean(alarms),
        "updates_f1": f1(changes["right"], changes["given"], changes["labelled"]),
    }


def title_scores(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    split = [(words(a), words(b)) for a, b in pairs]
    return {
        "rouge1": _mean(rouge_n(a, b, 1) for a, b in split),
        "rouge2": _mean(rouge_n(a, b, 2) for a, b in split),
        "rougeL": _mean(rouge_l(a, b) for a, b in split),
    }


def expected(record: Record) -> Iterator[Entry]:
    for item in record.items:
        if item.label in DOERS:
            if record.owner == record.message.sender.address:
                yield Entry("commitment" if item.label == "sender" else "waiting", item.title, item.trigger, item.due)
            elif item.label == "sender" or record.owner in item.assignees:
                yield Entry("waiting" if item.label == "sender" else "request", item.title, item.trigger, item.due)


def _entries(record: Record, tasks: Iterable[Task]) -> Iterator[Entry]:
    for task in tasks:
        if kind := kind_for(task, record.message, {record.owner}):
            yield Entry(kind, task.title, task.sources[0], task.due.isoformat()[:10] if task.due else None, task.maybe)


def match(gold: Sequence[Entry], predicted: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    """One to one, closest titles first. A match has the same kind, and the same trigger or half the title."""
    candidates = [
        (similarity, i, j)
        for i, a in enumerate(gold)
        for j, b in enumerate(predicted)
        if a.kind == b.kind
        if (similarity := rouge_n(words(a.title), words(b.title))) >= 0.5 or a.trigger.overlap(b.trigger)
    ]
    chosen: dict[int, int] = {}
    for _, i, j in sorted(candidates, reverse=True):
        if i not in chosen and j not in chosen.values():
            chosen[i] = j
    return [(gold[i], predicted[j]) for i, j in chosen.items()]


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0.0])
