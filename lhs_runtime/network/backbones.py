"""BART's and T5's pretrained parts under common names, so that LHS is written once over both."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def working(x: Tensor) -> Tensor:
    """Under autocast, convert once here instead of in every layer that reads `x`."""
    device = x.device.type
    return x.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else x


class Attention(nn.Module):
    def __init__(self, parts: tuple[nn.Module, nn.Module, nn.Module, nn.Module], heads: int, scale: float) -> None:
        super().__init__()
        self.q, self.k, self.v, self.o = parts
        self.heads, self.scale = heads, scale

    @classmethod
    def new(cls, width: int, memory_width: int, inner: int, heads: int) -> "Attention":
        k, v = nn.Linear(memory_width, inner), nn.Linear(memory_width, inner)
        return cls((nn.Linear(width, inner), k, v, nn.Linear(inner, width)), heads, (inner // heads) ** -0.5)

    def remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values, as [batch, head, position, feature]."""
        return self._split(self.k(x)), self._split(self.v(x))

    def forward(self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        # Written out, because on a CPU the fused kernel trains four times as slowly at these lengths.
        q = self._split(self.q(x))
        mixed = ((q if self.scale == 1 else q * self.scale) @ keys.mT + working(bias)).softmax(-1) @ values
        output: Tensor = self.o(mixed.transpose(1, 2).flatten(2))
        return output

    def _split(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, -1, (self.heads, -1)).transpose(1, 2)


class FeedForward(nn.Module):
    def __init__(self, up: nn.Module, down: nn.Module, gate: nn.Module | None = None) -> None:
        super().__init__()
        self.up, self.down, self.gate = up, down, gate

    def forward(self, x: Tensor) -> Tensor:
        hidden = F.gelu(self.gate(x), approximate="tanh") * self.up(x) if self.gate else F.gelu(self.up(x))
        output: Tensor = self.down(hidden)
        return output


class Residual(nn.Module):
    """A sublayer's normalisation: T5 applies it on the way in, and BART to the sum."""

    def __init__(self, norm: nn.Module, first: bool) -> None:
        super().__init__()
        self.norm, self.first = norm, first

    def enter(self, x: Tensor) -> Tensor:
        return working(self.norm(x) if self.first else x)

    def leave(self, x: Tensor, change: Tensor) -> Tensor:
        return x + change if self.first else self.norm(working(x) + change)


class Layer(nn.Module):
    def __init__(
        self, own: Attention, cross: Attention | None, feed: FeedForward, norms: list[nn.Module], first: bool
    ) -> None:
        super().__init__()
        self.own, self.cross, self.feed = own, cross, feed
        self.around_own, self.around_feed = Residual(norms[0], first), Residual(norms[-1], first)
        if cross:
            self.around_cross = Residual(norms[1], first)

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.around_feed.leave(x, self.feed(self.around_feed.enter(x)))

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        """As an encoder layer."""
        entered = self.around_own.enter(x)
        return self.feed_forward(self.around_own.leave(x, self.own(entered, *self.own.remember(entered), bias)))


class Stack(nn.Module):
    """An encoder or decoder, with its way of telling positions apart."""

    def __init__(self, layers: list[Layer]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)
        self.norm: nn.Module = nn.Identity()

    def enter(self, embedded: Tensor, positions: Tensor) -> Tensor:
        return embedded

    def bias(self, distances: Tensor) -> Tensor:
        """[1, head, query, key], from each key's position less the query's."""
        return torch.zeros_like(distances, dtype=torch.float32)[None, None]


class _BartStack(Stack):
    def __init__(self, source: Any) -> None:
        def attention(a: Any) -> Attention:
            return Attention((a.q_proj, a.k_proj, a.v_proj, a.out_proj), a.num_heads, a.scaling)

        def layer(s: Any) -> Layer:
            cross = attention(s.encoder_attn) if hasattr(s, "encoder_attn") else None
            norms = [s.self_attn_layer_norm, getattr(s, "encoder_attn_layer_norm", None), s.final_layer_norm]
            return Layer(attention(s.self_attn), cross, FeedForward(s.fc1, s.fc2), norms, first=False)  # type: ignore[arg-type]

        super().__init__([layer(s) for s in source.layers])
        self.embedding_norm = source.layernorm_embedding
        self.positions = nn.Buffer(source.embed_positions.weight.detach()[2:], persistent=False)

    def enter(self, embedded: Tensor, positions: Tensor) -> Tensor:
        return self.embedding_norm(embedded + self.positions[positions])  # type: ignore[no-any-return]


class _T5Stack(Stack):
    def __init__(self, source: Any) -> None:
        def attention(a: Any) -> Attention:
            return Attention((a.q, a.k, a.v, a.o), a.n_heads, 1.0)

        def norm(s: Any) -> nn.Module:
            fused = nn.RMSNorm(s.weight.shape, eps=s.variance_epsilon)
            fused.weight = s.weight
            return fused

        def layer(parts: Any) -> Layer:
            cross = attention(parts[1].EncDecAttention) if len(parts) == 3 else None
            dense = parts[-1].DenseReluDense
            feed = FeedForward(dense.wi_1, dense.wo, gate=dense.wi_0)
            return Layer(attention(parts[0].SelfAttention), cross, feed, [norm(p.layer_norm) for p in parts], True)

        super().__init__([layer(block.layer) for block in source.block])
        self.norm = norm(source.final_layer_norm)
        first = source.block[0].layer[0].SelfAttention
        self.reach = first.relative_attention_max_distance
        by_distance = first.compute_bias(self.reach + 1, 2 * self.reach + 1)[0, :, -1]
        self.by_distance = nn.Buffer(by_distance.detach().contiguous())

    def bias(self, distances: Tensor) -> Tensor:
        return self.by_distance[:, distances.clamp(-self.reach, self.reach) + self.reach][None]


@dataclass(frozen=True, slots=True)
class Backbone:
    encoder: Stack
    decoder: Stack
    input_table: Tensor
    output_table: Tensor


def adapt(model: Any) -> Backbone:
    """Take the parts of a transformers `BartForConditionalGeneration` or `T5ForConditionalGeneration`."""
    stack = {"bart": _BartStack, "t5": _T5Stack}[model.config.model_type]
    tables = (model.get_input_embeddings().weight.detach(), model.lm_head.weight.detach())
    return Backbone(stack(model.get_encoder()), stack(model.get_decoder()), *tables)
