"""The training commands from end to end, on tiny backbones and the shipped written mail."""

import gzip
import json
from random import Random

import numpy as np
import pytest
import torch
import transformers

from lhs_runtime.checkpoint import WEIGHTS
from lhs_runtime.training import loop, oracle, recipes
from lhs_runtime.training.calibration import fit_logistic
from lhs_runtime.training.corpus import WRITTEN, as_record, read_rows
from lhs_runtime.training.evaluation import evaluate
from lhs_runtime.training.perturbation import Names
from lhs_runtime.types import Analysis, Span, Task
from tests.model.helpers import tiny
from todo_desktop.cli import main


@pytest.fixture(scope="module")
def folder(tmp_path_factory, vocabulary):
    folder, rows = tmp_path_factory.mktemp("training"), read_rows(WRITTEN)[::37]
    parts = {"a-train": rows[:20] + rows[32:52], "a-dev": rows[20:26], "unlabelled": rows[26:30], "extra": rows[30:32]}
    for name, part in parts.items():
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, part)).encode()))
    for name in ("dist.female.first", "dist.male.first", "dist.all.last"):
        (folder / name).write_text("ROBIN 1.0 1.0 1\nLESLIE 1.0 2.0 2\n")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=vocabulary.tokenizer)
    for kind in ("bart", "t5"):
        tiny(kind, vocabulary.tokenizer.get_vocab_size(), layers=1).save_pretrained(folder / kind)
        tokenizer.save_pretrained(folder / kind)
    return folder


@pytest.fixture
def run(folder, monkeypatch, tmp_path):
    monkeypatch.setattr(recipes, "WRITTEN", folder / "extra.jsonl.gz")

    def run(*words, base="bart", work="work"):
        places = ["--corpus", folder, "--names", folder, "--base", folder / base, "--work", tmp_path / work]
        return main([*words, *map(str, places)])

    return run


def test_an_interrupted_run_ends_with_the_same_weights(run, monkeypatch, tmp_path):
    assert run("train", work="whole") == 0
    steps, batch = [], loop.Trainer.batch

    def interrupted_once(self, examples, step, total):
        steps.append(step)
        if steps == [0, 1]:
            raise KeyboardInterrupt
        return batch(self, examples, step, total)

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(loop.Trainer, "batch", interrupted_once)
    assert run("train") == 130
    assert run("train") == 0
    assert steps[:3] == [0, 1, 1]
    assert (tmp_path / "work/full" / WEIGHTS).read_bytes() == (tmp_path / "whole/full" / WEIGHTS).read_bytes()
    assert run("train", "--epochs", "5") == 1


def test_train_distill_and_evaluate(run, folder, tmp_path, capsys):
    assert run("train") == 0
    assert run("distill", "--teacher", str(tmp_path / "work/full"), base="t5") == 0
    assert main(["evaluate", str(folder / "a-dev.jsonl.gz"), "--model", str(tmp_path / "work/distilled")]) == 0
    assert json.loads(capsys.readouterr().out)["messages"] == 6
    taught = [json.loads(line) for line in (tmp_path / "work/taught.jsonl").read_text().splitlines()]
    assert len(taught) == 4 and all(row["soft"] for row in taught)
    assert (
        str(tmp_path.anchor + tmp_path.parts[1]).encode() not in (tmp_path / "work/distilled/encode.onnx").read_bytes()
    )


def test_each_ablation_trains_something_else(run, tmp_path, capsys):
    assert run("train", "ablations", "--messages", "40") == 0
    assert len({json.loads(line)["variant"] for line in capsys.readouterr().out.splitlines()}) == 6
    states = [torch.load(path)["network"] for path in (tmp_path / "work").glob("ablation*.pt")]
    assert len({sum(p.double().abs().sum().item() for p in state.values()) for state in states}) == 6


def test_a_file_that_is_no_corpus_is_named(tmp_path, capsys):
    (path := tmp_path / "mail.jsonl.gz").write_bytes(gzip.compress(b'{"id": "1"}'))
    assert main(["evaluate", str(path)]) == 1
    assert "mail.jsonl.gz, message 1" in capsys.readouterr().err


ROW = {
    "id": "1", "date": "2026-05-04T10:00:00+00:00", "subject": "", "previous": "", "cc": [],
    "from": {"name": "Dana Hale", "address": "dana@example.com"}, "owner": "alex@example.com",
    "to": [{"name": "Will Hale", "address": "alex@example.com"}],
    "body": "I'll send the budget. Will you book a room?",
    "todos": [
        {"doer": "sender", "title": "Send Will the budget", "trigger": [0, 21]},
        {"doer": "recipient", "title": "Book a room", "trigger": [22, 43], "assignees": ["alex@example.com"]},
    ],
}  # fmt: skip


def test_perturbation_keeps_people_apart_and_words_intact():
    rename = Names(["Robin"], ["Shaw"]).renaming(as_record(ROW), Random(0))
    assert (
        rename("Will you tell Dana's boss, Ms Hale, at Danaher?") == "Will you tell Robin's boss, Ms Shaw, at Danaher?"
    )


def test_the_oracle_takes_the_three_closest_that_share_a_content_word():
    texts = ["To the end.", "Send it.", "The budget is late, as ever.", "Send the Q3 budget.", "Q3 budget"]
    assert oracle.closest(texts, "Send the Q3 budget") == [3, 4, 1]
    assert oracle.closest(texts[:1], "Send the Q3 budget") == []


def test_evaluation_counts_only_sure_tasks_of_the_right_kind():
    def task(title, doer, trigger, maybe=False):
        return Task(title=title, doer=doer, sources=(Span(*trigger),), confidence=0.9, maybe=maybe)

    tasks = (task("Send the budget", "sender", (0, 21)), task("Book a room", "sender", (22, 43)))
    figures = evaluate([as_record(ROW)], [Analysis(tasks=(*tasks, task("Call", "sender", (0, 21), maybe=True)))])
    assert (figures["precision"], figures["recall"]) == (0.5, 0.5)
    assert (figures["rouge1"], figures["maybe_share"]) == pytest.approx((6 / 7, 1 / 3))


def test_calibration_finds_how_overconfident_the_logits_are():
    random = np.random.default_rng(0)
    logits = random.normal(0, 4, 5000)
    truths = random.random(5000) < 1 / (1 + np.exp(-(0.5 * logits - 1)))
    assert fit_logistic(logits, truths) == pytest.approx((0.5, -1), abs=0.1)
