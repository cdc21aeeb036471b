import numpy as np
import pytest
import torch
from torch.testing import assert_close

from lhs_runtime.backends.onnx import OnnxBackend
from lhs_runtime.backends.torch import TorchBackend
from lhs_runtime.checkpoint import DISTILLED
from lhs_runtime.network import weights
from lhs_runtime.network.adapters import add_adapters, merge_adapters
from lhs_runtime.network.backbones import adapt
from lhs_runtime.network.lhs import LHS
from tests.model.helpers import ANNA, arrays, focus, mail, tiny

MESSAGES = [
    mail("Could you send me the budget? I need it for the board.", subject="Budget"),
    mail("Thanks!"),  # No verb, so an empty graph.
    mail("Anna, please book a room. " + "The others will join us after lunch. " * 20, cc=(ANNA,), previous="When?"),
]
TITLES = torch.tensor([[0, 5, 9, 14], [0, 7, 7, 3], [0, 21, 4, 8]])


@pytest.fixture(params=["bart", "t5"])
def backbone(request, vocabulary):
    with torch.no_grad():
        yield tiny(request.param, vocabulary.tokenizer.get_vocab_size())


@pytest.fixture
def batch(vocabulary, parser):
    return arrays(MESSAGES, vocabulary, parser)


def opened(network):
    """As after training: nothing is zero."""
    for parameter in network.parameters():
        if not parameter.any():
            parameter.normal_(std=0.3)
    return network


def logits(network, batch):
    passages, triggers = ({name: torch.from_numpy(x) for name, x in part.items()} for part in batch)
    encoded = network.encode(network.input_table[passages.pop("ids")], **passages)
    memory = network.focus(encoded.states, encoded.segments, passages["members"], **triggers).memory
    return network.decode(network.input_table[TITLES], network.output_table, memory, []).logits


def test_with_closed_gates_and_flat_highlights_the_network_is_its_backbone(backbone, batch):
    network = LHS(adapt(backbone))
    ids, present = torch.from_numpy(batch[0]["ids"]), torch.from_numpy(batch[0]["members"].sum(1))
    expected = backbone(ids, present, decoder_input_ids=TITLES).logits
    network.highlight_head[-1].weight.zero_()
    assert_close(logits(network, batch), expected, atol=2e-3, rtol=1e-3)

    network.graph_attention[0].gate.fill_(1)
    assert not torch.allclose(logits(network, batch), expected, atol=0.05)
    network.graph_attention[0].gate.zero_()
    network.highlight_head[-1].weight.normal_(std=3)
    assert not torch.allclose(logits(network, batch), expected, atol=0.05)


def test_cached_decoding_equals_uncached_for_every_beam(backbone, batch):
    network = opened(LHS(adapt(backbone)))
    expected = logits(network, batch).numpy().repeat(2, axis=0)
    backend = TorchBackend(network, "cpu")
    *_, memory = focus(backend, *batch)
    cache = []
    for step, tokens in enumerate(TITLES.numpy().repeat(2, axis=0).T):
        scores, _, cache = backend.decode(tokens, network.output_table, memory, cache)
        np.testing.assert_allclose(scores, expected[:, step], atol=2e-3, rtol=1e-3)


def test_merging_adapters_changes_nothing(backbone, batch):
    network = LHS(adapt(backbone))
    add_adapters(network, rank=4)
    before = logits(opened(network), batch)
    merge_adapters(network)
    assert_close(logits(network, batch), before, atol=0.02, rtol=0.01)


@pytest.fixture(scope="module")
def runtimes():
    return OnnxBackend(DISTILLED), TorchBackend(weights.load(DISTILLED)[0], "cpu")


@pytest.mark.parametrize("messages", [MESSAGES, MESSAGES[1:2]], ids=["batch", "empty graph"])
def test_onnx_equals_torch_but_for_rounding_to_8_bits(runtimes, messages, vocabulary, parser):
    passages, triggers = arrays(messages, vocabulary, parser)
    assert (triggers["nodes"].shape[1] == 1) == (len(messages) == 1)
    results = []
    for backend in runtimes:
        encoded, focused, memory = focus(backend, passages, triggers)
        candidates, cache = backend.output_rows(np.arange(3000)), []
        for token in (0, *vocabulary.encode("send")):
            scores, queries, cache = backend.decode(np.full(5 * len(messages), token), candidates, memory, cache)
        results.append(encoded | focused | {"logits": scores, "queries": queries})
    for name, exact in results[1].items():
        assert np.linalg.norm(results[0][name] - exact) < 0.1 * np.linalg.norm(exact), name
