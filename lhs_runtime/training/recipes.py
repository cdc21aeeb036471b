"""How the shipped models are trained."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer

from lhs_runtime.backends.torch import TorchBackend
from lhs_runtime.checkpoint import Config
from lhs_runtime.engine import full_pipeline, onnx_pipeline
from lhs_runtime.network import weights
from lhs_runtime.network.adapters import add_adapters
from lhs_runtime.network.hub import local_copy
from lhs_runtime.network.lhs import LHS
from lhs_runtime.pipeline import Pipeline
from lhs_runtime.training.calibration import calibrate
from lhs_runtime.training.corpus import WRITTEN, Record, as_record, read_records, read_rows
from lhs_runtime.training.export import export
from lhs_runtime.training.loop import Schedule, Trainer, low_precision
from lhs_runtime.training.perturbation import Names
from lhs_runtime.training.preparation import collect_lexicon, prepare, prune_vocabulary
from lhs_runtime.training.teaching import teach
from lhs_runtime.types import ModelError
from lhs_runtime.vocabulary import Vocabulary

FULL_BASE, DISTILLED_BASE = "facebook/bart-base", "google/flan-t5-small"
ADAPTER_RANK, ADAPTER_RATE, DISTILLED_RATE = 48, 6e-4, 3e-3
LONGEST_TAUGHT = 130
"""In words. Longer unlabelled messages are mostly news, and would take half of the time."""

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True)
class Run:
    corpus: Path
    names: Path
    """The folder of census names."""
    work: Path
    """For saved progress and caches."""
    seed: int = 0
    base: str | None = None
    """Another backbone than the usual one."""

    @cached_property
    def labelled(self) -> list[Record]:
        return read_records(*self._files("train"), WRITTEN)

    @cached_property
    def dev(self) -> list[Record]:
        return read_records(*self._files("dev"))

    def _files(self, split: str) -> list[Path]:
        if files := sorted(self.corpus.glob(f"*-{split}.jsonl.gz")):
            return files
        raise ModelError(f"{self.corpus} has no file named like NAME-{split}.jsonl.gz.")


def train_full(run: Run, output: Path, epochs: int) -> None:
    base, names = run.base or FULL_BASE, Names.read(run.names)
    torch.manual_seed(run.seed)
    network, tokenizer = weights.pretrained(base)
    add_adapters(network, ADAPTER_RANK)
    vocabulary, lexicon = Vocabulary(tokenizer), collect_lexicon(run.labelled)
    examples = prepare(run.labelled, vocabulary, run.work)
    schedule = Schedule(epochs=[examples] * epochs, backbone_rate=ADAPTER_RATE, names=names, seed=run.seed)
    Trainer(network.to(DEVICE), vocabulary, lexicon, schedule).run(run.work / "full.pt")
    weights.save(network, tokenizer, Config(base=base, adapter_rank=ADAPTER_RANK, lexicon=lexicon), output)
    calibrate(full_pipeline(output, DEVICE), run.dev).write(output)


def distill(run: Run, teacher: Path, output: Path, epochs: int) -> None:
    """The last of several epochs leaves the teacher's labels out, so that the corpus has the last word."""
    base, names = run.base or DISTILLED_BASE, Names.read(run.names)
    rows = read_rows(run.corpus / "unlabelled.jsonl.gz")
    short = [row for row in rows if 0 < len(row["body"].split()) <= LONGEST_TAUGHT]
    taught = list(
        map(
            as_record,
            teach(fast_pipeline(*weights.load(teacher), Config.read(teacher)), short, run.work / "taught.jsonl"),
        )
    )

    torch.manual_seed(run.seed)
    network, tokenizer = weights.pretrained(base)
    texts = [row["body"] for row in rows] + [text for record in run.labelled for text in _texts(record)]
    tokenizer = prune_vocabulary(network, tokenizer, texts)
    vocabulary, lexicon = Vocabulary(tokenizer), collect_lexicon(run.labelled)
    labelled = prepare(run.labelled, vocabulary, run.work)
    both = labelled + prepare(taught, vocabulary, run.work)
    schedule = Schedule(
        epochs=[both] * max(epochs - 1, 1) + [labelled] * (epochs > 1),
        backbone_rate=DISTILLED_RATE,
        names=names,
        seed=run.seed,
    )
    Trainer(network.to(DEVICE), vocabulary, lexicon, schedule).run(run.work / "distilled.pt")

    architecture = transformers.AutoConfig.from_pretrained(local_copy(base)).to_diff_dict()
    architecture.pop("task_specific_params", None)
    architecture["vocab_size"] = tokenizer.get_vocab_size()
    weights.save(network, tokenizer, Config(base=base, architecture=architecture, lexicon=lexicon), output)
    export(output)
    calibrate(onnx_pipeline(output), run.dev).write(output)


def fast_pipeline(network: LHS, tokenizer: Tokenizer, config: Config) -> Pipeline:
    """In the precision of training, which on some processors is twice as fast as the app's."""
    backend = TorchBackend(network, DEVICE, torch.bfloat16 if low_precision(DEVICE) else None)
    return Pipeline(backend, Vocabulary(tokenizer), config)


def _texts(record: Record) -> list[str]:
    message = record.message
    return [message.text, message.subject, message.previous, message.sender.name, *(i.title for i in record.items)]
