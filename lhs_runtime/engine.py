"""The library's front door: messages in, analyses out, on the best model that can run here."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tokenizers import Tokenizer

from lhs_runtime.checkpoint import DISTILLED, FULL, TOKENIZER, Config
from lhs_runtime.findings import interpret
from lhs_runtime.pipeline import Pipeline
from lhs_runtime.text.language import other_language
from lhs_runtime.types import Analysis, Message, ModelChoice, ModelError, ModelStatus
from lhs_runtime.vocabulary import Vocabulary

MOST_CHARACTERS = 100_000
_CHARACTERS_AT_ONCE = 60_000
"""The encoder's states for this much text are held in memory together."""


class Engine:
    """`auto` takes the full model where there is a GPU, and goes on with the distilled one if that ever fails."""

    def __init__(self, model: ModelChoice = "auto", *, base: Path | None = None, day_first: bool | None = None) -> None:
        self._day_first = day_first
        problem = "it was chosen" if model == "distilled" else _gpu_problem()
        if problem and model != "full":
            self._use_distilled(problem)
            return
        self.status = ModelStatus(
            "full", "cpu" if problem else "cuda", "it was chosen" if problem else "a GPU was found"
        )
        try:
            self._pipeline = full_pipeline(FULL, self.status.device, base)
        except Exception as error:  # torch, CUDA and the hub have no error class in common.
            self._fall_back(error)

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]:
        if self.status.name == "full":
            try:
                return analyse(self._pipeline, messages, self._day_first)
            except Exception as error:
                self._fall_back(error)
        return analyse(self._pipeline, messages, self._day_first)

    def _fall_back(self, error: Exception) -> None:
        if self.status.device == "cpu":
            raise ModelError(f"The full model cannot run: {_cause(error)}.") from error
        self._use_distilled(_cause(error))

    def _use_distilled(self, reason: str) -> None:
        try:
            self._pipeline = onnx_pipeline(DISTILLED)
        except Exception as error:
            raise ModelError(f"The model in {DISTILLED} is missing or damaged. Install the app again.") from error
        self.status = ModelStatus("distilled", "cpu", reason)


def analyse(pipeline: Pipeline, messages: Sequence[Message], day_first: bool | None = None) -> list[Analysis]:
    results = [Analysis(skipped=_reason_to_skip(message)) for message in messages]
    waiting = [n for n, result in enumerate(results) if not result.skipped]
    while waiting:
        group, characters = [], 0
        while waiting and characters < _CHARACTERS_AT_ONCE:
            group.append(waiting.pop())
            characters += len(messages[group[-1]].text) + 200
        readings = pipeline.read([messages[n] for n in group])
        pipeline.write([reading for own in readings for reading in own])
        for n, own in zip(group, readings, strict=True):
            results[n] = interpret(own, pipeline.config, day_first)
    return results


def onnx_pipeline(folder: Path) -> Pipeline:
    from lhs_runtime.backends.onnx import OnnxBackend

    return Pipeline(OnnxBackend(folder), Vocabulary(Tokenizer.from_file(str(folder / TOKENIZER))), Config.read(folder))


def full_pipeline(folder: Path, device: str, base: Path | None = None) -> Pipeline:
    from lhs_runtime.backends.fastcoref import best_coreference
    from lhs_runtime.backends.torch import TorchBackend
    from lhs_runtime.network.weights import load

    network, tokenizer = load(folder, base)
    return Pipeline(TorchBackend(network, device), Vocabulary(tokenizer), Config.read(folder), best_coreference(device))


def _reason_to_skip(message: Message) -> str | None:
    if len(message.text) > MOST_CHARACTERS:
        return f"its text is longer than {MOST_CHARACTERS:,} characters"
    language = other_language(message.text)
    return language and f"it is in {language}, and the model reads only English"


def _gpu_problem() -> str | None:
    # Importing torch takes seconds, so it is only done for those who installed the extra.
    if not (find_spec("fastcoref") and find_spec("torch")):
        return "the cuda extra is not installed"
    try:
        from lhs_runtime.backends.torch import gpu_problem
    except (ImportError, OSError):
        return "torch or its CUDA libraries do not load"
    return gpu_problem()


def _cause(error: Exception) -> str:
    """In our own words: an error's text may quote mail."""
    if isinstance(error, ImportError):
        return "it needs torch and transformers, which the train and cuda extras install"
    if isinstance(error, OSError):
        return "its base, facebook/bart-base, or its own weights could not be found or downloaded"
    if "out of memory" in str(error).lower():
        return "the GPU ran out of memory"
    return (
        f"the {'GPU or its driver' if 'cuda' in str(error).lower() else 'full model'} failed ({type(error).__name__})"
    )
