import os
import time
from datetime import timedelta

import pytest

from tests.core.letters import ME, MONDAY
from todo_desktop.core import App


class Clock:
    def __init__(self):
        self.now = MONDAY + timedelta(days=1)

    def __call__(self):
        return self.now.astimezone()


@pytest.fixture
def zone():
    """Sets the system's time zone, which is UTC to begin with."""
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set here")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")

        def set_zone(name):
            os.environ["TZ"] = name
            time.tzset()

        set_zone("UTC")
        yield set_zone
    time.tzset()


@pytest.fixture
def clock(zone):
    return Clock()


@pytest.fixture
def app(home, model, clock):
    with App(home, model=model, clock=clock) as app:
        app.intake.set_addresses(None, [ME.address])
        yield app
