"""An account's password or access token, asked for once and shared by its connections."""

import math
import time

from todo_desktop.mail.imap.server import Server
from todo_desktop.remote import secrets
from todo_desktop.remote.errors import NeedsAttention


class Credentials:
    def __init__(self, address: str, server: Server, entry: str | None, secret: str | None = None) -> None:
        """`entry` names the secret in the keyring. Without one, `secret` is tried and kept only here."""
        self.username = server.username or address
        self.secret = secret
        self._server, self._entry = server, entry
        self._proof, self._expires = "", 0.0

    def proof(self) -> str:
        """The password, or an access token."""
        if time.time() > self._expires - 60:
            self._proof, self._expires = self._obtain()
        return self._proof

    def _obtain(self) -> tuple[str, float]:
        if self._server.password_command:
            return secrets.from_command(self._server.password_command), math.inf
        if self._entry:
            self.secret = secrets.load(self._entry)
        if not self.secret:
            raise NeedsAttention("There is no password for this account. Sign in again.")
        if self._server.oauth is None:
            return self.secret, math.inf
        from todo_desktop.mail.imap import oauth

        token, expires, grant = oauth.refresh(self._server.oauth, self.secret)
        if self._entry and grant != self.secret:
            secrets.save(self._entry, grant)
        self.secret = grant
        return token, expires
