"""The export dialog, and "Add to calendar", which skips it when there is nothing to ask."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QScrollArea, QWidget

from todo_desktop.core.calendars import PROGRAMS, SUFFIXES, Entry, Export, Format
from todo_desktop.errors import UserError
from todo_desktop.ui import wording
from todo_desktop.ui.accounts.fields import Field
from todo_desktop.ui.background import Background, Latest
from todo_desktop.ui.editor import DateField
from todo_desktop.ui.session import Session
from todo_desktop.ui.toast import Toast
from todo_desktop.ui.widgets import Button, Label, column, frame, one_line, row, set_role

_LISTS: dict[Format, str] = {"csv": "Spreadsheet (CSV)", "markdown": "Markdown", "todotxt": "todo.txt", "json": "JSON"}
_ADVICE = {
    "event": "Each becomes an event on its deadline, with a reminder.",
    "task": "Each becomes a task, with a reminder if it has a deadline.",
}
_IN_A_BROWSER = ("google", "nextcloud")
_MOST_FIELDS = 30


def add_to_calendar(session: Session, window: QWidget, toast: Toast, todos: Sequence[int]) -> None:
    app = session.app

    def prepare() -> Path | None:
        if app.settings.calendar not in PROGRAMS or app.settings.calendar in _IN_A_BROWSER:
            return None
        export = app.exports.make(PROGRAMS[app.settings.calendar].form, todos)
        return None if export.undated else app.exports.to_open(export)

    def proceed(path: Path | None) -> None:
        _open(path, toast) if path else ExportDialog(session, window, toast, todos, selected=True).open()

    if todos:
        session.background.run(prepare, proceed)


class ExportDialog(QDialog):
    def __init__(
        self, session: Session, parent: QWidget, toast: Toast, todos: Sequence[int], *, selected: bool
    ) -> None:
        """`selected` is whether to start from `todos`, and not from all that are accepted."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._app, self._toast, self._todos = session, session.app, toast, todos
        self.background = Background(self, self._fail)
        self._previews = Latest(self.background, self._show)
        self.days: dict[int, DateField] = {}
        self.scope = QComboBox()
        self.scope.addItem("All accepted to-dos")
        if todos:
            self.scope.addItem("The selected to-do" if len(todos) == 1 else f"The {len(todos):,} selected to-dos")
            self.scope.setCurrentIndex(int(selected))
        self.target = QComboBox(placeholderText="Choose your calendar, or a kind of list", maxVisibleItems=12)
        for key, program in PROGRAMS.items():
            self.target.addItem(program.name, key)
        self.target.insertSeparator(len(PROGRAMS))
        for format, name in _LISTS.items():
            self.target.addItem(name, format)
        self.target.setCurrentIndex(self.target.findData(self._app.settings.calendar or ""))
        self.advice = Label(role="muted", wrap=True)
        self.missing = Label(wrap=True)
        self._notice = frame(column(self.missing, margins=(12, 10, 12, 10)), "notice")
        self._fields = QScrollArea(widgetResizable=True)
        self._fields.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problem = Label(role="error", wrap=True)
        self.save = Button("Save a file…", self._choose_file)
        self.hand_over = Button("Open in my calendar", self._hand_over, "primary")
        self._buttons = Button("Cancel", self.reject), self.save, self.hand_over
        choices = row(Field("What", self.scope), Field("For", self.target), spacing=12)
        parts = Label("Export", "heading"), 4, choices, self.advice, self._notice, self._fields, None, self.problem
        layout = column(*parts, row(None, *self._buttons), spacing=10, margins=(28, 22, 28, 20))
        layout.setStretchFactor(self._fields, 100)
        self.setLayout(layout)
        self.setMinimumWidth(620)
        self.scope.currentIndexChanged.connect(self._preview)
        self.target.currentIndexChanged.connect(self._preview)
        self._show(None)
        self._preview()
        self.target.setFocus()

    def _format(self) -> Format:
        chosen: Format = self.target.currentData()
        return PROGRAMS[chosen].form if chosen in PROGRAMS else chosen

    def _maker(self) -> Callable[[], Export]:
        return partial(self._app.exports.make, self._format(), self._todos if self.scope.currentIndex() else None)

    def _preview(self) -> None:
        if self.target.currentIndex() >= 0:
            self._previews.ask(self._maker())

    def _show(self, export: Export | None) -> None:
        target, undated = self.target.currentData(), export.undated if export else []
        number = len(export.entries) + len(undated) if export else 0
        advice = [f"{wording.count(number, 'to-do')}.", _ADVICE.get(export.format, "")] if export else []
        if target in _IN_A_BROWSER:
            advice.append(f"Save the file, and import it in {PROGRAMS[target].name}.")
        self.advice.setText("No to-do is accepted yet." if export and not number else " ".join(filter(None, advice)))
        opens = target is None or (target in PROGRAMS and target not in _IN_A_BROWSER)
        self.hand_over.setVisible(opens)
        set_role(self.save, "" if opens else "primary")
        (self.hand_over if opens else self.save).setDefault(True)
        self.save.setEnabled(number > 0)
        self.hand_over.setEnabled(number > 0)
        self.problem.hide()
        self._offer_days(undated)
        self.adjustSize()

    def _offer_days(self, undated: Sequence[Entry]) -> None:
        shown = undated[:_MOST_FIELDS]
        which = f"{len(undated):,} have none" if len(undated) > 1 else "this one has none"
        how = f"The first {len(shown)} are below." if len(undated) > len(shown) else "Type a deadline to bring one in."
        self.missing.setText(f"An event needs a day, and {which}. {how}")
        typed = {todo: field.text() for todo, field in self.days.items()}
        self.days = {e.id: DateField(self._session, "Deadline", typed.get(e.id, ""), "Left out") for e in shown}
        lines = column(spacing=6)
        for entry in shown:
            field, title = self.days[entry.id], Label(one_line(entry.title, 90), wrap=True)
            field.setAccessibleName(f"Deadline of {title.text()}")
            field.preview.setWordWrap(False)
            title.setMinimumHeight(field.sizeHint().height())
            line = row(column(title, None), column(field, field.preview, None, spacing=2), spacing=12)
            line.setStretch(0, 1)
            line.setStretch(1, 1)
            lines.addLayout(line)
        content = frame(column(lines, None))
        content.setObjectName("content")
        self._fields.setWidget(content)
        self._fields.setMinimumHeight(min(content.sizeHint().height(), 250) + 4)
        for widget in (self._notice, self._fields):
            widget.setVisible(bool(undated))
        order: list[QWidget] = [self.target, *self.days.values(), *self._buttons]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def _choose_file(self) -> None:
        suffix = SUFFIXES[self._format()]
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        name = "todo" if self._format() == "todotxt" else "to-dos"
        if chosen := QFileDialog.getSaveFileName(self, "Export", str(Path(folder, name + suffix)), f"*{suffix}")[0]:

            def save(export: Export) -> str:
                export.save(Path(chosen))
                left = f" Left out {len(export.undated):,} with no deadline." if export.undated else ""
                return f"Saved {wording.count(len(export.entries), 'to-do')} in {Path(chosen).name}.{left}"

            self._finish(save, self._toast.say)

    def _hand_over(self) -> None:
        self._finish(lambda export: str(self._app.exports.to_open(export)), lambda path: _open(Path(path), self._toast))

    def _finish(self, deliver: Callable[[Export], str], then: Callable[[str], None]) -> None:
        app, make, target = self._app, self._maker(), self.target.currentData()
        days = {todo: field.text() for todo, field in self.days.items() if field.text().strip()}

        def work() -> str:
            for words in days.values():
                app.triage.read_deadline(words)  # So that none is set if one is wrong.
            for todo, words in days.items():
                app.triage.edit(todo, due=words)
            if not (export := make()).entries:
                raise UserError("Type a deadline first. Without one there is nothing to export.")
            if target in PROGRAMS:
                app.configure(calendar=target)
            return deliver(export)

        def done(outcome: str) -> None:
            self.accept()
            then(outcome)

        self.background.run(work, done)

    def _fail(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.show()


def _open(path: Path, toast: Toast) -> None:
    if QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        toast.say("Passed to your calendar program")
    else:
        toast.warn("No program here opens .ics files. Export a file instead, and import it in your calendar.")
