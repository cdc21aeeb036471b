"""A trained model's folder: `config.json`, `weights.safetensors`, and for a small one its tokenizer and graphs."""

import json
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

SHIPPED = Path(str(files("todo_resources")))
DISTILLED, FULL, PARSER = SHIPPED / "distilled", SHIPPED / "full", SHIPPED / "parser"

CONFIG, WEIGHTS, TOKENIZER = "config.json", "weights.safetensors", "tokenizer.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    base: str
    """The pretrained model, by its name on the hub."""
    adapter_rank: int = 0
    """Above zero, the weights are only a difference from the base."""
    architecture: dict[str, Any] = field(default_factory=dict)
    """The backbone's configuration, where the weights are whole."""
    slope: float = 1.0
    intercept: float = 0.0
    """With `slope`, turns a trigger's logit into the logit of a calibrated confidence."""
    sure: float = 0.5
    sure_update: float = 0.3
    maybe: float = 0.3
    """The confidences from which a task and an update are reported plainly, and either is reported at all."""
    lexicon: list[str]
    """The plain words that a title may use although the message does not."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / CONFIG).read_text("utf-8")))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CONFIG).write_text(json.dumps(asdict(self), indent=0) + "\n", "utf-8")
