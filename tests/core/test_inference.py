import logging
import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.core.engines import Broken, Moody, dying
from tests.core.letters import DANA, ME, mail
from todo_desktop.core import App
from todo_desktop.core.inference import FAILED, ModelProcess
from todo_desktop.errors import UserError


@pytest.fixture
def start(home):
    apps = []

    def start(load=Moody, **options):
        apps.append(App(home, model=ModelProcess(lambda: apps[0].settings, load=load, **options)))
        return apps[0]

    yield start
    apps[0].close()


def read(app, *texts):
    """What became of each text, by the text."""
    app.intake.add([mail(DANA, ME, text) for text in texts])
    stored = [*app.mailbox.passed_over(skipped=True), *app.mailbox.passed_over(skipped=False)]
    return {one.message.text: one.skipped or one.actions[0] for one in stored}


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_runs_apart_at_low_priority_and_says_which_model(start):
    app = start()
    assert app.model.status is None
    answer = read(app, "hello")["hello"]
    assert int(answer.predicate) != os.getpid()
    if hasattr(os, "nice"):
        assert int(answer.object) == min(os.nice(0) + 10, 19)
    assert read(app, "again")["again"].predicate == answer.predicate
    app.configure(day_first=True)
    read(app, "anew")
    assert app.model.status.reason == "day first: True"


def test_it_ends_when_idle_and_comes_back(start):
    app = start(idle_seconds=0.05)
    read(app, "hello")
    until(lambda: not multiprocessing.active_children())
    assert read(app, "again")["again"].subject == "again"


def test_a_message_that_breaks_it_is_recorded_and_the_rest_go_on(start, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    results = read(start(), "one", "crash", "raise confidential", "two")
    assert (results["crash"], results["raise confidential"]) == (FAILED, FAILED)
    assert (results["one"].subject, results["two"].subject) == ("one", "two")
    assert "confidential" not in caplog.text + capfd.readouterr().err


def test_a_chance_death_costs_no_message(start, tmp_path):
    text = f"once {tmp_path / 'died'}"
    assert read(start(), text)[text].subject == text


def test_a_message_that_hangs_it_is_given_up(start, tmp_path):
    text = f"hang {tmp_path / 'hanging'}"
    assert read(start(seconds_per_message=0.1), text) == {text: FAILED}


@pytest.mark.parametrize(("load", "cause"), [(Broken, "fails on every message"), (dying, "ended as it started")])
def test_a_broken_model_blames_no_message(start, load, cause):
    app = start(load)
    with pytest.raises(UserError, match=cause):
        read(app, "hello")
    assert app.mailbox.count() == 0


def test_a_model_that_cannot_run_says_why(start):
    app = start()
    app.configure(model="full")
    with pytest.raises(UserError, match="needs a GPU"):
        read(app, "hello")


def test_closing_does_not_wait_for_it(start, tmp_path):
    app = start()
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read, app, f"hang {tmp_path / 'hanging'}")
        until((tmp_path / "hanging").exists)
        app.model.close()
        with pytest.raises(UserError, match="closing"):
            reading.result()
    assert app.mailbox.count() == 0
    assert not multiprocessing.active_children()
