"""Where a mailbox is and how to sign in to it. Nothing here is secret."""

from dataclasses import dataclass
from typing import Literal

Security = Literal["tls", "starttls"]
USUAL_PORTS: dict[Security, int] = {"tls": 993, "starttls": 143}


@dataclass(frozen=True, slots=True, kw_only=True)
class OAuthClient:
    authorize_url: str
    token_url: str
    scope: str
    redirect_host: str = "127.0.0.1"
    client_id: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Server:
    host: str
    port: int = USUAL_PORTS["tls"]
    security: Security = "tls"
    username: str | None = None
    """When it is not the account's address."""
    ca_file: str | None = None
    """Authorities to trust in place of the system's."""
    pinned: str | None = None
    """The SHA-256 fingerprint of the only certificate to accept."""
    password_command: str | None = None
    oauth: OAuthClient | None = None
