"""Train the small spaCy pipeline on mail as parsed by `en_core_web_trf`."""

import random
from collections.abc import Iterable
from pathlib import Path

import spacy
import torch
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import DocBin
from tqdm import tqdm

from lhs_runtime.text.sentences import split_sentences

CONFIG = Path(__file__).with_name("parser.cfg")
WORDS, HELD_OUT_SENTENCES = 330_000, 1500


class _Bfloat16(torch.nn.Module):
    """A linear layer in bfloat16: 2.5 times as fast, and all but 0.1% of the parses stay the same."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.linear = linear.bfloat16()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        output: torch.Tensor = self.linear(x.bfloat16())
        return output.float()


def train_parser(texts: Iterable[str], work: Path, output: Path, seed: int) -> None:
    if not (work / "train.spacy").exists():
        _annotate(texts, work, seed)
    _fit(work, output, seed)


def _annotate(texts: Iterable[str], work: Path, seed: int) -> None:
    """Parse a sample of the sentences, and save it as spaCy's training files."""
    sentences = sorted({" ".join(s.of(text).split()) for text in texts for s in split_sentences(text)})
    random.Random(seed).shuffle(sentences)
    sample, words = [], WORDS
    for sentence in sentences:
        if (words := words - len(sentence.split())) < 0:
            break
        sample.append(sentence)

    teacher = spacy.load("en_core_web_trf", exclude=["lemmatizer", "attribute_ruler"])
    for node in teacher.get_pipe("transformer").model.walk():  # type: ignore[attr-defined]
        for module in [m for shim in node.shims for m in shim._model.modules()]:
            for name, child in module.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(module, name, _Bfloat16(child))

    parsed = teacher.pipe(sorted(sample, key=len), batch_size=96)
    docs = list(tqdm(parsed, total=len(sample), unit="sentence", mininterval=5))
    for doc in docs:
        doc.set_ents([name for name in doc.ents if name.label_ == "PERSON"])
    random.Random(seed).shuffle(docs)
    work.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs[:HELD_OUT_SENTENCES]).to_disk(work / "held-out.spacy")
    DocBin(docs=docs[HELD_OUT_SENTENCES:]).to_disk(work / "train.spacy")


def _fit(work: Path, output: Path, seed: int) -> None:
    paths = {"paths.train": str(work / "train.spacy"), "paths.dev": str(work / "held-out.spacy")}
    config = spacy.util.load_model_from_config(spacy.util.load_config(CONFIG), auto_fill=True).config
    config.to_disk(work / "config.cfg")
    train(work / "config.cfg", work, overrides={**paths, "system.seed": seed})
    _save_without_strings(spacy.load(work / "model-best"), output)


def _save_without_strings(pipeline: Language, output: Path) -> None:
    """The strings seen in training are other people's words, and hashed embeddings do not need them."""
    blank = spacy.util.load_model_from_config(pipeline.config)
    blank.from_bytes(pipeline.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    for labels in pipeline.pipe_labels.values():
        for label in labels:
            blank.vocab.strings.add(label)
    blank.config["paths"] = dict.fromkeys(blank.config["paths"])
    blank.to_disk(output)
