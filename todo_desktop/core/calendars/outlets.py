"""Setting up the file and the CalDAV calendar that are kept current, and bringing them up to date."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from todo_desktop.calendars.types import DavCalendar, DavServer, Entry, Form
from todo_desktop.core.calendars.entries import kept_entries
from todo_desktop.core.calendars.keeper import Keeper
from todo_desktop.core.files import replace_file
from todo_desktop.errors import UserError
from todo_desktop.remote.errors import NeedsAttention, NoKeyring, Unreachable
from todo_desktop.store import calendars
from todo_desktop.store.calendars import Outlet, StoredCalendar

if TYPE_CHECKING:
    from todo_desktop.calendars.dav import Client
    from todo_desktop.core.app import App

_LOCK_SECONDS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class CalendarStatus:
    place: str
    """The file's path, or the calendar's name and host."""
    form: Form
    server: DavServer | None
    synced_at: datetime | None
    problem: str | None
    halted: bool
    """It is not tried again until the user acts."""
    queued: int
    undated: list[Entry]
    notes: list[tuple[Entry, str]]
    """The open to-dos whose entries differ from them, and why."""

    @property
    def summary(self) -> str:
        queue = f"{self.queued:,} {'change is' if self.queued == 1 else 'changes are'} waiting." if self.queued else ""
        state = self.problem or ("" if self.queued else "Up to date." if self.synced_at else "Not synced yet.")
        return f"{state} {queue}".strip()


class Calendars:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._keeper: Keeper | None = None

    def status(self, outlet: Outlet) -> CalendarStatus | None:
        """None if it is not set up."""
        with self._app.store.read() as db:
            if (stored := calendars.one(db, outlet)) is None:
                return None
            entries, rows = kept_entries(self._app), calendars.pushed(db, stored.id)
        form = stored.settings["form"]
        server = _server(stored) if outlet == "server" else None
        wanted = {entry.uid: entry.sequence for entry in entries if server and entry.fits(form)}
        queued = [uid for uid in wanted if uid not in rows]
        queued += [uid for uid, row in rows.items() if uid not in wanted or row.revision != wanted[uid]]
        accepted = [entry for entry in entries if entry.status == "open"]
        return CalendarStatus(
            place=f"{stored.settings['name']} on {urlsplit(server.url).hostname}"
            if server
            else stored.settings["path"],
            form=form,
            server=server,
            synced_at=stored.synced_at,
            problem=stored.problem,
            halted=stored.halted,
            queued=len(queued),
            undated=[entry for entry in accepted if not entry.fits(form)],
            notes=[(entry, note) for entry in accepted if entry.uid in rows and (note := rows[entry.uid].note)],
        )

    def halted(self) -> str | None:
        """Why the server is not tried until the user acts. Cheap enough to poll."""
        stored = self._stored("server")
        return stored.problem if stored and stored.halted else None

    def keep_file(self, path: Path, form: Form) -> None:
        """Write the accepted to-dos there, now and whenever they change."""
        path = path.expanduser().absolute()
        with self._turn("file"):
            self._write(path, form)
            with self._app.store.write() as db:
                calendars.save(db, "file", {"path": str(path), "form": form})
        self._refresh("file", self._write_stored, retry=True)

    def drop_file(self) -> None:
        """The file stays as it is."""
        with self._turn("file"), self._app.store.write() as db:
            calendars.delete(db, "file")

    def discover(self, server: DavServer, password: str | None) -> list[DavCalendar]:
        """Signs in, and keeps nothing. Raises `UntrustedCertificate` for one that the user may pin.

        The calendar in use comes first, and only in its present form, since an event cannot become a task.
        """
        with closing(_client(_cleaned(server), password)) as client:
            found = client.calendars()
        if not found:
            raise UserError("This account has no calendar that can be written to. Make one there first.")
        used = stored.settings if (stored := self._stored("server")) else {}
        current = [calendar._replace(forms=(used["form"],)) for calendar in found if calendar.url == used.get("url")]
        return current + [calendar for calendar in found if calendar.url != used.get("url")]

    def connect(self, server: DavServer, password: str | None, calendar: DavCalendar, form: Form) -> None:
        """Use one that `discover` found, in place of any other. Nothing is sent until `update`."""
        from todo_desktop.remote import secrets

        if form not in calendar.forms:
            raise UserError(f"The calendar “{calendar.name}” can take only {calendar.forms[0]}s from this app.")
        entry = None if server.password_command else f"calendar {uuid.uuid4().hex[:8]}"
        settings = {"server": asdict(_cleaned(server)), "url": calendar.url, "name": calendar.name, "form": form}
        with self._turn("server"):
            old = self._stored("server")
            if entry:
                secrets.save(entry, password or "")
            with self._app.store.write() as db:
                if old and old.settings["url"] != calendar.url:
                    calendars.delete(db, "server")
                calendars.save(db, "server", settings | {"keyring_entry": entry})
        with suppress(NoKeyring):
            _forget_password(old)

    def disconnect(self) -> None:
        """Forget the server and its password. The entries stay there."""
        with self._turn("server"):
            old = self._stored("server")
            with self._app.store.write() as db:
                calendars.delete(db, "server")
        try:
            _forget_password(old)
        except NeedsAttention as error:
            raise UserError("It is disconnected, but its password could not be removed from the keyring.") from error

    def update(self, *, retry: bool = False) -> list[str]:
        """Bring the file and the server up to date, and return what went wrong. `retry` also tries a halted one."""
        outcomes = self._refresh("file", self._write_stored, retry), self._refresh("server", self._push, retry)
        return [problem for problem in outcomes if problem]

    def start(self) -> None:
        """Keep them current in the background, until the app closes."""
        self._keeper = self._keeper or Keeper(self._app)

    def now(self) -> None:
        """Have the background look at once."""
        if self._keeper:
            self._keeper.wake()

    def stop(self) -> None:
        if self._keeper:
            self._keeper.stop()

    def _refresh(self, outlet: Outlet, work: Callable[[StoredCalendar], None], retry: bool) -> str | None:
        if self._stored(outlet) is None:
            return None
        with self._turn(outlet):
            if (stored := self._stored(outlet)) is None or (stored.halted and not retry):
                return stored.problem if stored else None
            try:
                work(stored)
            except UserError as error:
                with self._app.store.write() as db:
                    calendars.set_problem(db, stored.id, str(error), isinstance(error, NeedsAttention))
                return str(error)
            with self._app.store.write() as db:
                calendars.set_synced(db, stored.id, self._app.now().timestamp())
        return None

    def _write_stored(self, stored: StoredCalendar) -> None:
        self._write(Path(stored.settings["path"]), stored.settings["form"])

    def _write(self, path: Path, form: Form) -> None:
        from todo_desktop.calendars.ical import PRODUCT

        data = self._app.exports.make(form).render(feed=True)
        try:
            old = path.read_bytes() if path.is_file() else b""
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}.") from error
        if old and f"PRODID:{PRODUCT}".encode() not in old[:200]:
            raise UserError(f"{path} was written by another program, and is left alone. Choose a new file.")
        if data != old:
            replace_file(path, data)

    def _push(self, stored: StoredCalendar) -> None:
        from todo_desktop.core.calendars.pushing import Push
        from todo_desktop.remote import secrets

        entry = stored.settings["keyring_entry"]
        with closing(_client(_server(stored), entry and secrets.load(entry))) as client:
            Push(self._app, client, stored.id, stored.settings["url"], stored.settings["form"]).run()

    def _stored(self, outlet: Outlet) -> StoredCalendar | None:
        with self._app.store.read() as db:
            return calendars.one(db, outlet)

    @contextmanager
    def _turn(self, outlet: Outlet) -> Iterator[None]:
        """The tray, the command line and the add-on may all have a change to send."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self._app.home / f"calendar-{outlet}.lock", timeout=_LOCK_SECONDS, mode=0o600):
                yield
        except Timeout:
            raise Unreachable("The calendar is being updated by another part of the app. Try again soon.") from None


def _server(stored: StoredCalendar) -> DavServer:
    return DavServer(**stored.settings["server"])


def _client(server: DavServer, password: str | None) -> "Client":
    from todo_desktop.calendars.dav import Client
    from todo_desktop.remote import secrets

    if not (password := secrets.from_command(server.password_command) if server.password_command else password):
        raise NeedsAttention("There is no password for the calendar server. Sign in again.")
    return Client(server, password)


def _forget_password(stored: StoredCalendar | None) -> None:
    from todo_desktop.remote import secrets

    if stored and stored.settings["keyring_entry"]:
        secrets.delete(stored.settings["keyring_entry"])


def _cleaned(server: DavServer) -> DavServer:
    from todo_desktop.remote.certificates import read_fingerprint

    typed = server.url.strip()
    try:
        url = urlsplit(typed if "://" in typed else f"https://{typed}")
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or " " in url.netloc:
            raise ValueError
    except ValueError:
        raise UserError("Give the calendar server's address, such as https://cloud.example.org.") from None
    if "@" in url.netloc:
        raise UserError("Give the server's address with no user name or password in it.")
    if not server.username.strip():
        raise UserError("Give the user name.")
    return replace(
        server,
        url=url._replace(path=url.path or "/", fragment="").geturl(),
        username=server.username.strip(),
        ca_file=server.ca_file and str(Path(server.ca_file).expanduser().absolute()),
        pinned=read_fingerprint(server.pinned),
    )
