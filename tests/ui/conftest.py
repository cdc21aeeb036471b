from datetime import date, datetime

import pytest
from PySide6.QtGui import QDesktopServices

from tests.core.letters import DANA, ME, TOM, mail
from tests.ui.driver import Driver
from todo_desktop.core import App


@pytest.fixture
def app(home, model):
    """It is Tuesday 5 May 2026, until a test sets `app.moment`."""
    with App(home, model=model, clock=lambda: app.moment.astimezone()) as app:
        app.moment = datetime(2026, 5, 5, 10)
        app.intake.set_addresses(None, [ME.address])
        yield app


@pytest.fixture
def ui(qtbot, app):
    driver = Driver(qtbot, app)
    yield driver
    driver.close()


@pytest.fixture
def inbox(app, model):
    """Three suggestions, which are listed in this order."""
    model.finds(
        "Please send the budget by Friday.",
        "recipient",
        "Send the budget",
        due=date(2026, 5, 8),
        due_words="by Friday",
        support=["The board meets soon."],
    )
    model.finds("I'll book the room today.", "sender", "Book the room", due=date(2026, 5, 4))
    model.finds("I'll return the drill.", "sender", "Return the drill")
    mails = [
        mail(DANA, ME, "Hi 🎉👩‍💻! The board meets soon. Please send the budget by Friday. Bring cake.", hours=3),
        mail(ME, DANA, "I'll book the room today.", hours=2),
        mail(TOM, ME, "I'll return the drill.", hours=1),
    ]
    app.intake.add(mails)
    return mails


@pytest.fixture
def opened(monkeypatch):
    """The links that were handed to the desktop."""
    links = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not links.append(url.toEncoded().data().decode()))
    return links
