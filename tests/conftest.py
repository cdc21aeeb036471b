import os

import pytest

from tests.scripted import ScriptedModel
from todo_desktop.core import App

pytest_plugins = ["tests.servers.fixtures"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test, and no process that it starts, sees the user's own data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TODO_DESKTOP_HOME", str(folder))
    return folder


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def app(home, model):
    with App(home, model=model) as app:
        yield app
