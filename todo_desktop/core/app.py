"""One user's data, and everything that can be done with it."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from todo_desktop.core.changes import Listeners
from todo_desktop.core.inference import Model, ModelProcess
from todo_desktop.core.intake import Intake
from todo_desktop.core.mailbox import Mailbox
from todo_desktop.core.settings import Settings, default_home, load_settings, save_settings
from todo_desktop.core.todos import Todos
from todo_desktop.core.triage import Triage
from todo_desktop.store.database import Store

if TYPE_CHECKING:
    from todo_desktop.core.accounts import Accounts
    from todo_desktop.core.calendars import Calendars, Exports
    from todo_desktop.core.display import Display
    from todo_desktop.core.sync import Sync


def _local_now() -> datetime:
    return datetime.now().astimezone()


class App:
    """Opening it is quick: the model starts only when there is mail to read."""

    def __init__(
        self, home: Path | None = None, *, model: Model | None = None, clock: Callable[[], datetime] = _local_now
    ) -> None:
        self.home = home or default_home()
        self.now = clock
        self.settings: Settings = load_settings(self.home)
        self.store = Store(self.home / "store.sqlite3")
        """For the parts of the facade. Front ends have no use for it."""
        self.model: Model = model or ModelProcess(lambda: self.settings)
        self.changes = Listeners()
        self.todos = Todos(self)
        self.mailbox = Mailbox(self)
        self.triage = Triage(self)
        self.intake = Intake(self)
        self.closing = ExitStack()
        """What is to be cleaned up once the store is closed."""

    @classmethod
    def temporary(cls, *, model: Model | None = None) -> Self:
        """An empty app, for the demo. Its home is deleted when it is closed."""
        folder = tempfile.TemporaryDirectory(prefix="todo-desktop-demo-", ignore_cleanup_errors=True)
        app = cls(Path(folder.name), model=model)
        app.closing.enter_context(folder)
        return app

    @cached_property
    def accounts(self) -> "Accounts":
        from todo_desktop.core.accounts import Accounts

        return Accounts(self)

    @cached_property
    def sync(self) -> "Sync":
        from todo_desktop.core.sync import Sync

        sync: Sync = vars(self).setdefault("sync", Sync(self))  # Two threads may get here at once.
        return sync

    @cached_property
    def display(self) -> "Display":
        from todo_desktop.core.display import Display

        return Display(self)

    @cached_property
    def exports(self) -> "Exports":
        from todo_desktop.core.calendars import Exports

        return Exports(self)

    @cached_property
    def calendars(self) -> "Calendars":
        from todo_desktop.core.calendars import Calendars

        calendars: Calendars = vars(self).setdefault("calendars", Calendars(self))
        return calendars

    def configure(self, **values: Any) -> None:
        """Change and save some fields of `settings`."""
        settings = replace(load_settings(self.home), **values)
        save_settings(self.home, settings)
        self.settings = settings

    def version(self) -> int:
        """Changes whenever the data does, also through another process. Cheap enough to poll."""
        return self.store.version()

    def load_sample(self) -> None:
        """Have the model read the sample mailbox. It takes a few seconds, and `changes` reports as it goes."""
        from todo_desktop.core.sample import load_sample

        load_sample(self)

    def close(self) -> None:
        with self.closing:
            self.model.close()  # First, so that a sync does not wait for it.
            for service in ("sync", "calendars"):
                if service in vars(self):
                    vars(self)[service].stop()
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
