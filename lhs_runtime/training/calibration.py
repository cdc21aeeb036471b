"""Platt scaling on mail that was not trained on, so that a confidence of 0.8 is right four times in five."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lhs_runtime.checkpoint import Config
from lhs_runtime.features import LABELS, Array, sigmoid
from lhs_runtime.passages import FIRST_SENTENCE
from lhs_runtime.pipeline import Pipeline
from lhs_runtime.text.sentences import sentence_at
from lhs_runtime.training.corpus import Record

_LOWEST_LOGIT = -3.0
"""Sentences below this are never shown, and are so many that they would decide the fit."""


def calibrate(pipeline: Pipeline, records: Sequence[Record]) -> Config:
    logits, truths = [], []
    for record, readings in zip(records, pipeline.read([record.message for record in records]), strict=True):
        for reading in readings:
            passage, scores = reading.text.passage, reading.encoded["triggers"][FIRST_SENTENCE:]
            gold = {(sentence_at(passage.sentences, item.trigger), item.label) for item in record.items}
            for sentence, label in np.argwhere(scores > _LOWEST_LOGIT):
                logits.append(scores[sentence, label])
                truths.append((sentence, LABELS[label]) in gold)
    slope, intercept = fit_logistic(np.array(logits), np.array(truths))
    return replace(pipeline.config, slope=round(slope, 4), intercept=round(intercept, 4))


def fit_logistic(logits: Array, truths: Array) -> tuple[float, float]:
    """Newton's method, with a weak pull towards leaving the logits as they are."""
    x, unchanged = np.stack([logits, np.ones_like(logits)], axis=1), np.array([1.0, 0.0])
    w = unchanged / 2
    for _ in range(25):
        p = sigmoid(x @ w)
        w = w - np.linalg.solve((x.T * p * (1 - p)) @ x + np.eye(2), x.T @ (p - truths) + w - unchanged)
    return float(w[0]), float(w[1])
