"""Every way in which the GPU can fail ends on the distilled model, with the same answers. The GPU is simulated."""

import pytest
import torch

from lhs_runtime import engine as module
from lhs_runtime.backends.torch import TorchBackend
from lhs_runtime.checkpoint import DISTILLED
from lhs_runtime.engine import Engine
from lhs_runtime.types import ModelError
from tests.model.helpers import mail

MESSAGES = [mail("Please send me the budget by Friday."), mail("Thanks!")]
FAILURES = [
    (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), "out of memory"),
    (RuntimeError("CUDA error: unspecified launch failure"), "driver"),
    (FloatingPointError("the network overflowed"), "FloatingPointError"),
]


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(module, "_gpu_problem", lambda: None)


def raising(error):
    def fail(*args, **kwargs):
        raise error

    return fail


def check(fallen, engine, cause):
    assert fallen.analyse(MESSAGES) == engine.analyse(MESSAGES)
    assert (fallen.status.name, fallen.status.device) == ("distilled", "cpu")
    assert cause in fallen.status.reason


def test_no_gpu(engine, monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: True)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    check(Engine(), engine, "no GPU")


def test_missing_weights(gpu, engine, tmp_path):
    check(Engine(base=tmp_path / "nowhere"), engine, "could not be found")


@pytest.mark.parametrize(("error", "cause"), FAILURES[:2])
def test_a_failure_while_loading(gpu, engine, monkeypatch, error, cause):
    monkeypatch.setattr(module, "FULL", DISTILLED)
    monkeypatch.setattr(TorchBackend, "__init__", raising(error))
    check(Engine(), engine, cause)


@pytest.mark.parametrize(("stage", "failure"), list(zip(["encode", "focus", "decode"], FAILURES, strict=True)))
def test_a_failure_in_the_middle_of_a_batch(gpu, engine, monkeypatch, stage, failure):
    pipeline = module.onnx_pipeline(DISTILLED)
    monkeypatch.setattr(pipeline.backend, stage, raising(failure[0]))
    monkeypatch.setattr(module, "full_pipeline", lambda *args: pipeline)
    fallen = Engine()
    assert (fallen.status.name, fallen.status.device) == ("full", "cuda")
    check(fallen, engine, failure[1])


def test_the_full_model_on_a_cpu_says_what_it_lacks(monkeypatch, tmp_path):
    monkeypatch.setattr(module, "_gpu_problem", lambda: "no GPU")
    with pytest.raises(ModelError, match="bart-base"):
        Engine("full", base=tmp_path / "nowhere")
