"""The wizard's first step: where the mail is, and how to sign in. It shows only what the provider needs."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QSpinBox, QWidget

from todo_desktop.core.accounts import (
    PROVIDERS,
    USUAL_PORTS,
    Account,
    Local,
    Provider,
    Server,
    clean_address,
    provider_at,
    provider_for,
)
from todo_desktop.errors import UserError
from todo_desktop.ui.accounts.fields import Field, text_input
from todo_desktop.ui.widgets import Button, Label, column, frame, row

OTHER = "Another IMAP server"
LOCAL = "Mail on this computer"

_NEEDS = {
    OTHER: "Your provider's help pages give its IMAP server. Many providers want an app password, not your usual one.",
    LOCAL: "An mbox file, a Maildir, or an account's folder in Thunderbird. No sign-in is needed.",
}
_BY_NAME = {provider.name: provider for provider in PROVIDERS.values()}


class SignInForm(QWidget):
    def __init__(self, account: Account | None) -> None:
        super().__init__()
        self._old = account
        self._chosen = self._host_typed = account is not None
        self.address = text_input("you@example.com")
        self.provider = QComboBox()
        self.provider.addItems([*_BY_NAME, OTHER, LOCAL])
        self.provider.setCurrentText(OTHER)
        self.needs = Label(wrap=True)
        self.host = text_input("imap.example.com")
        self.port = QSpinBox(minimum=1, maximum=65535, value=USUAL_PORTS["tls"])
        self.port.setFixedHeight(self.host.sizeHint().height())
        self.security = QComboBox()
        self.security.addItem("TLS", "tls")
        self.security.addItem("STARTTLS", "starttls")
        self.browser = QCheckBox("Sign in through the browser instead (OAuth)")
        self.password = text_input("Kept in your system's keyring", secret=True)
        self.client_id = text_input()
        self.client_secret = text_input("Kept in your system's keyring", secret=True)
        self.path = QComboBox(editable=True, minimumContentsLength=10)
        self.path.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.more = Button("More options", self._show_more, "link")
        self.username = text_input("The address")
        self.command = text_input("Such as: pass show mail")
        self.ca_file = text_input("The system's authorities")
        self._expanded = False

        self._notice = frame(column(self.needs, margins=(12, 10, 12, 10)), "notice")
        self._server = QWidget()
        fields = row(Field("Server", self.host), Field("Port", self.port), Field("Security", self.security))
        fields.setStretch(0, 1)
        self._server.setLayout(fields)
        self._password = Field("Password", self.password)
        self._client_id = Field("Client ID", self.client_id)
        self._client_secret = Field("Client secret", self.client_secret)
        self._path = Field(
            "Location", self.path, Button("Folder…", self._pick_folder), Button("File…", self._pick_file)
        )
        self._command = Field("Password command", self.command)
        self._rare = [Field("User name", self.username), Field("CA file", self.ca_file)]
        self.setLayout(
            column(
                Field("Email address", self.address),
                Field("Provider", self.provider),
                self._notice,
                self._server,
                self._password,
                self.browser,
                self._client_id,
                self._client_secret,
                self._path,
                self._command,
                row(*self._rare),
                row(self.more, None),
                spacing=12,
            )
        )
        if account:
            self._fill(account)
        self.address.textChanged.connect(self._follow_address)
        self.provider.activated.connect(lambda: setattr(self, "_chosen", True))
        self.provider.currentTextChanged.connect(self._follow_provider)
        self.host.textEdited.connect(lambda: setattr(self, "_host_typed", True))
        self.security.activated.connect(lambda: self.port.setValue(USUAL_PORTS[self.security.currentData()]))
        self.browser.toggled.connect(self._arrange)
        self._arrange()

    def offer_paths(self, paths: list[Path]) -> None:
        typed = self.path.currentText()
        self.path.addItems([str(path) for path in paths])
        if typed:
            self.path.setCurrentText(typed)

    def account(self) -> Account:
        """Raises `UserError` for what is missing."""
        if not self.address.text().strip():
            raise UserError("Type your email address.")
        address, source = clean_address(self.address.text()), self._source()
        return replace(self._old, source=source) if self._old else Account(address=address, source=source)

    def secret(self) -> str | None:
        """The password or the client secret; None to keep the one in the keyring, or where none is needed."""
        return self.client_secret.text().strip() if self._uses_browser() else self.password.text() or None

    def _source(self) -> Server | Local:
        if self.provider.currentText() == LOCAL:
            return Local(self.path.currentText())
        server = Server(
            host=self.host.text().strip(),
            port=self.port.value(),
            security=self.security.currentData(),
            username=self.username.text().strip() or None,
            ca_file=self.ca_file.text().strip() or None,
        )
        if self._old and isinstance(old := self._old.source, Server) and old.host == server.host:
            server = replace(server, pinned=old.pinned)
        if self._uses_browser() and (preset := self._preset()) and preset.oauth:
            if not self.client_id.text().strip():
                raise UserError("Type the client ID.")
            return replace(server, oauth=replace(preset.oauth, client_id=self.client_id.text().strip()))
        if not (self.password.text() or self.command.text().strip() or self._old):
            raise UserError("Type the password.")
        return replace(server, password_command=None if self.password.text() else self.command.text().strip() or None)

    def _preset(self) -> Provider | None:
        return _BY_NAME.get(self.provider.currentText())

    def _uses_browser(self) -> bool:
        preset = self._preset()
        return bool(preset and preset.oauth and (preset.password is None or self.browser.isChecked()))

    def _fill(self, account: Account) -> None:
        self.address.setText(account.address)
        self.address.setEnabled(False)
        if isinstance(source := account.source, Local):
            self.provider.setCurrentText(LOCAL)
            self.path.setCurrentText(source.path)
            return
        self.provider.setCurrentText(known.name if (known := provider_at(source)) else OTHER)
        self._set_server(source)
        self.password.setPlaceholderText("Unchanged")
        self.browser.setChecked(source.oauth is not None)
        self.client_id.setText(source.oauth.client_id if source.oauth else "")
        self.username.setText(source.username or "")
        self.command.setText(source.password_command or "")
        self.ca_file.setText(source.ca_file or "")
        self._expanded = bool(source.username or source.password_command or source.ca_file)

    def _set_server(self, server: Server) -> None:
        self.host.setText(server.host)
        self.port.setValue(server.port)
        self.security.setCurrentIndex(self.security.findData(server.security))

    def _follow_address(self) -> None:
        if not self._chosen:
            self.provider.setCurrentText(known.name if (known := provider_for(self.address.text())) else OTHER)
        if not self._host_typed:
            self._follow_provider()
        self._arrange()

    def _follow_provider(self) -> None:
        domain = self.address.text().strip().lower().partition("@")[2].rstrip(">")
        self._set_server(preset.server if (preset := self._preset()) else Server(host=domain and f"imap.{domain}"))
        self._host_typed = False
        self._arrange()

    def _show_more(self) -> None:
        self._expanded = True
        self._arrange()
        (self.username if self._uses_browser() else self.command).setFocus()

    def _arrange(self) -> None:
        preset, browser = self._preset(), self._uses_browser()
        remote = self.provider.currentText() != LOCAL
        if preset and browser and preset.password:
            self.needs.setText("You sign in through your browser, with a client ID that you register once with Google.")
        else:
            self.needs.setText(preset.needs if preset else _NEEDS[self.provider.currentText()])
        self._password.set_caption((preset and preset.password) or "Password")
        for widget, shown in (
            (self._notice, preset is not None or not remote or "@" in self.address.text()),
            (self._server, remote and (preset is None or self._expanded)),
            (self._password, remote and not browser),
            (self.browser, bool(preset and preset.oauth and preset.password)),
            (self._client_id, browser),
            (self._client_secret, browser and bool(preset and preset.client_secret)),
            (self._path, not remote),
            (self._command, remote and self._expanded and not browser),
            *((field, remote and self._expanded) for field in self._rare),
            (self.more, remote and not self._expanded),
        ):
            widget.setVisible(shown)

    def _pick_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "A Maildir, or an account's folder in Thunderbird"):
            self.path.setCurrentText(path)

    def _pick_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "An mbox file")[0]:
            self.path.setCurrentText(path)
