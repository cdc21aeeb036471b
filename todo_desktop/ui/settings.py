"""The settings dialog. Each change takes effect at once."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QListWidget, QTabWidget, QWidget

from todo_desktop.ui import autostart, wording
from todo_desktop.ui.accounts import AccountsPage
from todo_desktop.ui.background import Background
from todo_desktop.ui.calendar.page import CalendarPage
from todo_desktop.ui.session import Session
from todo_desktop.ui.theme import apply_theme
from todo_desktop.ui.widgets import Button, Label, column, frame, printable, row

_THEMES: Mapping[object, str] = {"system": "As the system", "light": "Light", "dark": "Dark"}
_DATE_ORDERS: Mapping[object, str] = {None: "As the system", True: "3/4 is 3 April", False: "3/4 is March 4"}
_MODELS: Mapping[object, str] = {
    "auto": "Automatic: full on a GPU, else distilled",
    "distilled": "Distilled",
    "full": "Full",
}
_MARGINS = (4, 18, 4, 4)


class SettingsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._app = session.app
        self.problem = Label(role="error", wrap=True)
        self._background = Background(self, self.problem.setText)
        self._model = Label(role="caption", wrap=True)
        self.muted = QListWidget()
        self.tabs = QTabWidget()
        self.tabs.addTab(self._general(), "General")
        if not session.demo:
            accounts = frame(column(AccountsPage(self._app, self), margins=_MARGINS))
            self.tabs.addTab(accounts, "Accounts")
            if session.status and session.status.needs_attention:
                self.tabs.setCurrentWidget(accounts)
            calendar = frame(column(CalendarPage(session), margins=_MARGINS))
            self.tabs.addTab(calendar, "Calendar")
            if session.status and session.status.calendar and not session.status.needs_attention:
                self.tabs.setCurrentWidget(calendar)
        self.tabs.addTab(self._muted_senders(), "Muted senders")
        foot = row(self.problem, Button("Close", self.accept))
        foot.setStretch(0, 1)
        self.setLayout(column(self.tabs, foot, margins=(20, 12, 20, 16)))
        self.resize(680, 540)
        session.status_changed.connect(self._show_model)
        self._show_model()

    def done(self, result: int) -> None:
        self.setFocus()  # So that a field which is still being edited is saved.
        super().done(result)

    def _general(self) -> QWidget:
        notify = QCheckBox("Notify me of new to-dos and of deadlines")
        notify.setChecked(self._app.settings.notifications)
        notify.toggled.connect(partial(self._set, "notifications"))
        self.login = QCheckBox("Start at login")
        self.login.setEnabled(not self._session.demo)
        self.login.clicked.connect(self._set_login)
        self._background.run(autostart.is_enabled, self.login.setChecked)
        base = QLineEdit(self._app.settings.base_model or "", placeholderText="Only the full model needs it")
        base.editingFinished.connect(lambda: self._set("base_model", base.text().strip() or None))
        form = QFormLayout(verticalSpacing=12, horizontalSpacing=20)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setContentsMargins(*_MARGINS)
        for title, field in (
            ("Appearance", self._choice("theme", _THEMES)),
            ("Dates", self._choice("day_first", _DATE_ORDERS)),
            ("", notify),
            ("", self.login),
            ("Model", self._choice("model", _MODELS)),
            ("", self._model),
            ("Folder with bart-base", base),
        ):
            field.setAccessibleName(title)
            label = Label(title)
            label.setMinimumHeight(field.sizeHint().height() if title else 0)
            form.addRow(label, field)
        return frame(column(form, None))

    def _choice(self, setting: str, options: Mapping[object, str]) -> QComboBox:
        values = list(options)
        box = QComboBox()
        box.addItems(list(options.values()))
        box.setCurrentIndex(values.index(getattr(self._app.settings, setting)))
        box.currentIndexChanged.connect(lambda number: self._set(setting, values[number]))
        return box

    def _set(self, setting: str, value: object) -> None:
        self.problem.clear()
        self._background.run(partial(self._app.configure, **{setting: value}))
        if setting == "theme":
            apply_theme(str(value))

    def _set_login(self, enabled: bool) -> None:
        self._background.run(partial(autostart.set_enabled, enabled, self._app.home))
        self._background.run(autostart.is_enabled, self.login.setChecked)

    def _show_model(self) -> None:
        self._model.setText(". ".join(wording.model(self._session.status.model if self._session.status else None)))

    def _muted_senders(self) -> QWidget:
        self.muted.setAccessibleName("Muted senders")
        self.muted.itemActivated.connect(self._unmute)
        self._unmute_button = Button("Unmute", self._unmute)
        self._background.run(self._app.triage.muted, self._show_muted)
        note = Label(
            "Mail from these addresses makes no suggestions. Press M on a to-do to mute its sender.", "muted", wrap=True
        )
        return frame(column(note, self.muted, row(self._unmute_button, None), spacing=10, margins=_MARGINS))

    def _show_muted(self, addresses: list[str]) -> None:
        self._addresses = addresses
        self.muted.clear()
        self.muted.addItems([printable(address) for address in addresses])
        self.muted.setCurrentRow(0)
        self._unmute_button.setEnabled(bool(addresses))

    def _unmute(self) -> None:
        self._background.run(partial(self._app.triage.unmute, [self._addresses[self.muted.currentRow()]]))
        self._background.run(self._app.triage.muted, self._show_muted)
