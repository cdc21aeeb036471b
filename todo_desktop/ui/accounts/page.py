"""The settings page that lists the accounts, each with the state of its sync."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMessageBox, QProgressBar, QScrollArea, QWidget

from todo_desktop.core import App
from todo_desktop.core.accounts import Account, Local
from todo_desktop.core.sync import AccountStatus
from todo_desktop.ui.accounts.wizard import AccountWizard
from todo_desktop.ui.background import Background, relayed
from todo_desktop.ui.widgets import Button, Label, column, row, set_role


class AccountCard(QFrame):
    def __init__(self, page: "AccountsPage", account: Account) -> None:
        super().__init__()
        self.account = account
        self.setProperty("role", "card")
        self.state = Label(wrap=True)
        self.errors = Label(role="caption", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Sync progress")
        self.sign_in = Button(
            "Location…" if isinstance(account.source, Local) else "Sign in…", partial(page.edit, account)
        )
        self.choose = Button("What to read…", partial(page.edit, account, choices=True))
        self.remove = Button("Remove…", partial(page.ask_to_remove, account), "danger")
        for button in (self.sign_in, self.choose, self.remove):
            button.setAccessibleDescription(account.address)
        details = " · ".join([account.place, *(f"also {alias}" for alias in account.aliases)])
        names = column(Label(account.address, "strong", wrap=True), Label(details, "caption", wrap=True), spacing=2)
        buttons = row(self.choose, self.sign_in, None, self.remove)
        self.setLayout(column(names, self.state, self.progress, self.errors, 2, buttons, margins=(14, 12, 14, 12)))

    def show_status(self, status: AccountStatus) -> None:
        later = " It will be tried again by itself." if status.state == "offline" else ""
        self.state.setText(status.summary + later)
        set_role(self.state, "error" if status.problem else "success" if status.state == "current" else "muted")
        set_role(self.sign_in, "primary" if status.state == "attention" else "")
        self.progress.setVisible(status.state == "syncing" and status.done + status.total > 0)
        self.progress.setRange(0, status.total)
        self.progress.setValue(status.done)
        self.errors.setText("\n".join(status.errors[:3]))
        self.errors.setVisible(bool(status.errors))


class AccountsPage(QWidget):
    def __init__(self, app: App, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._app = app
        self.cards: list[AccountCard] = []
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self._background = Background(self, failed=self._fail)
        self._slow = Background(self, failed=self._fail)
        self._empty = Label("No account yet. Add one, and your newest mail is read at once.", "muted", wrap=True)
        self._list = column(spacing=10)
        content = QWidget()
        content.setObjectName("content")
        content.setLayout(column(self._empty, self._list, None))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self.add = Button("Add an account…", partial(self.edit, None), icon="add")
        self.sync_now = Button("Sync now", app.sync.now, "flat", icon="sync")
        self.setLayout(column(scroll, self.problem, row(self.add, None, self.sync_now)))

        listener = relayed(self, self.refresh)
        app.sync.subscribe(listener)
        self.destroyed.connect(lambda: app.sync.unsubscribe(listener))
        self.refresh()

    def refresh(self) -> None:
        self._background.run(
            lambda: (self._app.accounts.all(), self._app.sync.statuses()), lambda now: self._show(*now)
        )

    def edit(self, account: Account | None, *, choices: bool = False) -> None:
        wizard = AccountWizard(self._app, self, account)
        wizard.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if choices:
            wizard.skip_to_choices()
        wizard.open()

    def ask_to_remove(self, account: Account) -> None:
        box = QMessageBox(self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Remove account")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Remove {account.address}?")
        box.setInformativeText(
            "Its password, its mail, its to-dos and your corrections to them are deleted from this computer. "
            "This cannot be undone. The mailbox itself is untouched."
        )
        remove = box.addButton("Remove", QMessageBox.ButtonRole.DestructiveRole)
        set_role(remove, "danger")
        remove.clicked.connect(lambda: self._remove(account))
        box.setDefaultButton(box.addButton("Keep", QMessageBox.ButtonRole.RejectRole))
        box.open()

    def _remove(self, account: Account) -> None:
        self.problem.hide()
        self._slow.run(partial(self._app.accounts.remove, account.address))

    def _show(self, accounts: list[Account], statuses: list[AccountStatus]) -> None:
        if accounts != [card.account for card in self.cards]:
            for card in self.cards:
                card.hide()
                card.deleteLater()
            self.cards = [AccountCard(self, account) for account in accounts]
            for card in self.cards:
                self._list.addWidget(card)
        self._empty.setVisible(not accounts)
        self.sync_now.setVisible(bool(accounts))
        cards = {card.account.id: card for card in self.cards}
        for status in statuses:
            if status.account_id in cards:
                cards[status.account_id].show_status(status)

    def _fail(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()
