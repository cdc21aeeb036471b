"""Radicale on loopback, over TLS, behind a hook with which a test can watch it and make it misbehave."""

import logging
import ssl
import threading
from itertools import count
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import radicale
import requests
import trustme
import vobject
from radicale import config

from todo_desktop.core.calendars import DavServer

HOST = "127.0.0.1"
PASSWORD = "pässword 🔑"
USERS = 200
COLLECTION = """<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><set><prop>
<displayname>{}</displayname><C:supported-calendar-component-set>{}</C:supported-calendar-component-set>
</prop></set></C:mkcalendar>"""


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def get_request(self):
        plain, address = super().get_request()
        return self.context.wrap_socket(plain, server_side=True, do_handshake_on_connect=False), address

    def handle_error(self, *_):
        """Clients hang up on a certificate that they do not trust."""


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


class Radicale:
    def __init__(self, folder):
        self.authority = trustme.CA()
        self.ca_file = str(folder / "ca.pem")
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.certificate = self.authority.issue_cert(HOST)
        (folder / "users").write_text("".join(f"u{n}@example.com:{PASSWORD}\n" for n in range(USERS)), "utf-8")
        settings = config.load()
        auth = {"type": "htpasswd", "htpasswd_filename": str(folder / "users"), "htpasswd_encryption": "plain"}
        storage = {"filesystem_folder": str(folder / "data")}
        settings.update({"auth": auth | {"delay": "0"}, "storage": storage}, "test")
        logging.getLogger("radicale").disabled = True
        self._application = radicale.Application(settings)
        self._users = count()
        self._server, self.port = None, 0
        self.reset()

    def reset(self):
        self.requests = []
        """The app's, as WSGI environments."""
        self.hook = lambda request, answer: answer()
        """Gets each of the app's requests and a function for the real status, headers and body, and returns those."""
        self.start()

    def start(self, certificate=None):
        if self._server is None:
            self._server = _Server((HOST, self.port), _Quiet)
            self._server.set_app(self._serve)
            self.port = self._server.server_port
            self.url = f"https://{HOST}:{self.port}"
            threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self._server.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (certificate or self.certificate).configure_cert(self._server.context)

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def new_user(self):
        return User(self, f"u{next(self._users)}@example.com")

    def writes(self):
        return [request for request in self.requests if request["REQUEST_METHOD"] in ("PUT", "DELETE")]

    def _serve(self, request, start_response):
        def answer():
            head = []
            body = b"".join(self._application(request, lambda *args: head.extend(args)))
            return head[0], head[1], body

        ours = request.get("HTTP_USER_AGENT") == "todo-desktop"
        if ours:
            self.requests.append(request)
        status, headers, body = self.hook(request, answer) if ours else answer()
        start_response(status, [header for header in headers if header[0].lower() != "content-length"])
        return [body]


class User:
    """Someone at another calendar program, which has a parser of its own."""

    def __init__(self, server, name):
        self.name, self._server = name, server
        self.server = DavServer(url=server.url, username=name, ca_file=server.ca_file)

    def send(self, method, path, body=""):
        url = f"{self._server.url}/{self.name}/{path}"
        with requests.Session() as session:
            session.trust_env = False
            auth = self.name, PASSWORD.encode()
            answer = session.request(method, url, data=body.encode(), auth=auth, verify=self._server.ca_file)
        answer.raise_for_status()
        return answer.content.decode()

    def make_calendar(self, name, *components):
        self.send(
            "MKCALENDAR", f"{name}/", COLLECTION.format(name, "".join(f'<C:comp name="{c}"/>' for c in components))
        )

    def entries(self, calendar="Home"):
        """By title."""
        found = vobject.readOne(self.send("GET", f"{calendar}/")).components()
        return {entry.summary.value: entry for entry in found if entry.name != "VTIMEZONE"}

    def change(self, todo, **values):
        path = f"Home/{todo.uid}.ics"
        whole = vobject.readOne(self.send("GET", path))
        entry = next(part for part in whole.components() if part.name != "VTIMEZONE")
        for name, value in values.items():
            entry.contents.pop(name.replace("_", "-"), None)
            if value is not None:
                entry.add(name.replace("_", "-")).value = value
        self.send("PUT", path, whole.serialize())
