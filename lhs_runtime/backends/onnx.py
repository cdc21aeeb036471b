"""The int8 model on ONNX Runtime."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open

from lhs_runtime.backends.base import ENCODED, FOCUSED
from lhs_runtime.checkpoint import WEIGHTS
from lhs_runtime.features import Array, Arrays


class _Table:
    def __init__(self, folder: Path, name: str) -> None:
        with safe_open(folder / WEIGHTS, "numpy") as stored:
            self.values, self.scale = stored.get_tensor(f"{name}_int8"), stored.get_tensor(f"{name}_scale")

    def __getitem__(self, tokens: Array) -> Array:
        rows: Array = self.values[tokens] * self.scale[tokens][..., None]
        return rows


class OnnxBackend:
    batch_tokens = 1500

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()  # For Windows' own event log.
        self._folder = folder
        self._inputs, self._outputs = _Table(folder, "input_table"), _Table(folder, "output_table")
        self._encoder = self._session("encode")

    @cached_property
    def _focuser(self) -> onnxruntime.InferenceSession:
        return self._session("focus")

    @cached_property
    def _decoder(self) -> onnxruntime.InferenceSession:
        return self._session("decode")

    def _session(self, stage: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # No two batches have the same shape.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Processors without VNNI would otherwise overflow while multiplying 8-bit numbers.
        options.add_session_config_entry("session.x64quantprecision", "1")
        return onnxruntime.InferenceSession(self._folder / f"{stage}.onnx", options, ["CPUExecutionProvider"])

    def encode(self, passages: Arrays) -> Arrays:
        feed = dict(passages)
        feed["embedded"] = self._inputs[feed.pop("ids")]
        return dict(zip(ENCODED, self._encoder.run(None, feed), strict=True))

    def focus(self, triggers: Arrays) -> tuple[Arrays, list[Array]]:
        outputs = self._focuser.run(None, triggers)
        return dict(zip(FOCUSED, outputs, strict=False)), outputs[len(FOCUSED) :]

    def output_rows(self, tokens: Array) -> Array:
        return self._outputs[tokens]

    def decode(
        self, tokens: Array, candidates: Array, memory: list[Array], cache: list[Array]
    ) -> tuple[Array, Array, list[Array]]:
        inputs = self._decoder.get_inputs()
        given = [self._inputs[tokens[:, None]], candidates, *memory]
        _, heads, _, width = inputs[-1].shape
        given += cache or [np.zeros((len(tokens), heads, 0, width), np.float32)] * (len(inputs) - len(given))
        logits, queries, *cache = self._decoder.run(None, {i.name: x for i, x in zip(inputs, given, strict=True)})
        return logits[:, 0], queries[:, 0], cache
