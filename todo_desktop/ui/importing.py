"""Mail files that are dropped on the window, or chosen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit

from todo_desktop.core import Imported, StoredMessage, Todo
from todo_desktop.core.typed import read_addresses
from todo_desktop.ui import pages, wording
from todo_desktop.ui.board import Board
from todo_desktop.ui.prompts import Prompt
from todo_desktop.ui.session import Session
from todo_desktop.ui.widgets import Label, one_line

_ERRORS_SHOWN = 3


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Importer:
    def __init__(self, session: Session, board: Board) -> None:
        self._session = session
        self._board = board

    def choose(self) -> None:
        dialog = QFileDialog(self._board, "Import mail files", "", "Mail (*.eml *.mbox);;All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(lambda names: self.take([Path(name) for name in names]))
        dialog.open()

    def take(self, paths: list[Path]) -> None:
        intake = self._session.app.intake
        self._session.background.run(
            lambda: intake.addresses(), lambda known: self._start(paths, []) if known else self._ask_address(paths)
        )

    def _ask_address(self, paths: list[Path]) -> None:
        def check(address: str) -> list[str]:
            return sorted(read_addresses([address]))

        field = QLineEdit(placeholderText="you@example.com")
        field.setAccessibleName("Your address")
        note = Label("It tells what you promised from what you were asked.", "caption", wrap=True)
        Prompt(self._board, "Which address is yours?", field, note, check, partial(self._start, paths)).open()

    def _start(self, paths: list[Path], me: list[str]) -> None:
        def work(report: Callable[[str], None]) -> Imported:
            return self._session.app.intake.import_paths(
                paths, me, lambda done: report(f"Importing: {wording.count(done, 'message')} so far")
            )

        self._session.run_long("Importing mail", work, self._finish)

    def _finish(self, imported: Imported) -> None:
        added, toast = imported.changes.added, self._board.toast
        if added:
            self._board.turn_to(pages.REVIEW, select={(Todo, max(added))})
        elif imported.new and not imported.changes.todos:
            self._board.turn_to(pages.OTHER_MAIL, select={(StoredMessage, imported.messages[-1])})
        outcome = f"Read {wording.count(imported.new, 'new message')} and found {wording.count(len(added), 'to-do')}."
        problems = [one_line(f"{Path(name).name}: {cause}") for name, cause in imported.errors[:_ERRORS_SHOWN]]
        if (more := len(imported.errors) - len(problems)) > 0:
            problems.append(f"{more:,} more could not be read.")
        if problems:
            toast.warn("\n".join([outcome, *problems] if imported.messages else problems))
        else:
            toast.say("That mail was here already." if imported.messages and not imported.new else outcome)
