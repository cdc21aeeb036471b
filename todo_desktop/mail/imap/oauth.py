"""OAuth 2 for a desktop app (RFC 8252): the browser, a redirect to loopback, PKCE, and refreshing.

A grant is the secret that results: JSON that holds the refresh token, and the client secret if there is one.
"""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from authlib.integrations.requests_client import OAuth2Session, OAuthError

from todo_desktop.mail.imap.server import OAuthClient
from todo_desktop.remote.certificates import printable
from todo_desktop.remote.errors import NeedsAttention, SignInRefused, Unreachable

_BROWSER_SECONDS = 600
_PASSING_ERRORS = ("temporarily_unavailable", "server_error")


def authorise(
    client: OAuthClient, client_secret: str, address: str, browse: Callable[[str], object], cancelled: threading.Event
) -> str:
    """Lets the user sign in at the URL given to `browse`, and returns the grant."""
    state, verifier = secrets.token_urlsafe(), secrets.token_urlsafe(64)
    answer: dict[str, str] = {}

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            query = dict(parse_qsl(urlsplit(self.path).query))
            if query.get("state") != state:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"You can close this tab and go back to the app.")
            answer.update(query)

        def log_message(self, format: str, *args: object) -> None:
            """The request line holds the code."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Redirect) as listener, _session(client, client_secret) as session:
        listener.timeout = 0.2
        session.redirect_uri = f"http://{client.redirect_host}:{listener.server_port}"
        browse(session.create_authorization_url(client.authorize_url, state, verifier, login_hint=address)[0])
        deadline = time.monotonic() + _BROWSER_SECONDS
        while not answer:
            if cancelled.is_set() or time.monotonic() > deadline:
                raise NeedsAttention("The sign-in was not finished in the browser.")
            listener.handle_request()
        if "code" not in answer:
            raise OAuthError(answer.get("error"), answer.get("error_description"))
        token = session.fetch_token(client.token_url, code=answer["code"], code_verifier=verifier)
    if "refresh_token" not in token:
        raise SignInRefused("The provider gave no refresh token. Allow offline access for this client ID.")
    return json.dumps({"refresh_token": token["refresh_token"], "client_secret": client_secret})


def refresh(client: OAuthClient, grant: str) -> tuple[str, float, str]:
    """An access token, when it expires, and the grant to use next time."""
    try:
        held = json.loads(grant)
    except ValueError:
        raise SignInRefused("The sign-in kept in the keyring is damaged. Sign in again.") from None
    with _session(client, held["client_secret"]) as session:
        token = session.refresh_token(client.token_url, held["refresh_token"])
        held["refresh_token"] = token.get("refresh_token", held["refresh_token"])
        return token["access_token"], token.get("expires_at") or 0, json.dumps(held)


@contextmanager
def _session(client: OAuthClient, client_secret: str) -> Iterator[OAuth2Session]:
    with OAuth2Session(
        client.client_id,
        client_secret or None,
        token_endpoint_auth_method="client_secret_post" if client_secret else "none",
        scope=client.scope,
        code_challenge_method="S256",
        default_timeout=30,
    ) as session:
        try:
            yield session
        except OAuthError as error:
            cause = printable(error.description or error.error or "no reason given")
            if error.error in _PASSING_ERRORS:
                raise Unreachable(f"The provider cannot sign you in just now: {cause}") from None
            raise SignInRefused(f"The provider refused the sign-in ({cause}). Sign in again.") from None
        except (OSError, ValueError, KeyError):
            raise Unreachable(f"No usable answer from {urlsplit(client.token_url).hostname}.") from None
