"""What can go wrong with a server, sorted by what should happen next."""

from todo_desktop.errors import UserError


class Unreachable(UserError):
    """It may well work later: try again."""


class NeedsAttention(UserError):
    """Trying again is useless, or would lock the account, until the user acts."""


class SignInRefused(NeedsAttention):
    """The server rejected the password or the token."""


class NoKeyring(NeedsAttention):
    """There is nowhere safe to keep a secret."""
