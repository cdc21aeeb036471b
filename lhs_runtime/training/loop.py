"""The optimisation loop: seeded, and resumable from wherever it last saved."""

import ctypes
import platform
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import nn
from tqdm import tqdm

from lhs_runtime.features import batches_by_length
from lhs_runtime.network.lhs import LHS
from lhs_runtime.training.examples import Batch, Example, make_batch
from lhs_runtime.training.loss import WEIGHTS, losses
from lhs_runtime.training.perturbation import Names
from lhs_runtime.types import ModelError
from lhs_runtime.vocabulary import Vocabulary

WARM_UP = 100
SAVE_EVERY_SECONDS = 240


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    epochs: Sequence[Sequence[Example]]
    """What each epoch goes through."""
    backbone_rate: float
    """For adapters, absolute. For whole matrices, relative to their size, which varies widely in T5."""
    new_rate: float = 1e-3
    batch_tokens: int = 2400
    names: Names | None = None
    perturb_from: float = 4 / 7
    """The share of training after which names are perturbed, as in the paper."""
    seed: int = 0


@dataclass(slots=True)
class Trainer:
    network: LHS
    vocabulary: Vocabulary
    lexicon: Sequence[str]
    schedule: Schedule

    def run(self, state_file: Path) -> None:
        """Train to the end of the schedule, going on from `state_file` if it exists."""
        _keep_freed_memory()
        torch.set_flush_denormal(True)
        device = self.network.scale.device
        bfloat16 = low_precision(device.type)
        for parameter in self.network.parameters():
            if bfloat16 and not parameter.requires_grad:
                parameter.data = parameter.data.bfloat16()
        trained = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        optimiser = torch.optim.AdamW(self._groups(trained), betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        steps, done = self._steps(), 0
        if state_file.exists():
            state = torch.load(state_file, map_location=device)
            if state["steps"] != len(steps):
                raise ModelError(f"{state_file} is from a run with other data or settings. Delete it to start afresh.")
            self.network.load_state_dict(state["network"], strict=False)
            optimiser.load_state_dict(state["optimiser"])
            done = state["done"]

        tokens = {token for word in self.lexicon for token in self.vocabulary.encode(word)}
        lexicon = torch.tensor(sorted(tokens | {self.vocabulary.separator}), device=device)
        recent: Counter[str] = Counter()
        saved_at = time.monotonic()
        progress = tqdm(range(done, len(steps)), "Training", len(steps), initial=done, mininterval=10)
        for step in progress:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min((step + 1) / WARM_UP, 1, 1.5 * (1 - step / len(steps)))
            with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
                batch = self.batch(steps[step], step, len(steps))
                parts = dict(losses(self.network, batch, lexicon, self.vocabulary.start))
            torch.stack([WEIGHTS[name] * loss for name, loss in parts.items()]).sum().backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(trained.values(), 25.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()

            recent.update({name: parts[name].item() for name in ("triggers", "title", "due") if name in parts})
            if step % 100 == 99:
                progress.set_postfix({name: total / 100 for name, total in recent.items()}, refresh=False)
                recent.clear()
            if time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == len(steps):
                state = {"network": trained, "optimiser": optimiser.state_dict(), "done": step + 1, "steps": len(steps)}
                state_file.parent.mkdir(parents=True, exist_ok=True)
                torch.save(state, partial := state_file.with_suffix(".partial"))
                partial.replace(state_file)
                saved_at = time.monotonic()

    def batch(self, examples: Sequence[Example], step: int, steps: int) -> Batch:
        names, random = self.schedule.names, Random(f"{self.schedule.seed} {step}")
        if names and step >= self.schedule.perturb_from * steps:
            return make_batch(examples, [names.renaming(e.record, random) for e in examples], self.vocabulary)
        return make_batch(examples, [str] * len(examples), self.vocabulary)

    def _steps(self) -> list[list[Example]]:
        random, steps = Random(self.schedule.seed), []
        for examples in self.schedule.epochs:
            sizes = [sum(len(self.vocabulary.encode(word.text)) for word in e.passage.words) for e in examples]
            batches = list(batches_by_length([n + 6 * random.random() for n in sizes], self.schedule.batch_tokens))
            random.shuffle(batches)
            steps += [[examples[index] for index in batch] for batch in batches]
        return steps

    def _groups(self, trained: dict[str, nn.Parameter]) -> list[dict[str, object]]:
        def rate(name: str, parameter: nn.Parameter) -> float:
            if not name.startswith(("encoder.", "decoder.")):
                is_table = isinstance(self.network.get_submodule(name.rpartition(".")[0]), nn.Embedding)
                return self.schedule.new_rate * (3 if is_table else 1)
            owner = self.network.get_submodule(name.rsplit(".", 2)[0])
            if hasattr(owner, "base") and parameter.dim() == 2:
                return self.schedule.backbone_rate
            return self.schedule.backbone_rate * max(parameter.detach().square().mean().sqrt().item(), 0.02)

        return [{"params": [parameter], "peak": rate(name, parameter)} for name, parameter in trained.items()]


def low_precision(device: str) -> bool:
    """Whether bfloat16 is faster here."""
    return device == "cuda" or torch.cpu._is_avx512_bf16_supported()


def _keep_freed_memory() -> None:
    """glibc returns each large tensor to the system, and faulting it in again takes a third of a step."""
    if platform.libc_ver()[0] == "glibc":
        for trim_or_mmap_threshold in (-1, -3):
            ctypes.CDLL(None).mallopt(trim_or_mmap_threshold, 2**31 - 1)
