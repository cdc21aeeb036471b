"""Low-rank adapters: the full model is trained, and shipped, as a small difference from its base."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lhs_runtime.network.lhs import LHS


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        base.weight.requires_grad_(False)
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.up(self.down(x))  # type: ignore[no-any-return]

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        self.base.weight.data = self.base.weight.float() + self.up.weight @ self.down.weight
        return self.base


def replace_modules(root: nn.Module, kind: type[nn.Module], make: Callable[..., nn.Module]) -> None:
    for name, module in list(root.named_modules()):
        if isinstance(module, kind):
            root.set_submodule(name, make(module))


def add_adapters(network: LHS, rank: int) -> None:
    for stack in (network.encoder, network.decoder):
        replace_modules(stack, nn.Linear, lambda linear: LowRank(linear, rank))


def merge_adapters(network: LHS) -> None:
    replace_modules(network, LowRank, LowRank.merged)
