"""From a host name to a signed-in client. Nothing secret is sent until the server's certificate is verified."""

import logging
import re
import socket
import ssl
from contextlib import suppress

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from todo_desktop.mail.imap.credentials import Credentials
from todo_desktop.mail.imap.providers import provider_at
from todo_desktop.mail.imap.server import Server
from todo_desktop.remote.certificates import (
    UntrustedCertificate,
    fingerprint,
    inspecting_context,
    printable,
    verifying_context,
)
from todo_desktop.remote.errors import NeedsAttention, SignInRefused, Unreachable

TIMEOUT_SECONDS = 30.0

_PASSING = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA)]|too many simultaneous|try again later", re.I)
_WRAPPING = re.compile(r"^b'|'$|\[[A-Z-]+] ")
_PLAIN_NAME = re.compile(r"[\w.@+-]+", re.ASCII)

# Its debug log is the whole conversation, mail included.
for _logger in ("imapclient.imapclient", "imapclient.imaplib"):
    logging.getLogger(_logger).addFilter(lambda _record: False)


def sign_in(server: Server, credentials: Credentials) -> IMAPClient:
    try:
        client = _connect_verified(server)
        try:
            _log_in(client, server, credentials)
            if client.has_capability("ID"):  # 163 and 126 show no folder without it.
                with suppress(IMAPClientError):
                    client.id_({"name": "todo-desktop"})
        except BaseException:
            hang_up(client)
            raise
    except (OSError, UnicodeError, IMAPClientError) as error:
        raise unreachable(server, error) from None
    client.normalise_times = False
    return client


def hang_up(client: IMAPClient) -> None:
    with suppress(OSError):
        client.shutdown()


def unreachable(server: Server, error: Exception) -> Unreachable:
    """Never quotes the library's error, which can hold a piece of a message."""
    place = f"{server.host}:{server.port}"
    match error:
        case socket.gaierror() | UnicodeError():
            return Unreachable(f"Cannot find {server.host}. Check the name and your network.")
        case TimeoutError():
            return Unreachable(f"{place} does not answer.")
        case ConnectionRefusedError():
            return Unreachable(f"{place} refuses connections. Check the port.")
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return Unreachable(f"{place} does not speak TLS. The port may be one for STARTTLS.")
        case OSError() | IMAPClientAbortError():
            return Unreachable(f"The connection to {place} failed or was cut.")
    return Unreachable(f"{place} refused a request, or gave an answer that is not IMAP.")


def _connect_verified(server: Server) -> IMAPClient:
    if server.pinned:
        client = _connect(server, inspecting_context())
        if fingerprint(_certificate(client)) == server.pinned:
            return client
        problem = f"The certificate of {server.host} is not the one that you pinned."
    else:
        try:
            return _connect(server, verifying_context(server.ca_file))
        except ssl.SSLCertVerificationError as error:
            problem = f"The certificate of {server.host} cannot be verified: {printable(error.verify_message)}."
        provider = provider_at(server)
        if provider and provider.server.host != "127.0.0.1":  # Its real certificate would have passed.
            raise Unreachable(f"{problem} Something on this network is in the way. No password was sent.")
        client = _connect(server, inspecting_context())
    offered = _certificate(client)
    hang_up(client)
    raise UntrustedCertificate(problem, offered)


def _connect(server: Server, context: ssl.SSLContext) -> IMAPClient:
    implicit = server.security == "tls"
    client = IMAPClient(server.host, server.port, ssl=implicit, ssl_context=context, timeout=TIMEOUT_SECONDS)
    # imapclient sends a search in two writes, and Nagle's algorithm would hold back the second.
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if not implicit:
        try:
            client.starttls(context)
        except (OSError, IMAPClientError) as error:
            hang_up(client)
            if isinstance(error, CapabilityError):
                raise Unreachable(f"{server.host} offers no encryption, so no password was sent.") from None
            raise
    return client


def _certificate(client: IMAPClient) -> bytes:
    return bytes(client.socket().getpeercert(binary_form=True))


def _log_in(client: IMAPClient, server: Server, credentials: Credentials) -> None:
    name, proof = credentials.username, credentials.proof()
    try:
        if server.oauth:
            # A refusal comes as a second challenge, which must be answered with nothing.
            answers = iter([f"user={name}\1auth=Bearer {proof}\1\1"])
            client.sasl_login("XOAUTH2", lambda _challenge: next(answers, ""))
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(name, proof)
        elif proof.isascii() and proof.isprintable() and name.isascii() and name.isprintable():
            quoted = name.replace("\\", "\\\\").replace('"', '\\"')  # imaplib quotes only the password.
            client.login(name if _PLAIN_NAME.fullmatch(name) else f'"{quoted}"', proof)
        else:
            raise NeedsAttention(f"{server.host} accepts only ASCII letters in a user name or password.")
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            raise error.__context__ from None
        said = printable(_WRAPPING.sub("", str(error).replace(proof, "…")))
        if _PASSING.search(str(error)):
            raise Unreachable(f"{server.host} cannot sign you in just now: {said}") from None
        what = "sign-in" if server.oauth else "user name or password"
        raise SignInRefused(f"{server.host} refused the {what}: {said}") from None
