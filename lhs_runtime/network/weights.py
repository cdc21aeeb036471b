"""Networks to and from their folders. Large matrices are stored as int8 with a scale for each output."""

from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file
from safetensors.torch import save as serialise
from tokenizers import Tokenizer
from torch import Tensor

from lhs_runtime.checkpoint import TOKENIZER, WEIGHTS, Config
from lhs_runtime.network.adapters import add_adapters
from lhs_runtime.network.backbones import adapt
from lhs_runtime.network.hub import local_copy
from lhs_runtime.network.lhs import LHS

SMALLEST_QUANTISED = 2**14


def pretrained(base: str | Path) -> tuple[LHS, Tokenizer]:
    """An untrained LHS network over a pretrained backbone from the hub or a folder."""
    folder = local_copy(base)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer
    return LHS(adapt(model)), tokenizer


def load(folder: Path, base: str | Path | None = None) -> tuple[LHS, Tokenizer]:
    """`base` is where to find the backbone, if the folder holds only a difference from it."""
    config = Config.read(folder)
    if config.adapter_rank:
        network, tokenizer = pretrained(base or config.base)
        add_adapters(network, config.adapter_rank)
    else:
        architecture = transformers.AutoConfig.for_model(**config.architecture)
        backbone = adapt(transformers.AutoModelForSeq2SeqLM.from_config(architecture))  # type: ignore[no-untyped-call]
        network, tokenizer = LHS(backbone), Tokenizer.from_file(str(folder / TOKENIZER))
        network.output_table = network.output_table.clone()  # A new model ties the two tables.
    stored = _dequantised(load_file(folder / WEIGHTS))
    if mismatch := stored.keys() ^ _own_state(network, config).keys():
        raise ValueError(f"{folder / WEIGHTS} does not fit the network: {sorted(mismatch)[0]}")
    network.load_state_dict(stored, strict=False)
    return network.eval(), tokenizer


def save(network: LHS, tokenizer: Tokenizer, config: Config, folder: Path) -> None:
    config.write(folder)
    stored = {}
    for name, tensor in _own_state(network, config).items():
        if tensor.dim() == 2 and tensor.numel() >= SMALLEST_QUANTISED:
            values, stored[f"{name}_scale"] = quantise(tensor)
            stored[f"{name}_int8"] = _stored_layout(name, values)
        else:
            stored[name] = tensor.float()
    (folder / WEIGHTS).write_bytes(serialise({name: tensor.cpu().contiguous() for name, tensor in stored.items()}))
    if not config.adapter_rank:
        tokenizer.save(str(folder / TOKENIZER), pretty=False)


def quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.float().abs().amax(1).clamp(min=1e-12) / 127
    return (matrix / scale[:, None]).round().to(torch.int8), scale


def _own_state(network: LHS, config: Config) -> dict[str, Tensor]:
    if config.adapter_rank:
        return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}
    return dict(network.state_dict())


def _dequantised(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    for name in [key.removesuffix("_int8") for key in stored if key.endswith("_int8")]:
        stored[name] = _stored_layout(name, stored.pop(f"{name}_int8")) * stored.pop(f"{name}_scale")[:, None]
    return stored


def _stored_layout(name: str, matrix: Tensor) -> Tensor:
    """ONNX Runtime multiplies straight from the file, and wants a layer's matrix transposed."""
    return matrix.T if name.endswith(".weight") else matrix
