"""The network in torch: in half precision on a GPU, in single precision on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from lhs_runtime.backends.base import ENCODED, FOCUSED
from lhs_runtime.features import Array, Arrays
from lhs_runtime.network.adapters import merge_adapters
from lhs_runtime.network.lhs import LHS


def gpu_problem() -> str | None:
    if torch.version.cuda is None:
        return "this build of torch has no CUDA"
    return None if torch.cuda.is_available() else "CUDA finds no GPU, or its driver does not work"


class TorchBackend:
    def __init__(self, network: LHS, device: str, low_precision: torch.dtype | None = None) -> None:
        merge_adapters(network)
        self._device = device
        self._low_precision = torch.float16 if device == "cuda" else low_precision
        for module in network.modules():
            if self._low_precision and isinstance(module, torch.nn.Linear):
                module.to(self._low_precision)
        self._network = network.eval().requires_grad_(False).to(device)
        self.batch_tokens = 16_000 if device == "cuda" else 2_400

    def encode(self, passages: Arrays) -> Arrays:
        with self._running():
            inputs = self._tensors(passages)
            encoded = self._network.encode(self._network.input_table[inputs.pop("ids")], **inputs)
        return {name: _array(getattr(encoded, name)) for name in ENCODED}

    def focus(self, triggers: Arrays) -> tuple[Arrays, list[Tensor]]:
        with self._running():
            focused = self._network.focus(**self._tensors(triggers))
        return {name: _array(getattr(focused, name)) for name in FOCUSED}, [x.contiguous() for x in focused.memory]

    def output_rows(self, tokens: Array) -> Tensor:
        return self._network.output_table[tokens].to(self._low_precision)

    def decode(
        self, tokens: Array, candidates: Tensor, memory: list[Tensor], cache: list[Tensor]
    ) -> tuple[Array, Array, list[Tensor]]:
        with self._running():
            decoded = self._network.decode(self._network.input_table[tokens][:, None], candidates, memory, cache)
        return _array(decoded.logits[:, 0]), _array(decoded.due_queries[:, 0]), decoded.cache

    @contextmanager
    def _running(self) -> Iterator[None]:
        with torch.no_grad(), torch.autocast(self._device, self._low_precision, bool(self._low_precision)):
            yield

    def _tensors(self, arrays: Arrays) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(self._device) for name, array in arrays.items()}


def _array(tensor: Tensor) -> Array:
    if not tensor.isfinite().all():
        raise FloatingPointError("the network overflowed")
    return tensor.float().cpu().numpy()
