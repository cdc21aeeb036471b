"""The wizard and the accounts page, by keyboard, against Dovecot."""

import threading
from dataclasses import replace
from urllib.request import urlopen

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLabel, QMessageBox

from tests.servers.dovecot import HOST, wait_until
from tests.servers.tokens import CLIENT_ID
from tests.sync.errands import crates, errand, fill
from todo_desktop.core.accounts import ALL_DAYS, PROVIDERS, Local
from todo_desktop.ui.accounts import AccountsPage, AccountWizard, sign_in

PATIENCE = 60_000


@pytest.fixture
def wizard(qtbot, app):
    dialog = AccountWizard(app)
    qtbot.addWidget(dialog)
    dialog.open()
    return dialog


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def shown(widget):
    return " | ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisibleTo(widget))


def type_server(qtbot, form, mailbox, password, port=None):
    qtbot.keyClicks(form.address, mailbox.address)
    assert form.host.text() == "imap.example.org"
    form.host.selectAll()
    qtbot.keyClicks(form.host, HOST)
    form.port.setValue(port or mailbox.server.port)
    qtbot.keyClicks(form.password, password)


def test_an_address_brings_its_providers_settings_and_needs(qtbot, wizard):
    form = wizard.form
    qtbot.keyClicks(form.address, "sam@gmail.com")
    assert "app password" in shown(wizard)
    assert (form.password.isVisible(), form.host.isVisible(), form.client_id.isVisible()) == (True, False, False)
    qtbot.keyClicks(form.password, "secret")
    assert form.account().source == PROVIDERS["gmail"].server
    form.address.setText("sam@outlook.com")
    assert (form.password.isVisible(), form.client_id.isVisible()) == (False, True)
    form.address.setText("sam@proton.me")
    assert form.account().source == PROVIDERS["proton"].server
    form.address.setText("sam")
    qtbot.keyClick(form.address, Qt.Key.Key_Return)
    assert "not a mail address" in shown(wizard)


def test_tab_goes_through_the_form_in_order(qtbot, wizard):
    form, order = wizard.form, []
    for _ in range(9):
        order.append(wizard.focusWidget())
        qtbot.keyClick(order[-1], Qt.Key.Key_Tab)
    fields = [form.address, form.provider, form.host, form.port, form.security, form.password, form.more]
    assert order == [*fields, wizard.back, wizard.next]


def test_from_a_certificate_and_a_wrong_password_to_the_first_todos(qtbot, until, app, wizard, mailbox, vault):
    mailbox.create("<b>Clients<b>")
    fill(mailbox, [1], "<b>Clients<b>")
    mailbox.deliver(errand(2, "dana@example.com", sender="work@example.net"), "Sent")
    app.sync.start()
    type_server(qtbot, wizard.form, mailbox, "wrong")
    qtbot.keyClick(wizard.form.password, Qt.Key.Key_Return)
    until(lambda: "SHA-256" in shown(wizard))
    qtbot.keyClick(wizard, Qt.Key.Key_Return)
    assert (wizard.step, wizard.step.isEnabled()) == (wizard.form, True)

    qtbot.keyClick(wizard.form.password, Qt.Key.Key_Return)
    until(lambda: "SHA-256" in shown(wizard))
    qtbot.keyClick(wizard.next, Qt.Key.Key_Space)
    until(lambda: "refused the user name or password" in shown(wizard))
    assert app.accounts.all() == []

    wizard.form.password.setText(mailbox.password)
    qtbot.keyClick(wizard.form.password, Qt.Key.Key_Return)
    until(lambda: "Connected" in shown(wizard))
    for ticks, name in ((wizard.step.aliases, "work@example.net"), (wizard.step.folders, "<b>Clients<b>")):
        assert (ticks.item(0).text(), ticks.ticked()) == (name, ())
        ticks.setCurrentRow(0)
        qtbot.keyClick(ticks, Qt.Key.Key_Space)
    with qtbot.waitSignal(wizard.accepted, timeout=PATIENCE):
        qtbot.keyClick(wizard.next, Qt.Key.Key_Return)
    wait_until(lambda: crates(app) == [1, 2])
    assert list(vault.entries.values()) == [mailbox.password]


def test_signing_in_through_the_browser(qtbot, until, app, wizard, mailbox, token_server, monkeypatch):
    microsoft, url = PROVIDERS["microsoft"], token_server.url
    client = replace(microsoft.oauth, authorize_url=f"{url}/authorize", token_url=f"{url}/token", redirect_host=HOST)
    monkeypatch.setitem(
        sign_in._BY_NAME, microsoft.name, replace(microsoft, server=mailbox.account().source, oauth=client)
    )
    monkeypatch.setattr(
        QDesktopServices,
        "openUrl",
        lambda url: threading.Thread(target=lambda: urlopen(url.toEncoded().toStdString()).close()).start(),
    )
    form = wizard.form
    qtbot.keyClicks(form.address, mailbox.address)
    form.provider.setCurrentText(microsoft.name)
    form.ca_file.setText(str(mailbox.server.ca_file))
    qtbot.keyClicks(form.client_id, CLIENT_ID)
    qtbot.keyClick(form.client_id, Qt.Key.Key_Return)
    until(lambda: "Connected" in shown(wizard))
    assert app.accounts.all()[0].source.oauth.client_id == CLIENT_ID


def test_mail_on_this_computer_and_escape_keeps_what_is_added(qtbot, until, app, wizard, tmp_path):
    (tmp_path / "Mail/cur").mkdir(parents=True)
    qtbot.keyClicks(wizard.form.address, "sam@example.org")
    wizard.form.provider.setCurrentText(sign_in.LOCAL)
    wizard.form.path.setCurrentText(str(tmp_path / "Mail"))
    qtbot.keyClick(wizard.form.address, Qt.Key.Key_Return)
    until(lambda: "Connected" in shown(wizard))
    qtbot.keyClick(wizard, Qt.Key.Key_Escape)
    assert wizard.result() == QDialog.DialogCode.Accepted
    assert app.accounts.all()[0].source == Local(str(tmp_path / "Mail"))


def test_cancelling_while_it_connects_keeps_nothing(qtbot, until, app, wizard, mailbox, relay, vault):
    cancelled = threading.Event()
    relay.on_command = lambda line: None if cancelled.wait(60) else b""
    type_server(qtbot, wizard.form, mailbox, mailbox.password, relay.port)
    wizard.form.ca_file.setText(str(mailbox.server.ca_file))
    qtbot.keyClick(wizard.form.password, Qt.Key.Key_Return)
    qtbot.keyClick(wizard, Qt.Key.Key_Escape)
    cancelled.set()
    until(lambda: not wizard.background.busy)
    assert (relay.count(b"AUTHENTICATE"), app.accounts.all(), vault.entries) == (1, [], {})


def test_the_page_shows_the_state_and_mends_changes_and_removes_an_account(qtbot, until, app, mailbox, vault):
    def opened(button, kind):
        until(lambda: page.findChild(QDialog) is None)
        qtbot.keyClick(button, Qt.Key.Key_Space)
        return page.findChild(kind)

    app.accounts.add(mailbox.account(password_command=None), mailbox.password)
    vault.entries = dict.fromkeys(vault.entries, "changed elsewhere")
    qtbot.addWidget(page := AccountsPage(app))
    page.show()
    app.sync.start()
    until(lambda: "refused the user name or password" in shown(page))

    dialog = opened(page.cards[0].sign_in, AccountWizard)
    qtbot.keyClicks(dialog.form.password, mailbox.password)
    qtbot.keyClick(dialog.form.password, Qt.Key.Key_Return)
    until(lambda: "Up to date" in shown(page))

    dialog = opened(page.cards[0].choose, AccountWizard)
    until(lambda: "How far back" in shown(dialog))
    qtbot.keyClick(dialog.step.period, Qt.Key.Key_End)
    qtbot.keyClick(dialog.next, Qt.Key.Key_Return)
    until(lambda: page.cards[0].account.days == ALL_DAYS)

    box = opened(page.cards[0].remove, QMessageBox)
    assert box.defaultButton().text() == "Keep"
    next(button for button in box.buttons() if button.text() == "Remove").click()
    until(lambda: "No account yet" in shown(page))
    assert (app.accounts.all(), vault.entries) == ([], {})
