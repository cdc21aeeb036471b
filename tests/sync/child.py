"""A sync in a process of its own, for the faults that end one: `python -m tests.sync.child MODE HOME`."""

import itertools
import os
import random
import resource
import shutil
import signal
import sys
import threading
from pathlib import Path

from tests.sync.errands import ErrandModel
from todo_desktop.core import App
from todo_desktop.core.sync import imap

KILLS = 50


def sync(home, before=lambda app: None):
    with App(home, model=ErrandModel()) as app:
        before(app)
        return app.sync.run()[0]


def sync_until(home, fatal_step):
    """A step is a call or a return, of Python or of C, in the code that syncs and stores. Returns their number."""
    steps = itertools.count()

    def step(frame, _event, _argument):
        module = frame.f_globals.get("__name__", "")
        if module.startswith(("todo_desktop.core", "todo_desktop.store")) and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sync(home, lambda app: (threading.setprofile(step), sys.setprofile(step)))
    threading.setprofile(None)
    sys.setprofile(None)
    return next(steps)


def killed(home):
    """Leaves copies of `home`, numbered from 0, each killed at a seeded point in its own fiftieth of the sync."""
    for name in ("warm-up", "count"):
        steps = sync_until(shutil.copytree(home, home.with_name(name)), None)
    generator = random.Random(5)
    for number in range(KILLS):
        point = int(steps * 0.99 * (number + generator.random()) / KILLS)
        copy = shutil.copytree(home, home.with_name(str(number)))
        if (child := os.fork()) == 0:
            sync_until(copy, point)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def out_of_space(home):
    """After the first batch, the system lets no file grow by more than a page."""

    def fill_disk(_changes):
        resource.setrlimit(resource.RLIMIT_FSIZE, [(home / "store.sqlite3-wal").stat().st_size + 4096] * 2)

    print(sync(home, lambda app: app.changes.subscribe(fill_disk)).problem)


def plain(home):
    print(sync(home).done)


if __name__ == "__main__":
    imap.FETCH_COUNT = 4
    {"killed": killed, "out_of_space": out_of_space, "plain": plain}[sys.argv[1]](Path(sys.argv[2]))
