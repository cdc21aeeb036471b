"""`python -m todo_desktop.ui HOME` is what runs at login: the app in the tray, with its window closed."""

import sys
from pathlib import Path

if __name__ == "__main__":
    from todo_desktop.ui.app import run

    sys.exit(run(demo=False, home=Path(sys.argv[1]) if sys.argv[1:] else None, hidden=True))
