import json
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.core.letters import DANA, ME, everything, mail
from todo_desktop.core import App, Settings
from todo_desktop.errors import UserError
from todo_desktop.store.database import FORMAT


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_its_user_can_read_it(app, home):
    app.triage.add("Buy milk")
    app.configure(theme="dark")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (home, *home.iterdir())}
    assert {"store.sqlite3", "store.sqlite3-wal", "settings.json"} <= set(modes)
    assert {name for name, mode in modes.items() if mode & 0o077} == set()


def test_a_newer_format_is_refused_untouched(home):
    App(home).close()
    path = home / "store.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer todo-desktop"):
        App(home)
    assert path.read_bytes() == before


def test_a_file_that_is_no_store_is_refused_untouched(home):
    home.mkdir()
    (path := home / "store.sqlite3").write_text("Something else. " * 100)
    with pytest.raises(UserError, match=r"store\.sqlite3: file is not a database"):
        App(home)
    assert path.read_text() == "Something else. " * 100


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="file"):
        App(tmp_path / "file" / "home")


def test_many_may_create_and_write_it_at_once(home, model):
    model.finds("Please call.", "recipient", "Call Dana")
    shared = mail(DANA, ME, "Please call.")

    def work(n):
        with App(home, model=model) as app:
            app.intake.set_addresses(None, [ME.address])
            app.intake.add([shared])
            app.triage.add(f"Errand {n}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    with App(home) as app:
        assert sorted(todo.title for todo in everything(app)) == ["Call Dana", *(f"Errand {n}" for n in range(6))]


def test_reading_does_not_wait_for_a_writer(app):
    app.triage.add("Committed")
    with app.store.write(), ThreadPoolExecutor() as pool:
        app.triage.add("Not yet")
        assert [todo.title for todo in pool.submit(everything, app).result()] == ["Committed"]


def test_the_version_shows_what_others_wrote(app, home):
    before = app.version()
    everything(app)
    assert app.version() == before
    with App(home) as other:
        other.triage.add("Buy milk")
    assert app.version() != before


def test_a_full_disk_is_explained_and_loses_nothing(app):
    app.triage.add("Buy milk")
    long = mail(DANA, ME, "words " * 20_000)
    with app.store.read() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match="disk is full"):
        app.intake.add([long])
    db.execute("PRAGMA max_page_count = 100000")
    app.intake.add([long])
    assert (app.mailbox.count(), len(everything(app))) == (1, 1)


def test_settings_last_and_keep_what_a_newer_release_wrote(home):
    home.mkdir()
    (path := home / "settings.json").write_text('{"from_the_future": 1, "model": "distilled"}', "utf-8-sig")
    with App(home) as app:
        app.configure(theme="dark")
    with App() as app:
        assert app.settings == Settings(model="distilled", theme="dark")
    assert json.loads(path.read_text())["from_the_future"] == 1


@pytest.mark.parametrize("text", ["{", "[1]", '{"model": "huge"}', '{"day_first": "yes"}'])
def test_bad_settings_are_named(home, text):
    home.mkdir()
    (home / "settings.json").write_text(text)
    with pytest.raises(UserError, match=r"settings\.json"):
        App(home)


def test_a_temporary_app_leaves_nothing_behind(home):
    with App.temporary() as app:
        app.triage.add("Buy milk")
    assert not Path(app.home).exists()
    assert not home.exists()
