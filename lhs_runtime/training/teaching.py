"""The full model labels mail for the distilled one: a probability for each sentence, and titles."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from lhs_runtime.checkpoint import SHIPPED
from lhs_runtime.features import CATEGORIES, LABELS, sigmoid
from lhs_runtime.findings import UNSURE_TITLE, assignees, due_words
from lhs_runtime.passages import FIRST_SENTENCE
from lhs_runtime.pipeline import Pipeline, Reading, Trigger
from lhs_runtime.training.corpus import Row, as_record, read_rows
from lhs_runtime.types import DOERS, Span

MARKS = SHIPPED / "corpus" / "unlabelled-triggers.jsonl.gz"
"""Model-labelled triggers for part of the unlabelled mail, as ids and offsets without any of its text."""
TRUST_IN_MARKS = 0.7
_CHUNK = 200


def teach(teacher: Pipeline, rows: Sequence[Row], saved: Path) -> list[Row]:
    """`rows` with the teacher's labels. They are appended to `saved` as they come, so that a run can go on."""
    marks = {row["id"]: {(Span(a, b), label) for a, b, label in row["triggers"]} for row in read_rows(MARKS)}
    lines = saved.read_text("utf-8").split("\n")[:-1] if saved.exists() else []
    done = {row["id"]: row for row in map(json.loads, lines)}
    saved.parent.mkdir(parents=True, exist_ok=True)
    waiting = [row for row in rows if row["id"] not in done]
    with saved.open("a", encoding="utf-8") as file:
        file.truncate(sum(len(line) + 1 for line in lines))  # A line that a crash cut short.
        for start in tqdm(range(0, len(waiting), _CHUNK), "Labelling", mininterval=10):
            chunk = waiting[start : start + _CHUNK]
            readings = teacher.read([as_record(row).message for row in chunk])
            for row, own in zip(chunk, readings, strict=True):
                done[row["id"]] = row | {"soft": [x for reading in own for x in _judge(reading, marks.get(row["id"]))]}
            teacher.write([reading for own in readings for reading in own])
            for row, own in zip(chunk, readings, strict=True):
                done[row["id"]]["todos"] = [item for reading in own for item in _items(reading)]
                done[row["id"]]["class"] = CATEGORIES[own[0].encoded["category"].argmax()] if own else None
                print(json.dumps(done[row["id"]]), file=file, flush=True)
    return [done[row["id"]] for row in rows]


def _judge(reading: Reading, marks: set[tuple[Span, str]] | None) -> list[tuple[int, int, list[float]]]:
    """Each sentence's probabilities. Those over a half become the reading's triggers."""
    passage = reading.text.passage
    soft = sigmoid(reading.encoded["triggers"][FIRST_SENTENCE:])
    if marks is not None:
        marked = np.array([[(span, label) in marks for label in LABELS] for span in passage.sentences])
        soft = TRUST_IN_MARKS * marked + (1 - TRUST_IN_MARKS) * soft
    likely = np.argwhere(soft > 0.5).tolist()
    reading.triggers = [Trigger(n, label, soft[n, label]) for n, label in likely if n >= passage.repeated]
    return [(*span, row.round(4).tolist()) for span, row in zip(passage.sentences, soft, strict=True)]


def _items(reading: Reading) -> Iterator[Row]:
    for trigger in reading.triggers:
        if (written := trigger.written) and written.mean_log_probability >= UNSURE_TITLE:
            for title, query in zip(written.draft.titles, written.due_queries, strict=True):
                label = LABELS[trigger.label]
                yield {
                    "doer" if label in DOERS else "change": label,
                    "title": title,
                    "trigger": reading.text.passage.sentences[trigger.sentence],
                    "assignees": assignees(reading, trigger),
                    "due": {"span": due_words(reading, trigger, query)},
                }
