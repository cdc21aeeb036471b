"""Pretrained models: downloaded once, with a progress bar, and never asked about again."""

from pathlib import Path

from huggingface_hub import snapshot_download

_DESCRIPTION = ["*.json", "*.txt", "*.model"]


def local_copy(source: str | Path, weights: str = "model.safetensors") -> Path:
    """The folder of a model that is named by a folder or by its name on the hub."""
    if Path(source).is_dir():
        return Path(source)
    if isinstance(source, Path):
        raise FileNotFoundError(source)
    wanted = [*_DESCRIPTION, weights]
    try:
        cached = Path(snapshot_download(source, allow_patterns=wanted, local_files_only=True))
        if (cached / weights).exists() and (cached / "config.json").exists():
            return cached
    except OSError:
        pass
    return Path(snapshot_download(source, allow_patterns=wanted))
