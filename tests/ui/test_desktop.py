"""Around the list: the tray, notifications, settings, looks, and starting and stopping."""

import configparser
import plistlib
import re
import shlex
import subprocess
import sys
from datetime import date, datetime
from itertools import product

import pytest
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSystemTrayIcon,
    QTextEdit,
    QWidget,
)

from tests.core.letters import DANA, ME, TOM, everything, mail
from tests.ui.driver import Driver
from todo_desktop.core import App
from todo_desktop.core.sync import AccountStatus
from todo_desktop.ui import autostart, theme
from todo_desktop.ui.commands import COMMANDS
from todo_desktop.ui.instance import Instance


def menu(ui):
    return {action.text(): action for action in ui.desktop.tray.menu.actions() if action.text()}


def pretend(ui, app, monkeypatch, **status):
    monkeypatch.setattr(app.sync, "statuses", lambda: [AccountStatus(account_id=1, address=ME.address, **status)])
    app.sync.follow_accounts()
    ui.settle()


def notices(ui):
    """What is announced once the time for gathering is up."""
    heard = []
    ui.settle()
    connection = ui.desktop.notifier.noticed.connect(lambda *notice: heard.append(notice))
    ui.desktop.notifier.gather.timeout.emit()
    ui.settle()
    ui.desktop.notifier.disconnect(connection)
    return heard


@pytest.fixture
def quiet(ui):
    """Notifications wait for `notices`, however slow the machine is."""
    ui.desktop.notifier.gather.setInterval(3_600_000)


def arrive(app, model, *titles):
    for title in titles:
        model.finds(f"{title}.", "recipient", title, maybe="Perhaps" in title)
        app.intake.add([mail(TOM, ME, f"{title}.")])


def test_the_tray_counts_and_leads_to_the_next_items(inbox, ui):
    ui.press("A A")
    ui.window.hide()
    ui.wait(lambda: ui.desktop.tray.toolTip().endswith("1 to review, 1 due"))
    assert list(menu(ui))[:3] == [
        "Review 1 suggestion",
        "Overdue · Yesterday: Book the room",
        "Friday: Send the budget",
    ]
    menu(ui)["Friday: Send the budget"].trigger()
    ui.wait(lambda: ui.reader.title.text() == "Send the budget" and not ui.session.busy)
    assert ui.window.isVisible() and ui.board.page.title == "Upcoming"


def test_the_tray_pauses_and_resumes(ui, app, monkeypatch):
    pretend(ui, app, monkeypatch, state="current")
    ui.wait(lambda: menu(ui)["Pause sync"].isEnabled())
    menu(ui)["Pause sync"].trigger()
    ui.wait(lambda: "Resume sync" in menu(ui))
    assert app.sync.paused and ui.window.sidebar.state.text() == "Sync is paused"
    ui.press("Ctrl+P")
    assert not app.sync.paused


def test_the_sidebar_shows_progress_trouble_and_the_model(ui, app, monkeypatch):
    sidebar = ui.window.sidebar
    assert (sidebar.model_name.text(), sidebar.model_reason.text()) == ("Distilled model on the CPU", "Scripted")
    assert ui.board.empty.title.text() == "Start with your mailbox"
    pretend(ui, app, monkeypatch, state="syncing", done=30, total=120, first=True)
    assert sidebar.progress.isVisible() and (sidebar.progress.value(), sidebar.progress.maximum()) == (30, 120)
    assert ui.board.empty.title.text() == "Reading the mail"
    pretend(ui, app, monkeypatch, state="attention", problem="The password was refused.")
    assert "The password was refused." in sidebar.state.text() and not sidebar.progress.isVisible()
    sidebar.mend.click()
    tabs = QApplication.activeModalWidget().tabs
    assert tabs.tabText(tabs.currentIndex()) == "Accounts"
    ui.press("Esc")


def test_new_todos_make_one_notification(ui, quiet, app, model):
    arrive(app, model, "Fix <b>it</b>", "Two", "Three", "Four", "Perhaps five")
    assert notices(ui) == [("4 new to-dos", "Fix ‹b›it‹/b›\nTwo\nThree\nand 1 more")]
    assert notices(ui) == []


def test_nothing_is_announced_during_the_first_sync_or_when_turned_off(ui, quiet, app, model, monkeypatch):
    pretend(ui, app, monkeypatch, state="syncing", first=True)
    arrive(app, model, "Old")
    pretend(ui, app, monkeypatch, state="current")
    assert notices(ui) == []
    app.configure(notifications=False)
    arrive(app, model, "New")
    assert notices(ui) == []


def test_a_deadline_is_announced_once_even_across_a_restart(ui, quiet, app, qtbot):
    app.triage.add("Call the bank", due="2026-05-05 15:00")
    app.triage.add("Post the form", due="2026-05-06")
    app.triage.add("Just typed", due="today")
    assert notices(ui) == []
    app.moment = datetime(2026, 5, 5, 14, 1)
    assert notices(ui) == [("1 to-do due", "Call the bank")]
    ui.session.memory.sync()
    again = Driver(qtbot, app)
    app.moment = datetime(2026, 5, 6, 8)
    ui.desktop.notifier.gather.stop()
    assert notices(again) == [("1 to-do due", "Post the form")]
    again.close()


@pytest.mark.parametrize("tray", [True, False])
def test_closing_the_window_quits_only_where_there_is_no_tray(ui, monkeypatch, tray):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: tray)
    quits = []
    ui.window.quit_wanted.connect(lambda: quits.append(True))
    ui.press("Ctrl+W")
    assert not ui.window.isVisible() and bool(quits) != tray


def test_the_first_run_opens_the_wizard(ui):
    ui.desktop.start()
    ui.settle()
    assert type(QApplication.activeModalWidget()).__name__ == "AccountWizard"
    ui.press("Esc")
    assert QApplication.activeModalWidget() is None


def test_a_second_start_brings_up_the_first(qtbot, app):
    first = Instance(app.home)
    assert first.claim()
    with qtbot.waitSignal(first.summoned, timeout=60_000):
        second = subprocess.run([sys.executable, "-m", "todo_desktop.ui", app.home], timeout=60)
    assert second.returncode == 0
    first.release()
    assert first.claim()
    first.release()


def test_settings_take_effect_and_are_saved(inbox, ui, app, home, model):
    app.triage.mute([DANA.address, TOM.address])
    ui.press("Ctrl+, Tab End")
    assert theme.colors() is theme.DARK
    dialog = QApplication.activeModalWidget()
    ui.press("Ctrl+Tab Ctrl+Tab")
    ui.wait(lambda: dialog.muted.count() == 2)
    dialog.muted.setFocus()
    ui.press("Return Esc")
    ui.wait(lambda: app.triage.muted() == [TOM.address])
    ui.move_to("budget")
    assert ui.highlighted("deadline") == ["by Friday"]
    with App(home, model=model) as later:
        assert later.settings.theme == "dark"


def test_start_at_login(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    home = tmp_path / 'my "data" 100%'
    for platform in ("linux", "darwin"):
        assert not autostart.is_enabled(platform)
        autostart.set_enabled(True, home, platform)
        assert autostart.is_enabled(platform)
    command = [sys.executable, "-m", "todo_desktop.ui", str(home)]
    assert (
        plistlib.loads((tmp_path / "Library/LaunchAgents/todo-desktop.plist").read_bytes())["ProgramArguments"]
        == command
    )
    entry = configparser.ConfigParser()  # Like a desktop, it reads "%%" as "%".
    entry.read(tmp_path / ".config/autostart/todo-desktop.desktop")
    assert shlex.split(entry["Desktop Entry"]["Exec"].replace("\\\\", "\\")) == command
    autostart.set_enabled(False, home, "linux")
    assert not autostart.is_enabled("linux")


def test_the_help_sheet_lists_every_key_and_no_key_has_two_meanings(ui):
    ui.press("?")
    shown = [
        label.text()
        for label in QApplication.activeModalWidget().findChildren(QLabel)
        if label.property("role") == "key"
    ]
    assert sorted(shown) == sorted({key for command in COMMANDS.values() for key in command.key_names()})
    ui.press("Esc")


def test_every_control_has_an_accessible_name(inbox, ui):
    ui.press("W Ctrl+,")
    controls = QAbstractButton | QLineEdit | QComboBox | QTextEdit | QAbstractItemView
    nameless = [
        widget
        for widget in ui.window.findChildren(QWidget)
        if isinstance(widget, controls) and widget.isVisible() and not widget.accessibleName()
        if not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    ]
    assert [widget for widget in nameless if not isinstance(widget.parent(), QLineEdit)] == []
    ui.press("Esc")


def contrast(*pair):
    def luminance(name):
        channels = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()[:3])
        return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    dark, light = sorted(map(luminance, pair))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_the_contrast_of_wcag_aa(colors):
    inks = ("text", "muted", "accent", "red", "amber", "green", "teal", "violet")
    pairs = [
        *product(inks, ("page", "panel", "card", "hover", "selected")),
        *product(["text"], ("trigger", "support", "deadline", "news")),
        ("on_button", "button"),
    ]
    assert [pair for pair in pairs if contrast(*(getattr(colors, name) for name in pair)) < 4.5] == []


def test_the_demo_reads_a_fictional_sample_in_a_home_of_its_own(qtbot, model, home):
    model.finds("Can you book the large meeting room for it?", "recipient", "Book the room")
    with App.temporary(model=model) as app:
        ui = Driver(qtbot, app, demo=True)
        ui.desktop.start()
        assert ui.rows() == ["Book the room"] and len(everything(app)) == 1
        assert app.mailbox.count() >= 35
        ui.close()
    addresses = {person.address for message in model.read for person in (message.sender, *message.to, *message.cc)}
    assert all(re.search(r"\.example$|@example\.com$", address) for address in addresses)
    assert not any("{" in message.text or message.date.date() > date.today() for message in model.read)
    assert not home.exists() and not app.home.exists()
