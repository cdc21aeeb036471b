"""The settings page for the user's calendar program, and for the server and the file that are kept current."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFrame, QWidget

from todo_desktop.core.calendars import PROGRAMS, CalendarStatus
from todo_desktop.ui import wording
from todo_desktop.ui.accounts.fields import Field
from todo_desktop.ui.background import Background, Latest
from todo_desktop.ui.calendar.connect import ConnectDialog
from todo_desktop.ui.session import Session
from todo_desktop.ui.widgets import Button, Label, column, one_line, row, set_role

_MOST_NOTES = 2


class OutletCard(QFrame):
    def __init__(self, title: str, purpose: str, start: Button, *running: Button) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.status: CalendarStatus | None = None
        self.start, self._running, self._purpose = start, running, purpose
        self.place = Label(role="caption", wrap=True)
        self.state = Label(wrap=True)
        self.notes = Label(role="caption", wrap=True)
        buttons = row(start, *running[:-1], None, running[-1])
        names = column(Label(title, "strong"), self.place, spacing=2)
        self.setLayout(column(names, self.state, self.notes, 2, buttons, spacing=6, margins=(14, 12, 14, 12)))
        self.show_status(None)

    def show_status(self, status: CalendarStatus | None) -> None:
        self.status = status
        self.place.setText(f"{status.place}, as {status.form}s" if status else self._purpose)
        self.start.setVisible(status is None)
        for widget in (self.state, *self._running):
            widget.setVisible(status is not None)
        notes = []
        if status:
            self.state.setText(status.summary)
            set_role(self.state, "error" if status.problem else "muted" if status.queued else "success")
            notes = [f"“{one_line(entry.title, 50)}”: {note}" for entry, note in status.notes[:_MOST_NOTES]]
            if more := len(status.notes[_MOST_NOTES:]):
                notes.append(f"And {more:,} more, which “todo-desktop calendar status” lists.")
            if status.undated:
                undated = wording.count(len(status.undated), "to-do")
                notes.append(f"An event needs a day, which leaves out {undated}. Export lets you set the days.")
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))


class CalendarPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._app = app = session.app
        self.problem = Label(role="error", wrap=True)
        self.background = Background(self, self.problem.setText)
        self.slow = Background(self, self.problem.setText)
        self._statuses = Latest(self.background, self._show)
        self.program = QComboBox(placeholderText="Not chosen yet")
        for key, program in PROGRAMS.items():
            self.program.addItem(f"{program.name}: {program.form}s", key)
        self.program.setCurrentIndex(self.program.findData(app.settings.calendar or ""))
        self.program.currentIndexChanged.connect(self._set_program)
        self.disconnect_server = Button("Disconnect", partial(self._do, app.calendars.disconnect), "danger")
        self.server = OutletCard(
            "Calendar server",
            "Accepted to-dos are sent as they change. A task that you complete there is done here too.",
            Button("Connect…", self._connect),
            Button("Sync now", self._sync),
            Button("Sign in…", self._connect),
            self.disconnect_server,
        )
        self.file = OutletCard(
            "Calendar file",
            "An .ics file that always holds your accepted to-dos, for a calendar to subscribe to.",
            Button("Choose a file…", self._choose_file),
            Button("Stop", partial(self._do, app.calendars.drop_file), "danger"),
        )
        self.setLayout(column(Field("My calendar", self.program), 2, self.server, self.file, self.problem, None))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        calendars = self._app.calendars
        self._statuses.ask(lambda: (calendars.status("server"), calendars.status("file")))

    def _show(self, statuses: tuple[CalendarStatus | None, CalendarStatus | None]) -> None:
        self.server.show_status(statuses[0])
        self.file.show_status(statuses[1])

    def _set_program(self) -> None:
        self.background.run(partial(self._app.configure, calendar=self.program.currentData()))

    def _connect(self) -> None:
        dialog = ConnectDialog(self._app, self, self.server.status.server if self.server.status else None)
        dialog.accepted.connect(self._sync)
        dialog.open()

    def _sync(self) -> None:
        self.refresh()
        self._do(partial(self._app.calendars.update, retry=True))

    def _choose_file(self) -> None:
        form = PROGRAMS[self.program.currentData() or "other"].form
        if chosen := QFileDialog.getSaveFileName(self, "The file to keep current", "to-dos.ics", "*.ics")[0]:
            self._do(partial(self._app.calendars.keep_file, Path(chosen), form))

    def _do(self, work: Callable[[], object]) -> None:
        self.problem.clear()
        self.slow.run(work, lambda _: self.refresh())
