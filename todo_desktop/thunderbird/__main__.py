"""What Thunderbird starts: `python -m todo_desktop.thunderbird HOME`."""

import os
import sys
from pathlib import Path

from todo_desktop.thunderbird.host import serve

if __name__ == "__main__":
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # One stray print, here or in the model's process, would break the stream of frames.
        serve(Path(sys.argv[1]), sys.stdin.buffer, answers)
