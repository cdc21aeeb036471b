"""Writing a file so that a reader, or a crash, sees the old one or the new one."""

import os
import shutil
import tempfile
from pathlib import Path

from todo_desktop.errors import UserError


def replace_file(path: Path, data: bytes) -> None:
    """A new file is readable only by its user. An old one keeps its permissions, and a link its target."""
    try:
        if path.exists() and not path.is_file():  # Such as a pipe.
            path.write_bytes(data)
            return
        target = path.resolve()
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            if target.exists():
                shutil.copymode(target, draft)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot save {path}: {error.strerror}.") from error
