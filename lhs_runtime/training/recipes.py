"""How the shipped models are trained."""

from dataclasses import dataclass
from pathlib import Path

import torch

from lhs_runtime.checkpoint import Config
from lhs_runtime.network import weights
from lhs_runtime.network.adapters import add_adapters
from lhs_runtime.training.corpus import WRITTEN, Record, read_records
from lhs_runtime.training.loop import Schedule, Trainer
from lhs_runtime.training.perturbation import Names
from lhs_runtime.training.preparation import collect_lexicon, prepare
from lhs_runtime.vocabulary import Vocabulary

FULL_BASE, ADAPTER_RANK = "facebook/bart-base", 48


@dataclass(frozen=True, slots=True)
class Run:
    corpus: Path
    names: Path
    """The folder of census names."""
    work: Path
    """For saved progress and caches."""
    seed: int = 0

    def labelled(self) -> list[Record]:
        return read_records(self.corpus / "enron-train.jsonl.gz", self.corpus / "written-train.jsonl.gz", WRITTEN)


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def train_full(run: Run, output: Path, epochs: int, base: str = FULL_BASE) -> None:
    torch.manual_seed(run.seed)
    records = run.labelled()
    network, tokenizer = weights.pretrained(base)
    add_adapters(network, ADAPTER_RANK)
    vocabulary, lexicon = Vocabulary(tokenizer), collect_lexicon(records)
    examples = prepare(records, vocabulary, run.work)
    schedule = Schedule(epochs=[examples] * epochs, backbone_rate=6e-4, names=Names.read(run.names), seed=run.seed)
    Trainer(network.to(device()), vocabulary, lexicon, schedule).run(run.work / "full.pt")
    weights.save(network, tokenizer, Config(base=base, adapter_rank=ADAPTER_RANK, lexicon=lexicon), output)
