import sys

from todo_desktop.cli import main

if __name__ == "__main__":
    sys.exit(main())
