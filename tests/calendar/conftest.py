from datetime import date

import pytest

from tests.core.conftest import app, clock, zone
from tests.core.letters import DANA, ME, mail, only
from tests.servers.radicale import PASSWORD, Radicale
from tests.sync.conftest import vault

__all__ = ["app", "clock", "vault", "zone"]


@pytest.fixture(scope="session")
def _radicale(tmp_path_factory):
    server = Radicale(tmp_path_factory.mktemp("radicale"))
    yield server
    server.stop()


@pytest.fixture
def radicale(_radicale):
    _radicale.reset()
    return _radicale


@pytest.fixture
def user(radicale):
    user = radicale.new_user()
    user.make_calendar("Home", "VEVENT", "VTODO")
    return user


@pytest.fixture
def connect(app, user):
    def connect(form="task"):
        (calendar,) = app.calendars.discover(user.server, PASSWORD)
        app.calendars.connect(user.server, PASSWORD, calendar, form)
        assert app.calendars.update() == []

    return connect


@pytest.fixture
def budget(app, model):
    """An accepted to-do from mail."""
    model.finds("Please send the budget by Friday.", "recipient", "Send the budget", due=date(2026, 5, 8))
    text = "Hi! Please send the budget by Friday."
    app.intake.add([mail(DANA, ME, text, subject="Budget", message_id="a/b+1@example.org")])
    app.triage.accept([only(app).id])
    return only(app)
