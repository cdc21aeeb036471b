"""The comparisons of the paper's tables 1, 3 and 4, each trained on the same short budget."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from lhs_runtime.checkpoint import Config
from lhs_runtime.features import LABELS
from lhs_runtime.network import weights
from lhs_runtime.network.adapters import add_adapters
from lhs_runtime.pipeline import Pipeline, Trigger
from lhs_runtime.text.sentences import sentence_at
from lhs_runtime.training.corpus import Record
from lhs_runtime.training.evaluation import title_scores
from lhs_runtime.training.examples import UNKNOWN, Batch, Example
from lhs_runtime.training.loop import Schedule, Trainer
from lhs_runtime.training.perturbation import Names
from lhs_runtime.training.preparation import collect_lexicon, prepare
from lhs_runtime.training.recipes import ADAPTER_RANK, ADAPTER_RATE, DEVICE, FULL_BASE, Run, fast_pipeline
from lhs_runtime.types import DOERS
from lhs_runtime.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Variant:
    highlights: str | None = "oracle"
    graph: str | None = "actions"
    perturbation: bool = True


VARIANTS = {
    "BART": Variant(None, None, perturbation=False),
    "sentence highlights only": Variant(graph=None, perturbation=False),
    "random sentence highlights only": Variant("random", None, perturbation=False),
    "LHS without perturbation": Variant(perturbation=False),
    "LHS with random graphs": Variant(graph="random"),
    "LHS": Variant(),
}


class _RandomEdges(nn.Module):
    """The same nodes, joined as the graph would join others."""

    def __init__(self, graph: nn.Module) -> None:
        super().__init__()
        self.graph = graph

    def forward(self, states: Tensor, nodes: Tensor, edges: Tensor) -> Tensor:
        shuffled = edges.clone()
        for graph, size in zip(shuffled, edges.diagonal(dim1=1, dim2=2).sum(1).int().tolist(), strict=True):
            order = torch.randperm(size)
            graph[:size, :size] = graph[order][:, order]
        return self.graph(states, nodes, shuffled)  # type: ignore[no-any-return]


class _RandomHighlights(Trainer):
    def batch(self, examples: Sequence[Example], step: int, steps: int) -> Batch:
        batch = super().batch(examples, step, steps)
        for row in batch.trigger_targets.get("highlights", ()):
            np.random.default_rng([step, int(row.sum()) + len(row)]).shuffle(row[1 : (row != UNKNOWN).sum()])
        return batch


def ablate(run: Run, messages: int) -> Iterator[dict[str, object]]:
    """Train each variant for one epoch on the same messages, and score its titles for the dev files' triggers."""
    with_todos = [record for record in run.labelled if record.items]
    sample = Random(run.seed).sample(with_todos, min(messages, len(with_todos)))
    base, lexicon = run.base or FULL_BASE, collect_lexicon(run.labelled)
    for name, variant in VARIANTS.items():
        stem = run.work / f"ablation {messages} {name}"
        if not (result := stem.with_suffix(".json")).exists():
            torch.manual_seed(run.seed)
            network, tokenizer = weights.pretrained(base)
            add_adapters(network, ADAPTER_RANK)
            network.use_highlights, network.use_graph = bool(variant.highlights), bool(variant.graph)
            if variant.graph == "random":
                network.set_submodule("graph", _RandomEdges(network.graph))
            vocabulary = Vocabulary(tokenizer)
            schedule = Schedule(
                epochs=[prepare(sample, vocabulary, run.work)],
                backbone_rate=ADAPTER_RATE,
                batch_tokens=1200,
                names=Names.read(run.names) if variant.perturbation else None,
                seed=run.seed,
            )
            trainer = _RandomHighlights if variant.highlights == "random" else Trainer
            trainer(network.to(DEVICE), vocabulary, lexicon, schedule).run(stem.with_suffix(".pt"))
            scores = titles_given_triggers(
                fast_pipeline(network, tokenizer, Config(base=base, lexicon=lexicon)), run.dev
            )
            result.write_text(json.dumps(scores))
        yield {"variant": name, **json.loads(result.read_text())}


def titles_given_triggers(pipeline: Pipeline, records: Sequence[Record]) -> dict[str, float]:
    """ROUGE in the paper's setting, where it is known which to-do to write."""
    records = [record for record in records if record.items]
    work: list[tuple[list[str], Trigger]] = []
    readings = pipeline.read([record.message for record in records])
    for record, own in zip(records, readings, strict=True):
        for reading in own:
            passage, wanted = reading.text.passage, dict[tuple[int, int], list[str]]()
            for item in record.items:
                sentence = sentence_at(passage.sentences, item.trigger)
                if sentence is not None and sentence >= passage.repeated and item.label in DOERS:
                    wanted.setdefault((sentence, LABELS.index(item.label)), []).append(item.title)
            reading.triggers = [Trigger(sentence, label, 1.0) for sentence, label in wanted]
            work += zip(wanted.values(), reading.triggers, strict=True)
    pipeline.write([reading for own in readings for reading in own])
    return title_scores([(" ".join(gold), " ".join(t.written.draft.titles) if t.written else "") for gold, t in work])
