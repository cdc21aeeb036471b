"""Secrets live in the system's keyring or come from a command; they are never written anywhere else.

Every call may block on an unlock prompt.
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile

import keyring
from keyring.backend import KeyringBackend
from keyring.backends.chainer import ChainerBackend
from keyring.errors import KeyringLocked

from todo_desktop.remote.errors import NeedsAttention, NoKeyring

_SERVICE = "todo-desktop"
_PIECE = 1000  # Windows holds about 1,280 characters an entry, and Microsoft's tokens are longer.
_COMMAND_SECONDS = 120


def load(name: str) -> str | None:
    with _keyring() as backend:
        return "".join(_pieces(backend, name)) or None


def save(name: str, secret: str) -> None:
    pieces = [secret[start : start + _PIECE] for start in range(0, len(secret), _PIECE)]
    with _keyring() as backend:
        before = len(_pieces(backend, name))
        for number, piece in enumerate(pieces):
            backend.set_password(_SERVICE, f"{name} {number}", piece)
        for number in reversed(range(len(pieces), before)):
            backend.delete_password(_SERVICE, f"{name} {number}")


def delete(name: str) -> None:
    save(name, "")


def from_command(command: str) -> str:
    """The first line that the user's own shell command prints."""
    try:
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, timeout=_COMMAND_SECONDS)
        password = done.stdout.decode("utf-8-sig").partition("\n")[0].removesuffix("\r")
    except subprocess.TimeoutExpired:
        raise NeedsAttention(f"The password command did not finish within {_COMMAND_SECONDS} seconds.") from None
    except UnicodeDecodeError:
        raise NeedsAttention("The password command printed something that is not UTF-8 text.") from None
    if done.returncode:
        raise NeedsAttention(f"The password command failed with exit status {done.returncode}.")
    if not password:
        raise NeedsAttention("The password command printed no password.")
    return password


def _pieces(backend: KeyringBackend, name: str) -> list[str]:
    return list(takewhile(bool, (backend.get_password(_SERVICE, f"{name} {number}") or "" for number in count())))


@contextmanager
def _keyring() -> Iterator[KeyringBackend]:
    try:
        chosen = keyring.get_keyring()
        # The library ranks back ends that keep secrets in the clear, or not at all, below 1.
        offered = chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]
        if backend := next((backend for backend in offered if backend.priority >= 1), None):
            yield backend
            return
    except KeyringLocked:
        raise NeedsAttention("The keyring is locked. Unlock it, then try again.") from None
    except Exception as error:  # Each back end lets its own platform's errors through.
        raise NeedsAttention(f"The keyring cannot be used ({type(error).__name__}).") from None
    raise NoKeyring(
        "This computer has no secure keyring for the password. "
        "Start one, such as GNOME Keyring, KWallet or KeePassXC, or give a password command."
    )
