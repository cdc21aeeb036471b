"""The dialog that adds an account, or changes one."""

import threading
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QWidget

from todo_desktop.core import App
from todo_desktop.core.accounts import Account, Server, Survey, UntrustedCertificate
from todo_desktop.errors import UserError
from todo_desktop.ui.accounts.choices import ChoicesForm
from todo_desktop.ui.accounts.sign_in import SignInForm
from todo_desktop.ui.accounts.steps import StepDialog
from todo_desktop.ui.background import relayed


class AccountWizard(StepDialog):
    """Signing in, a look at the certificate if no authority vouches for it, and then what to read."""

    def __init__(self, app: App, parent: QWidget | None = None, account: Account | None = None) -> None:
        form = SignInForm(account)
        super().__init__(parent, form)
        self.form = form
        self._app, self._old = app, account
        self._saved = False
        self._trusted: dict[str, str] = {}
        self._cancelled = threading.Event()
        self._browse = relayed(self, lambda url: QDesktopServices.openUrl(QUrl.fromEncoded(url.encode())))
        self.setWindowTitle(account.address if account else "Add an account")
        self._show_form()
        self.background.run(app.accounts.thunderbird_folders, self.form.offer_paths)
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
        self.background.run(partial(self._sign_in, account, self.form.secret()), self._signed_in)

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
            self._show_certificate(outcome, self._connect, self._show_form)
        elif self._old:
            self._app.sync.now()
            self.accept()
        else:
            self._saved = True
            self._look_around(outcome)

    def _look_around(self, account: Account) -> None:
        def offline(problem: str) -> None:
            self._show_choices(account, Survey((), account.sent, ()))
            self._fail(problem)

        self._work("Looking at the folders…")
        self.background.run(partial(self._app.accounts.survey, account), partial(self._show_choices, account), offline)

    def _show_choices(self, account: Account, survey: Survey) -> None:
        choices = ChoicesForm(account, survey)

        def save() -> None:
            self._work("Saving…")
            self.background.run(partial(self._app.accounts.update, choices.account()), lambda _: self.accept())

        if self._old:
            self._show("What to read", account.address, choices, "Save", save)
        else:
            self._show(
                "Connected", "Your newest mail is read first. You can change all this later.", choices, "Done", save
            )
            self.back.hide()
        self.next.setFocus()

    def _fail(self, text: str) -> None:
        super()._fail(text)
        if self.step is self.form:
            (self.form.password if self.form.password.text() else self.form.address).setFocus()
