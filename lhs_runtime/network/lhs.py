"""Learning to Highlight and Summarize (Zhang, Chen and Yang, 2022), in three stages.

`encode` reads a passage once and judges its sentences. `focus` prepares the decoder's memory for one
trigger: highlights, the action graph, and keys and values. `decode` writes. Each stage is also one
ONNX graph.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lhs_runtime.features import CATEGORIES, LABELS, PADDING, PLACES, TRIGGER
from lhs_runtime.network.backbones import Attention, Backbone, FeedForward, Layer, working
from lhs_runtime.passages import Role
from lhs_runtime.recipients import CUES

SENTENCE_WIDTH, GRAPH_WIDTH, POINTER_WIDTH = 256, 128, 32
MASKED = -1e4


class Encoded(NamedTuple):
    states: Tensor  # [passage, token, feature]
    segments: Tensor  # [passage, segment, feature]
    triggers: Tensor  # [passage, segment, label]
    assignees: Tensor  # [passage, segment, group of recipients]
    ranks: Tensor  # [passage, segment]
    keyphrases: Tensor  # [passage, token, outside | begins | continues]
    category: Tensor  # [passage, category]


class Focused(NamedTuple):
    highlights: Tensor  # [trigger, segment]
    support: Tensor  # [trigger, segment]
    action_highlights: Tensor  # [trigger, action]
    due_keys: Tensor  # [trigger, first | last, token, feature]
    memory: list[Tensor]  # Two attention biases, then each layer's keys and values for text and graph


class Decoded(NamedTuple):
    logits: Tensor  # [sequence, position, candidate]
    due_queries: Tensor  # [sequence, position, feature]
    cache: list[Tensor]  # Each layer's keys and values


def _perceptron(inputs: int, outputs: int, hidden: int = 128) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _zeros(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)  # type: ignore[no-any-return, no-untyped-call]


def _mean(members: Tensor, x: Tensor) -> Tensor:
    return members @ x / members.sum(-1, keepdim=True).clamp(min=1)


def _only(present: Tensor) -> Tensor:
    """An attention bias that shuts out the rest."""
    return torch.where(present, 0.0, MASKED)


class GraphEncoder(nn.Module):
    """Section 3.2.2: nodes start as the mean of their tokens' states, then attend to their neighbours."""

    def __init__(self, width: int, layers: int = 2) -> None:
        super().__init__()
        self.enter = nn.Linear(width, GRAPH_WIDTH)
        self.weights = nn.ModuleList(nn.Linear(GRAPH_WIDTH, GRAPH_WIDTH) for _ in range(layers))
        self.norm = nn.LayerNorm(GRAPH_WIDTH)

    def forward(self, states: Tensor, nodes: Tensor, edges: Tensor) -> Tensor:
        x = self.enter(_mean(nodes, states))
        for weight in self.weights:
            v = weight(x)
            x = x + F.elu((v @ v.mT * GRAPH_WIDTH**-0.5 + _only(edges > 0)).softmax(-1) @ v)
        return self.norm(x)  # type: ignore[no-any-return]


class GraphAttention(nn.Module):
    """A decoder layer's third attention. Its gate starts closed, so that training starts at the backbone."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention.new(width, GRAPH_WIDTH, GRAPH_WIDTH, heads=2)
        self.gate = nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        return self.gate * self.attention(self.norm(x), keys, values, bias)  # type: ignore[no-any-return]


class LHS(nn.Module):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.encoder, self.decoder = backbone.encoder, backbone.decoder
        self.input_table: Tensor = nn.Buffer(backbone.input_table)
        self.output_table: Tensor = nn.Buffer(backbone.output_table)
        width = backbone.input_table.shape[1]
        self.scale = nn.Buffer(backbone.input_table[::16].float().std())
        """The size of the residual stream, which differs a hundredfold between the backbones."""
        self.use_highlights = self.use_graph = True
        """Off only in ablations."""

        self.roles = _zeros(len(Role), width)
        self.norm = nn.LayerNorm(width)
        self.to_segment = nn.Linear(2 * width, SENTENCE_WIDTH)
        self.across = Layer(
            Attention.new(SENTENCE_WIDTH, SENTENCE_WIDTH, SENTENCE_WIDTH, heads=4),
            None,
            FeedForward(nn.Linear(SENTENCE_WIDTH, 512), nn.Linear(512, SENTENCE_WIDTH)),
            [nn.LayerNorm(SENTENCE_WIDTH), nn.LayerNorm(SENTENCE_WIDTH)],
            first=True,
        )
        self.order = _zeros(PLACES, 4)
        self.trigger_head = nn.Linear(SENTENCE_WIDTH, len(LABELS))
        nn.init.constant_(self.trigger_head.bias, -3.0)
        self.rank_head = nn.Linear(SENTENCE_WIDTH, 1)
        self.category_head = nn.Linear(SENTENCE_WIDTH, len(CATEGORIES))
        self.keyphrase_head = nn.Linear(width, 3)
        self.addressing = nn.Linear(SENTENCE_WIDTH, 64)
        self.cue_weights = nn.Linear(CUES, 64)
        self.assignee_head = nn.Linear(64, 1)
        self.direct_cues = nn.Linear(CUES, 1)

        self.place_marks, self.label_marks = _zeros(PLACES, width), _zeros(len(LABELS), width)
        self.places = nn.Embedding(PLACES, 32)
        self.highlight_head = _perceptron(2 * SENTENCE_WIDTH + 32, 2)
        self.graph = GraphEncoder(width)
        self.action_head = _perceptron(GRAPH_WIDTH + SENTENCE_WIDTH + 32, 1)
        self.graph_attention = nn.ModuleList(GraphAttention(width) for _ in self.decoder.layers)
        self.due_keys = _perceptron(width + 32, 2 * POINTER_WIDTH)
        self.due_query = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, POINTER_WIDTH))

    def encode(self, embedded: Tensor, roles: Tensor, members: Tensor, cues: Tensor) -> Encoded:
        positions = torch.arange(embedded.shape[1], device=embedded.device)
        bias = working(self.encoder.bias(positions - positions[:, None]) + _only(members.sum(1) > 0)[:, None, None])
        x = self.encoder.enter(embedded + self.roles(roles) * self.scale, positions)
        for layer in self.encoder.layers:
            x = layer(x, bias)
        states = self.encoder.norm(x)

        normal = self.norm(states)
        openings = members * (roles > Role.TEXT)[:, None]
        segments = self.to_segment(torch.cat([_mean(members, normal), _mean(openings, normal)], -1))
        numbers = torch.arange(members.shape[1], device=embedded.device)
        order = self.order((numbers - numbers[:, None] + PLACES // 2).clamp(0, PLACES - 1)).permute(2, 0, 1)
        segments = self.across(segments, 8 * order + _only(members.sum(2) > 0)[:, None, None])
        addressed = F.gelu(self.addressing(segments)[:, :, None] + self.cue_weights(4 * cues))
        return Encoded(
            states=states,
            segments=segments,
            triggers=self.trigger_head(segments),
            assignees=(self.assignee_head(addressed) + self.direct_cues(4 * cues))[..., 0],
            ranks=self.rank_head(segments)[..., 0],
            keyphrases=self.keyphrase_head(normal),
            category=self.category_head(segments[:, 0]),
        )

    def focus(
        self,
        states: Tensor,
        segments: Tensor,
        members: Tensor,
        label: Tensor,
        segment_places: Tensor,
        token_places: Tensor,
        action_places: Tensor,
        nodes: Tensor,
        actions: Tensor,
        edges: Tensor,
    ) -> Focused:
        trigger = _mean((segment_places == TRIGGER).to(segments.dtype)[:, None], segments)

        def beside_trigger(x: Tensor, places: Tensor) -> Tensor:
            return torch.cat([x, trigger.expand(-1, x.shape[1], -1), self.places(places)], -1)

        # Sections 3.3 and 3.4. Adding log p before the softmax is the paper's weighting, renormalised.
        judged = self.highlight_head(beside_trigger(segments, segment_places))
        text_bias = _only(token_places != PADDING)[:, None]
        if self.use_highlights:
            text_bias = text_bias + _log_probability(judged[..., 0])[:, None] @ members

        in_trigger = (token_places == TRIGGER)[..., None]
        marked = working(states + self.place_marks(token_places) + in_trigger * self.label_marks(label)[:, None])
        normal = self.norm(marked)
        graph = self.graph(normal, nodes, edges)
        action_highlights = self.action_head(beside_trigger(_mean(actions, graph), action_places))
        node_bias = (_log_probability(action_highlights) + _only(actions > 0)).amax(1, keepdim=True)

        memory = [text_bias[:, None], node_bias[:, None]]
        for layer, third in self._decoder_layers():
            memory += [*layer.cross.remember(marked), *third.attention.remember(graph)]
        due_keys = self.due_keys(torch.cat([normal, self.places(token_places)], -1))
        due_keys = due_keys.unflatten(-1, (2, POINTER_WIDTH)).transpose(1, 2)
        return Focused(judged[..., 0], judged[..., 1], action_highlights[..., 0], due_keys, memory)

    def decode(self, embedded: Tensor, candidates: Tensor, memory: list[Tensor], cache: list[Tensor]) -> Decoded:
        """Score `candidates`, rows of the output table, after each position of `embedded`.

        A trigger's beams are consecutive sequences, which share its memory instead of copying it.
        """
        past = cache[0].shape[2] if cache else 0
        seen = torch.arange(past + embedded.shape[1], device=embedded.device)
        distances = seen - seen[past:, None]
        bias = self.decoder.bias(distances) + _only(distances <= 0)
        text_bias, node_bias = memory[:2]
        by_trigger = (text_bias.shape[0], -1, embedded.shape[2])

        x, extended = self.decoder.enter(embedded, seen[past:]), []
        for n, (layer, third) in enumerate(self._decoder_layers()):
            entered = layer.around_own.enter(x)
            own = layer.own.remember(entered)
            if cache:
                own = [torch.cat([old, new], 2) for old, new in zip(cache[2 * n :], own, strict=False)]
            extended += own
            x = layer.around_own.leave(x, layer.own(entered, *own, bias)).reshape(by_trigger)
            keys, values, node_keys, node_values = memory[2 + 4 * n : 6 + 4 * n]
            x = layer.around_cross.leave(x, layer.cross(layer.around_cross.enter(x), keys, values, text_bias))
            if self.use_graph:
                x = x + third(x, node_keys, node_values, node_bias) * self.scale.clamp(min=1)
            x = layer.feed_forward(x).reshape(embedded.shape)
        x = self.decoder.norm(x)
        return Decoded(x @ candidates.T, self.due_query(x) * POINTER_WIDTH**-0.5, extended)

    def _decoder_layers(self) -> Iterator[tuple[Any, Any]]:
        """Each pretrained `Layer` with its `GraphAttention`."""
        return zip(self.decoder.layers, self.graph_attention, strict=True)


def _log_probability(logits: Tensor) -> Tensor:
    return (logits.float().sigmoid() + 1e-3).log()
