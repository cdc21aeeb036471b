"""The real window, by keyboard where there is a key."""

from datetime import date
from pathlib import Path

import pytest
import vobject
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.servers.radicale import PASSWORD
from tests.ui.conftest import opened, ui
from todo_desktop.ui.calendar.page import CalendarPage

__all__ = ["opened", "ui"]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    path = tmp_path / "saved"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return path


def dialog(ui):
    ui.settle()
    top = QApplication.activeModalWidget()
    ui.wait(lambda: not top.background.busy)
    ui.settle()
    return top


def entries(path):
    return {entry.summary.value: entry for entry in vobject.readOne(path.read_text("utf-8")).components()}


def test_add_to_calendar_asks_which_only_once(budget, ui, opened):
    ui.press("5 L")
    export = dialog(ui)
    assert not export.hand_over.isEnabled()
    export.target.setCurrentText("Thunderbird")
    dialog(ui)
    ui.press("Return")
    ui.wait(lambda: opened)
    ui.press("L")
    assert QApplication.activeModalWidget() is None
    files = [Path(QUrl(link).toLocalFile()) for link in opened]
    assert [entries(file)["Send the budget"].name for file in files] == ["VTODO", "VTODO"]
    ui.session.app.closing.close()
    assert not any(file.exists() for file in files)


def test_export_names_those_without_a_day_and_sets_it(app, budget, ui, saved):
    (milk,), (tea,) = (app.triage.add(title).added for title in ("Buy <b>milk</b>", "Buy tea"))
    ui.press("Ctrl+E")
    dialog(ui).target.setCurrentText("Google Calendar")
    export = dialog(ui)
    assert set(export.days) == {milk, tea} and "2 have none" in export.missing.text()
    export.days[milk].setFocus()
    ui.type("whenever")
    ui.press("Return")
    assert "Cannot tell which day" in dialog(ui).problem.text() and not saved.exists()
    export.days[milk].setText("next fri")
    ui.press("Return")
    ui.wait(lambda: "Saved 2 to-dos" in ui.toast())
    assert entries(saved)["Buy <b>milk</b>"].dtstart.value == app.todos.get(milk).due == date(2026, 5, 15)
    assert set(entries(saved)) == {"Send the budget", "Buy <b>milk</b>"}


def test_export_of_a_selection_as_a_list(app, ui, saved):
    for title in ("One", "Two", "Three"):
        app.triage.add(title)
    ui.press("4 Home Shift+J Ctrl+E")
    dialog(ui).target.setCurrentText("Markdown")
    dialog(ui).save.click()
    ui.wait(saved.exists)
    assert saved.read_text() == "- [ ] One\n- [ ] Two\n"


def test_connecting_a_server_and_a_file(app, budget, user, radicale, vault, ui, saved):
    ui.press("Ctrl+,")
    settings = QApplication.activeModalWidget()
    page = settings.findChild(CalendarPage)
    settings.tabs.setCurrentWidget(page.parent())
    page.server.start.click()
    connect = dialog(ui)
    for field, text in ((connect.url, radicale.url), (connect.user, user.name), (connect.password, "wrong")):
        field.setText(text)
    ui.press("Return")
    assert dialog(ui).next.text() == "Trust and connect" and radicale.requests == []
    connect.next.click()
    assert "refused the user name or password" in dialog(ui).message.text()
    connect.password.setText(PASSWORD)
    ui.press("Return")
    assert dialog(ui).calendar.currentText() == "Home"
    ui.press("Return")
    ui.wait(lambda: page.server.state.text() == "Up to date.")
    assert (list(user.entries()), list(vault.entries.values())) == (["Send the budget"], [PASSWORD])

    page.file.start.click()
    ui.wait(lambda: page.file.status)
    assert entries(saved)["Send the budget"].name == "VEVENT"

    user.send("DELETE", "Home/")
    app.calendars.update()
    ui.session.poll()
    ui.wait(lambda: ui.window.sidebar.mend_calendar.isVisible() and "no longer on" in page.server.state.text())
    page.disconnect_server.click()
    ui.wait(lambda: page.server.status is None)
    assert vault.entries == {}
    settings.accept()
