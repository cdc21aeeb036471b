"""Signing in to a CalDAV server, and choosing one of its calendars."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from todo_desktop.core import App
from todo_desktop.core.accounts import UntrustedCertificate
from todo_desktop.core.calendars import DavCalendar, DavServer, Form
from todo_desktop.ui.accounts.fields import Field, text_input
from todo_desktop.ui.accounts.steps import StepDialog
from todo_desktop.ui.widgets import column, frame, one_line

_FORMS: dict[Form, str] = {
    "task": "Tasks, which can be completed on either side",
    "event": "Events, which every calendar shows",
}
_SENT = "Each accepted to-do is sent with its title, deadline, source sentence, subject and the other person's name."


class ConnectDialog(StepDialog):
    def __init__(self, app: App, parent: QWidget, old: DavServer | None) -> None:
        super().__init__(parent, sign_in := QWidget())
        self.setWindowTitle("Connect a calendar")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._calendars, self._sign_in = app.calendars, sign_in
        self._server = old or DavServer(url="", username="")
        self._found: list[DavCalendar] = []
        self.url = text_input("https://cloud.example.org")
        self.user = text_input()
        self.password = text_input("Kept in your system's keyring", secret=True)
        self.url.setText(self._server.url)
        self.user.setText(self._server.username)
        self.calendar, self.form = QComboBox(), QComboBox()
        self.calendar.currentIndexChanged.connect(self._offer_forms)
        fields = Field("Server", self.url), Field("User name", self.user), Field("Password", self.password)
        sign_in.setLayout(column(*fields, spacing=12))
        self.setTabOrder(self.password, self.back)
        self.setTabOrder(self.back, self.next)
        self._choices = frame(column(Field("Calendar", self.calendar), Field("Send to-dos as", self.form), spacing=12))
        self._show_sign_in()
        (self.password if old else self.url).setFocus()

    def _show_sign_in(self) -> None:
        intro = "Any CalDAV server, such as Nextcloud, Fastmail, iCloud or Radicale. Many want an app password."
        self._show("Connect a calendar", intro, self._sign_in, "Connect", self._discover)

    def _discover(self, pinned: str | None = None) -> None:
        calendars, url, password = self._calendars, self.url.text().strip(), self.password.text()
        server = self._server if url == self._server.url else DavServer(url=url, username="")
        self._server = server = replace(
            server,
            username=self.user.text(),
            password_command=None if password else server.password_command,
            pinned=pinned or server.pinned,
        )

        def discover() -> list[DavCalendar] | UntrustedCertificate:
            try:
                return calendars.discover(server, password)
            except UntrustedCertificate as error:
                return error

        self._show_sign_in()
        self._work("Looking for your calendars…")
        self.background.run(discover, self._show_outcome)

    def _show_outcome(self, outcome: list[DavCalendar] | UntrustedCertificate) -> None:
        if isinstance(outcome, UntrustedCertificate):
            self._show_certificate(outcome, self._discover, self._show_sign_in)
            return
        self._found = outcome
        self.calendar.clear()
        self.calendar.addItems([one_line(calendar.name, 60) for calendar in outcome])
        self._show("Which calendar?", _SENT, self._choices, "Keep it current", self._connect, self._show_sign_in)
        self.calendar.setFocus()

    def _offer_forms(self, number: int) -> None:
        self.form.clear()
        for form in self._found[number].forms if number >= 0 else ():
            self.form.addItem(_FORMS[form], form)

    def _connect(self) -> None:
        choice = self._server, self.password.text(), self._found[self.calendar.currentIndex()], self.form.currentData()
        self._work("Saving…")
        self.background.run(partial(self._calendars.connect, *choice), lambda _: self.accept())

    def _fail(self, text: str) -> None:
        super()._fail(text)
        (self.password if self.step is self._sign_in else self.calendar).setFocus()
