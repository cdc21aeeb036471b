"""The dialog that adds an account, or changes one."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from textwrap import fill

from PySide6.QtCore import QCoreApplication, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import QDialog, QLayout, QProgressBar, QSpacerItem, QWidget

from todo_desktop.core import App
from todo_desktop.core.accounts import Account, Certificate, Server, Survey, UntrustedCertificate
from todo_desktop.errors import UserError
from todo_desktop.ui.accounts.choices import ChoicesForm
from todo_desktop.ui.accounts.sign_in import SignInForm
from todo_desktop.ui.background import Background, relayed
from todo_desktop.ui.widgets import Button, Label, column, frame, row, set_role


class AccountWizard(QDialog):
    """Signing in, a look at the certificate if no authority vouches for it, and then what to read."""

    def __init__(self, app: App, parent: QWidget | None = None, account: Account | None = None) -> None:
        super().__init__(parent)
        self._app, self._old = app, account
        self._saved = False
        self._trusted: dict[str, str] = {}
        self._cancelled = threading.Event()
        self._background = Background(self, failed=self._fail)
        self._browse = relayed(self, lambda url: QDesktopServices.openUrl(QUrl.fromEncoded(url.encode())))
        self._forward: Callable[[], object] = self._connect
        self._backward: Callable[[], object] = self.reject

        self.heading = Label(role="heading", wrap=True)
        self.intro = Label(role="muted", wrap=True)
        self.form = SignInForm(account)
        self.step: QWidget = self.form
        self.message = Label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.setAccessibleName("Working")
        self.back = Button("Cancel", lambda: self._backward())
        self.next = Button("Connect", lambda: self._forward(), "primary")
        self._steps = column(self.form)
        buttons = row(None, self.back, self.next)
        layout = column(self.heading, self.intro, 8, self._steps, 4, self.message, self._progress, 4, buttons)
        layout.setContentsMargins(28, 24, 28, 20)
        layout.addItem(QSpacerItem(36 * self.fontMetrics().horizontalAdvance("M"), 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.setWindowTitle(account.address if account else "Add an account")
        self.next.setDefault(True)
        self._show_form()
        self._background.run(app.accounts.thunderbird_folders, self.form.offer_paths)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._cancelled.set)

    def skip_to_choices(self) -> None:
        """For an account that is set up already."""
        assert self._old
        self._show("What to read", self._old.address, QWidget(), "Save", lambda: None)
        self._look_around(self._old)

    def reject(self) -> None:
        """Once the account is saved, closing the dialog only leaves the remaining choices as they are."""
        self._cancelled.set()
        self.done(QDialog.DialogCode.Accepted if self._saved else QDialog.DialogCode.Rejected)

    def _show_form(self) -> None:
        heading = "Sign in" if self._old else "Connect your mail"
        intro = "Your mail is read on this computer and sent nowhere. Nothing in your mailbox is ever changed."
        self._show(heading, intro, self.form, "Connect", self._connect)
        (self.form.password if self._old else self.form.address).setFocus()

    def _connect(self, pinned: str | None = None) -> None:
        try:
            account = self.form.account()
        except UserError as error:
            self._fail(str(error))
            return
        if pinned:
            self._trusted[account.place] = pinned
        if isinstance(account.source, Server) and account.place in self._trusted:
            account = replace(account, source=replace(account.source, pinned=self._trusted[account.place]))
        in_browser = isinstance(account.source, Server) and account.source.oauth
        self._show_form()
        self._work("Waiting for you to sign in through your browser…" if in_browser else "Testing the connection…")
        self._background.run(partial(self._sign_in, account, self.form.secret()), self._signed_in)

    def _sign_in(self, account: Account, secret: str | None) -> Account | UntrustedCertificate:
        """Runs in the background."""
        accounts = self._app.accounts
        if isinstance(account.source, Server) and account.source.oauth:
            client = account.source.oauth
            secret = accounts.authorise(account.address, client, secret or "", self._browse, self._cancelled)
        try:
            saved = (accounts.update if self._old else accounts.add)(account, secret)
        except UntrustedCertificate as error:
            return error
        if self._cancelled.is_set() and not self._old:
            accounts.remove(saved.address)
        return saved

    def _signed_in(self, outcome: Account | UntrustedCertificate) -> None:
        if self._cancelled.is_set():
            return
        if isinstance(outcome, UntrustedCertificate):
            self._show_certificate(str(outcome), outcome.certificate)
        elif self._old:
            self._app.sync.now()
            self.accept()
        else:
            self._saved = True
            self._look_around(outcome)

    def _show_certificate(self, problem: str, certificate: Certificate) -> None:
        fingerprint = Label(fill(certificate.fingerprint.replace(":", " "), 48))
        fingerprint.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        facts = column(spacing=2, margins=(14, 12, 14, 4))
        for caption, value in (
            ("Issued to", Label(certificate.subject, wrap=True)),
            ("Issued by", Label(certificate.issuer, wrap=True)),
            ("Expires", Label(certificate.expires.isoformat())),
            ("SHA-256 fingerprint", fingerprint),
        ):
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            facts.addLayout(column(Label(caption, "section"), value, 8, spacing=2))
        advice = "Trust it only if you know this fingerprint to be your server's. No other will then be accepted."
        trust = partial(self._connect, certificate.fingerprint)
        self._show("Is this your server?", f"{problem}\n\n{advice}", frame(facts, "card"), "Trust and connect", trust)
        self.back.setText("Back")
        self._backward = self._show_form
        self.back.setDefault(True)  # A second Enter must not trust a stranger.
        self.back.setFocus()

    def _look_around(self, account: Account) -> None:
        def offline(problem: str) -> None:
            self._show_choices(account, Survey((), account.sent, ()))
            self._fail(problem)

        self._work("Looking at the folders…")
        self._background.run(partial(self._app.accounts.survey, account), partial(self._show_choices, account), offline)

    def _show_choices(self, account: Account, survey: Survey) -> None:
        choices = ChoicesForm(account, survey)

        def save() -> None:
            self._work("Saving…")
            self._background.run(partial(self._app.accounts.update, choices.account()), lambda _: self.accept())

        if self._old:
            self._show("What to read", account.address, choices, "Save", save)
        else:
            self._show(
                "Connected", "Your newest mail is read first. You can change all this later.", choices, "Done", save
            )
            self.back.hide()
        self.next.setFocus()

    def _show(self, heading: str, intro: str, step: QWidget, action: str, forward: Callable[[], object]) -> None:
        if step is not self.step:
            self.step.hide()
            self._steps.replaceWidget(self.step, step)
            self.step = step
            step.show()
        self.heading.setText(heading)
        self.intro.setText(intro)
        self.back.setText("Cancel")
        self.next.setText(action)
        self.next.setDefault(True)
        self._forward, self._backward = forward, self.reject
        self._say("", busy=False)

    def _work(self, text: str) -> None:
        self._say(text, busy=True)

    def _fail(self, text: str) -> None:
        self._say(text, busy=False)
        set_role(self.message, "error")
        if self.step is self.form:
            (self.form.password if self.form.password.text() else self.form.address).setFocus()

    def _say(self, text: str, *, busy: bool) -> None:
        set_role(self.message, "muted")
        self.message.setText(text)
        self.message.setVisible(bool(text))
        self._progress.setVisible(busy)
        self.step.setEnabled(not busy)
        self.next.setEnabled(not busy)
