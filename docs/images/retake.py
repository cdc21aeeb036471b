"""Retakes window.png from the demo, with the shipped model: `python docs/images/retake.py`.

With a folder as its argument, it saves every page in both themes there instead.
"""

import os
import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from todo_desktop.core import App, Todo
from todo_desktop.ui import pages
from todo_desktop.ui.app import Desktop
from todo_desktop.ui.theme import apply_theme

SUBJECT = "Figures for the board"


def settle(desktop: Desktop) -> None:
    QTest.qWait(100)
    while desktop.session.busy:
        desktop.session.background.wait()
        QTest.qWait(100)
    QTest.qWait(100)


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    QApplication([])
    with App.temporary() as app:
        app.load_sample()
        desktop = Desktop(app, demo=True)
        window = desktop.window
        window.resize(1280, 860)
        window.summon()
        settle(desktop)
        if sys.argv[1:]:
            Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
            for theme in ("light", "dark"):
                apply_theme(theme)
                for page in pages.PAGES:
                    window.go_to(page)
                    settle(desktop)
                    window.grab().save(str(Path(sys.argv[1], f"{theme}-{page.icon}.png")))
        else:
            shown = [
                pages.key(row) for row in window.board.list.rows if isinstance(row, Todo) and row.subject == SUBJECT
            ]
            window.go_to(pages.REVIEW, shown[:1])
            settle(desktop)
            window.commands["why"].trigger()
            settle(desktop)
            window.grab().save(str(Path(__file__).with_name("window.png")))
        desktop.close()


if __name__ == "__main__":
    main()
