"""The database file: its format, its connections and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from todo_desktop.errors import UserError

MIGRATIONS = (("accounts.sql", "schema.sql", "calendars.sql"),)
"""Entry n holds the scripts that turn format n into format n + 1. A released entry never changes."""
FORMAT = len(MIGRATIONS)

_BUSY_SECONDS = 60

Connection = sqlite3.Connection


class StoreError(UserError):
    """The store cannot be read or written. The transaction has been rolled back."""


class Store:
    """Any number of threads and processes may use one store at once. Readers never wait."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[Connection] = []
        self._current = threading.local()
        self._watching = threading.Lock()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        except OSError as error:
            raise StoreError(f"Cannot create {path}: {error.strerror}.") from error
        with self._explained():
            self._watcher = self._connect()
            try:
                if self._format(self._watcher) < FORMAT:
                    self._migrate()
            except BaseException:
                self.close()
                raise

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot. Rows are `sqlite3.Row`."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Connection]:
        """Commits when the block ends, or rolls back if it raises.

        A `read` or `write` inside the block, on the same thread, is part of the same transaction.
        """
        return self._transaction("BEGIN IMMEDIATE")

    def version(self) -> int:
        """A number that changes when any thread or process commits."""
        with self._watching, self._explained():
            return int(self._watcher.execute("PRAGMA data_version").fetchone()[0])

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the write-ahead log."""
        with self._explained(), closing(self._connect()) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        with self._watching:
            self._watcher.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if joined := getattr(self._current, "db", None):
            yield joined
            return
        with self._explained():
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            self._current.db = db
            try:
                db.execute(begin)
                with db:
                    yield db
            finally:
                self._current.db = None
                self._idle.append(db)

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        return db

    def _format(self, db: Connection) -> int:
        found = int(db.execute("PRAGMA user_version").fetchone()[0])
        if found > FORMAT:
            raise StoreError(
                f"{self.path} was written by a newer todo-desktop (format {found}; this one reads up to {FORMAT}). "
                "It has not been changed. Upgrade todo-desktop to open it."
            )
        return found

    def _migrate(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for another process when it changes the journal mode.
        with FileLock(self.path.with_suffix(".lock"), mode=0o600), closing(self._connect()) as db:
            names = [name for step in MIGRATIONS[self._format(db) :] for name in step]
            scripts = "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN IMMEDIATE;\n{scripts}\nPRAGMA user_version = {FORMAT}; COMMIT;")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(f"Cannot use {self.path}: {error}.") from error
