"""The joint loss of section 3.3."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional as F

from lhs_runtime.features import PADDING, Arrays
from lhs_runtime.network.lhs import LHS, MASKED
from lhs_runtime.training.examples import UNKNOWN, Batch

CLASSIFICATION, GENERATION = 1.7, 0.3
"""As in appendix B."""

_SHARES = {
    "triggers": 0.2, "assignees": 0.04, "category": 0.02, "ranks": 0.008, "keyphrases": 0.002,
    "highlights": 0.01, "support": 0.01, "actions": 0.004, "due": 0.04,
}  # fmt: skip
WEIGHTS = {"title": GENERATION * 0.2, **{name: CLASSIFICATION * share for name, share in _SHARES.items()}}
"""Of each loss, summed over a batch. Heads that have many targets in a passage get less for each."""


def losses(network: LHS, batch: Batch, lexicon: Tensor, start: int) -> Iterator[tuple[str, Tensor]]:
    """`lexicon` holds the tokens that any title may use, and `start` opens a title."""

    def tensors(arrays: Arrays) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(lexicon.device) for name, array in arrays.items()}

    inputs, wanted = tensors(batch.passages), tensors(batch.passage_targets)
    ids = inputs.pop("ids")
    encoded = network.encode(network.input_table[ids], **inputs)
    for name in ("triggers", "assignees", "ranks"):
        yield name, _binary(getattr(encoded, name), wanted[name])
    for name in ("keyphrases", "category"):
        yield name, _choice(getattr(encoded, name), wanted[name])
    if not batch.triggers:
        return

    marks, wanted = tensors(batch.triggers), tensors(batch.trigger_targets)
    row = marks.pop("row")
    length, count = marks["token_places"].shape[1], marks["segment_places"].shape[1]
    members = inputs["members"][row, :count, :length]
    focused = network.focus(encoded.states[row, :length], encoded.segments[row, :count], members, **marks)
    yield "support", _binary(focused.support, wanted["support"])
    if network.use_highlights:
        yield "highlights", _binary(focused.highlights, wanted["highlights"])
    if network.use_graph:
        yield "actions", _binary(focused.action_highlights, wanted["actions"])

    # Decoding chooses among the message's tokens and the lexicon's, so training scores no others.
    title = wanted["title"]
    known = title.clamp(min=0)
    candidates = torch.unique(torch.cat([lexicon, ids.flatten(), known.flatten()]))
    given = F.pad(known[:, :-1], (1, 0), value=start)
    decoded = network.decode(network.input_table[given], network.output_table[candidates], focused.memory, [])
    columns = torch.searchsorted(candidates, known).where(title != UNKNOWN, UNKNOWN)
    yield "title", _choice(decoded.logits, columns, smoothing=0.05)
    pointers = torch.einsum("ntf,nelf->ntel", decoded.due_queries, focused.due_keys)
    yield "due", _choice(pointers.masked_fill(marks["token_places"][:, None, None] == PADDING, MASKED), wanted["due"])


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    known = targets != UNKNOWN
    return F.binary_cross_entropy_with_logits(logits[known].float(), targets[known], reduction="sum")


def _choice(logits: Tensor, targets: Tensor, smoothing: float = 0.0) -> Tensor:
    known = targets != UNKNOWN
    return F.cross_entropy(logits[known].float(), targets[known], reduction="sum", label_smoothing=smoothing)
