"""A CalDAV server. Every write is conditional, and entries are asked for by name, so no other is ever read."""

import logging
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import niquests
from caldav.collection import Principal
from caldav.davclient import DAVClient
from caldav.elements import cdav, dav
from caldav.elements.base import BaseElement
from caldav.lib.error import AuthorizationError, DAVError, RateLimitError
from caldav.response import DAVResponse

from todo_desktop.calendars.types import DavCalendar, DavServer, Form
from todo_desktop.errors import UserError
from todo_desktop.remote.certificates import UntrustedCertificate, inspecting_context, printable, verifying_context
from todo_desktop.remote.errors import NeedsAttention, SignInRefused, Unreachable

TIMEOUT_SECONDS = 15

_AT_ONCE = 100
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_COMPONENTS: dict[Form, str] = {"task": "VTODO", "event": "VEVENT"}
_WRITING = {f"{{DAV:}}{privilege}" for privilege in ("all", "write", "write-content", "bind")}
_FAULTS = (DAVError, SyntaxError, ValueError, LookupError, TypeError, AttributeError, AssertionError)
"""All that caldav raises on an answer that it does not expect."""

# They quote whole entries, warnings included.
for _logger in ("caldav", "caldav.response"):
    logging.getLogger(_logger).addFilter(lambda _record: False)


class Stored(NamedTuple):
    etag: str
    """Empty if the server gives none."""
    data: str


class Overtaken(Exception):
    """The entry is no longer as it was read, so nothing was written."""


class Refused(UserError):
    """The server will not take one entry. It may take the others."""


class _Session(niquests.Session):
    """Talks to the user's server and to nobody else: no proxy, no revocation service, no stranger that it names."""

    def __init__(self, host: str) -> None:
        super().__init__(disable_http3=True, revocation_configuration=None)
        self.trust_env = False
        self._host = host

    def send(self, request: niquests.PreparedRequest, **options: Any) -> niquests.Response:
        target = urlsplit(request.url or "")
        if not _is_same_site(self._host, target.hostname or ""):
            raise NeedsAttention(f"{self._host} points to another server, {printable(target.netloc)}. Try that one.")
        if target.scheme != "https" and target.hostname not in _THIS_COMPUTER:
            raise NeedsAttention(f"The way to {self._host} is not encrypted, so no password was sent. Use https://.")
        return super().send(request, **options)


class Client:
    """Every failure is a `UserError` that never quotes the server, or else `Overtaken`."""

    def __init__(self, server: DavServer, password: str) -> None:
        self._server = server
        self._host = urlsplit(server.url).hostname or ""
        if server.ca_file:
            verifying_context(server.ca_file)  # Says what is wrong with the file.
        pin = server.pinned and f"sha256_{server.pinned.replace(':', '').lower()}"
        self._dav = DAVClient(
            server.url,
            username=server.username,
            password=password,
            timeout=TIMEOUT_SECONDS,
            ssl_verify_cert=pin or server.ca_file or True,
            headers={"User-Agent": "todo-desktop"},
            enable_rfc6764=False,
            rate_limit_handle=False,
        )
        self._dav.session.close()
        self._dav.session = _Session(self._host)

    def close(self) -> None:
        self._dav.close()

    def calendars(self) -> list[DavCalendar]:
        """Those that can be written to. The URL may be the server's, the user's or a calendar's."""
        with self._explained():
            try:
                found = self._dav.get_calendars()
            except _FAULTS as error:  # It may be a web site, with the server somewhere below it.
                if getattr(error, "status", None) == HTTPStatus.UNAUTHORIZED:
                    raise
                found = []
            if not found:
                start = urljoin(self._server.url, "/.well-known/caldav")
                answer = self._dav.propfind(start, ["current-user-principal"])
                href = answer.parse_propfind()[0].properties[dav.CurrentUserPrincipal.tag]
                principal = Principal(self._dav, urljoin(start, href))
                found = self._dav.get_calendars(principal)
            described = [self._describe(str(calendar.url)) for calendar in found]
        return sorted((calendar for calendar in described if calendar.forms), key=lambda c: c.name.casefold())

    def check(self, calendar: str) -> None:
        """Signs in, and makes sure that a calendar which is gone does not pass for an empty one."""
        with self._explained():
            answer = self._ask("PROPFIND", calendar, dav.Propfind() + (dav.Prop() + dav.ResourceType()), "0")
        if answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise NeedsAttention(f"The calendar is no longer on {self._host}. Connect to another.")

    def fetch(self, calendar: str, uids: Collection[str], *, data: bool = True) -> dict[str, Stored]:
        """Those of `uids` that are there."""
        found, waiting = {}, list(uids)
        wanted = [dav.GetEtag(), cdav.CalendarData()] if data else [dav.GetEtag()]
        for start in range(0, len(waiting), _AT_ONCE):
            hrefs = [dav.Href(value=urlsplit(_url(calendar, uid)).path) for uid in waiting[start : start + _AT_ONCE]]
            with self._explained():
                answer = self._ask("REPORT", calendar, cdav.CalendarMultiGet() + (dav.Prop() + wanted) + hrefs, "1")
                if answer.status != HTTPStatus.MULTI_STATUS:
                    raise ValueError
                for result in answer.parse_propfind():
                    etag, text = (result.properties.get(prop.tag) or "" for prop in (dav.GetEtag, cdav.CalendarData))
                    if result.status != HTTPStatus.NOT_FOUND and (text or not data):
                        found[PurePosixPath(result.href).stem] = Stored(etag, text)
        return found

    def create(self, calendar: str, uid: str, data: bytes) -> None:
        self._write("PUT", _url(calendar, uid), data, {"If-None-Match": "*"})

    def replace(self, calendar: str, uid: str, old: Stored, data: bytes | None) -> None:
        """No `data` deletes it."""
        method, url = "PUT" if data else "DELETE", _url(calendar, uid)
        if old.etag:
            try:
                # A weak tag never matches. Most are strong ones that a compressing proxy has marked.
                return self._write(method, url, data, {"If-Match": old.etag.removeprefix("W/")})
            except Overtaken:
                if not old.etag.startswith("W/"):
                    raise
        if self.fetch(calendar, [uid]).get(uid) != old:
            raise Overtaken
        return self._write(method, url, data, {"If-Match": "*"})

    def _describe(self, url: str) -> DavCalendar:
        props = (dav.DisplayName(), cdav.SupportedCalendarComponentSet(), dav.CurrentUserPrivilegeSet())
        found = self._ask("PROPFIND", url, dav.Propfind() + (dav.Prop() + props), "0").parse_propfind()[0].properties
        name, components, privileges = (found.get(prop.tag) for prop in props)
        forms = [form for form, component in _COMPONENTS.items() if not components or component in components]
        if privileges and _WRITING.isdisjoint(privileges):
            forms = []
        if _is_same_site("caldav.icloud.com", self._host):  # Its task lists are still listed, but no device shows them.
            forms = [form for form in forms if form == "event"]
        return DavCalendar(url, printable(name or PurePosixPath(urlsplit(url).path).name), tuple(forms))

    def _ask(self, method: str, url: str, query: BaseElement, depth: str) -> DAVResponse:
        return self._request(method, url, str(query), {"Depth": depth})

    def _write(self, method: str, url: str, data: bytes | None, condition: dict[str, str]) -> None:
        with self._explained():
            try:
                headers = condition | {"Content-Type": "text/calendar; charset=utf-8"}
                status = self._request(method, url, (data or b"").decode(), headers).status
            except AuthorizationError as error:
                if error.status != HTTPStatus.FORBIDDEN:
                    raise
                status = HTTPStatus.FORBIDDEN
        if status == HTTPStatus.PRECONDITION_FAILED or (status == HTTPStatus.NOT_FOUND and "If-Match" in condition):
            raise Overtaken
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            cause = "The calendar may be read-only, or hold an imported copy."
            raise Refused(f"The server refused it (HTTP {status}). {cause if status in (403, 409) else ''}".strip())

    def _request(self, method: str, url: str, body: str, headers: dict[str, str]) -> DAVResponse:
        answer = self._dav.request(url, method, body, headers)
        if answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise Unreachable(f"{self._host} has trouble just now (HTTP {answer.status}).")
        return answer

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthorizationError:
            raise SignInRefused(f"{self._host} refused the user name or password.") from None
        except RateLimitError:
            raise Unreachable(f"{self._host} is busy.") from None
        except niquests.exceptions.SSLError:
            raise self._distrust() from None
        except OSError:
            raise Unreachable(f"Cannot reach {self._host}. Check the address and your network.") from None
        except _FAULTS:
            raise Unreachable(f"{self._host} gave an answer that is not CalDAV. Check the address.") from None

    def _distrust(self) -> Unreachable:
        why = "is not the one that you pinned" if self._server.pinned else "cannot be verified"
        address = (self._host, urlsplit(self._server.url).port or 443)
        with (
            suppress(OSError),
            socket.create_connection(address, TIMEOUT_SECONDS) as plain,
            inspecting_context().wrap_socket(plain, server_hostname=self._host) as secured,
        ):
            return UntrustedCertificate(f"The certificate of {self._host} {why}.", secured.getpeercert(True) or b"")
        return Unreachable(f"No secure connection to {self._host} can be made. Check the address.")


def _url(calendar: str, uid: str) -> str:
    return f"{calendar.rstrip('/')}/{uid}.ics"


def _is_same_site(host: str, other: str) -> bool:
    """iCloud, for one, keeps each user's calendars on a sibling of the host that they sign in to."""
    parent = host.partition(".")[2]
    has_siblings = "." in parent and not host[-1].isdigit()
    return other == host or other.endswith(f".{parent if has_siblings else host}")
