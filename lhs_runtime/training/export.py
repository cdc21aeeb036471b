"""A whole-weights checkpoint as three ONNX graphs. They hold no matrices, but point into `weights.safetensors`."""

import json
import struct
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim

from lhs_runtime.checkpoint import WEIGHTS
from lhs_runtime.network import weights
from lhs_runtime.network.adapters import replace_modules
from lhs_runtime.network.lhs import LHS, SENTENCE_WIDTH
from lhs_runtime.recipients import CUES


class _Int8Linear(nn.Module):
    """Each token is quantised on its own scale: its result does not depend on the rest of the batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        values, scale = weights.quantise(linear.weight.detach())
        self.weight_int8, self.weight_scale, self.bias = nn.Buffer(values.T.contiguous()), nn.Buffer(scale), linear.bias

    def forward(self, x: Tensor) -> Tensor:
        step, middle = torch.tensor(1 / 127), torch.tensor(128, dtype=torch.uint8)
        peak = x.abs().amax(-1, keepdim=True) + 1e-12
        symbolic = torch.onnx.ops.symbolic
        quantised = symbolic("QuantizeLinear", (x / peak, step, middle), dtype=torch.uint8, shape=x.shape)
        inputs = (quantised, self.weight_int8, step, self.weight_scale, middle)
        shape = (*x.shape[:-1], len(self.weight_scale))
        y = symbolic("com.microsoft::MatMulIntegerToFloat", inputs, dtype=x.dtype, shape=shape, version=1) * peak
        return y if self.bias is None else y + self.bias


class _Stage(nn.Module):
    def __init__(self, network: LHS, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, inputs: dict[str, Any]) -> list[Tensor]:
        return _flat(getattr(self.network, self.name)(**inputs))


def _flat(values: Any) -> list[Any]:
    return [x for value in values for x in (value if isinstance(value, list) else [value])]


def export(folder: Path) -> None:
    network, _ = weights.load(folder)
    stages = _example_inputs(network)
    large = weights.SMALLEST_QUANTISED
    replace_modules(network, nn.Linear, lambda layer: _Int8Linear(layer) if layer.weight.numel() >= large else layer)
    for name, (inputs, axes) in stages.items():
        names = _flat([f"{key}{n}" for n in range(len(x))] if isinstance(x, list) else key for key, x in inputs.items())
        program = torch.onnx.export(
            _Stage(network, name).eval(),
            kwargs={"inputs": inputs},
            input_names=names,
            dynamic_shapes={"inputs": axes},
            opset_version=23,
            optimize=False,
            verbose=False,
        )
        assert program is not None
        onnx.save(_finish(program.model_proto, folder), folder / f"{name}.onnx")


@torch.no_grad()
def _example_inputs(network: LHS) -> dict[str, tuple[dict[str, Any], dict[str, Any]]]:
    """For each stage, some inputs and which of their axes vary."""
    batch, tokens, segments, nodes, actions, width = 2, 11, 5, 7, 3, network.input_table.shape[1]

    def whole(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.long)

    def axes(*varying: int) -> dict[int, Any]:
        return dict.fromkeys(varying, Dim.DYNAMIC)

    def leading(inputs: dict[str, Tensor], fixed_last: set[str]) -> dict[str, Any]:
        return {name: axes(*range(x.dim() - (name in fixed_last))) for name, x in inputs.items()}

    encode = {
        "embedded": torch.rand(batch, tokens, width),
        "roles": whole(batch, tokens),
        "members": torch.rand(batch, segments, tokens),
        "cues": torch.rand(batch, segments, 4, CUES),
    }
    focus = {
        "states": torch.rand(batch, tokens, width),
        "segments": torch.rand(batch, segments, SENTENCE_WIDTH),
        "members": torch.rand(batch, segments, tokens),
        "label": whole(batch),
        "segment_places": whole(batch, segments),
        "token_places": whole(batch, tokens),
        "action_places": whole(batch, actions),
        "nodes": torch.rand(batch, nodes, tokens),
        "actions": torch.rand(batch, actions, nodes),
        "edges": torch.rand(batch, nodes, nodes),
    }
    memory = [x.contiguous() for x in network.focus(**focus).memory]
    candidates = torch.rand(13, width)
    cache = [x.contiguous() for x in network.decode(torch.rand(3 * batch, 4, width), candidates, memory, []).cache]
    decode = {"embedded": torch.rand(3 * batch, 1, width), "candidates": candidates, "memory": memory, "cache": cache}
    decode_axes = {
        "embedded": axes(0),
        "candidates": axes(0),
        "memory": [axes(0, 3)] * 2 + [axes(0, 2)] * (len(memory) - 2),
        "cache": [axes(0, 2)] * len(cache),
    }
    return {
        "encode": (encode, leading(encode, {"embedded", "cues"})),
        "focus": (focus, leading(focus, {"states", "segments"})),
        "decode": (decode, decode_axes),
    }


def _finish(model: onnx.ModelProto, folder: Path) -> onnx.ModelProto:
    """Point each weight at its bytes in the weights file, and drop the exporter's notes, which hold local paths."""
    with (folder / WEIGHTS).open("rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(header_size))
    for tensor in model.graph.initializer:
        if entry := header.get(tensor.name.removeprefix("network.")):
            start, end = entry["data_offsets"]
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS, 8 + header_size + start, end - start)
            tensor.ClearField("raw_data")
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
    return model
