import keyring
import pytest
from keyring.backend import KeyringBackend

from tests.servers.relay import Relay
from tests.sync.errands import ErrandModel
from todo_desktop.core.sync import follower, imap


class MemoryKeyring(KeyringBackend):
    """With the limit that Windows has."""

    priority = 1
    viable = False

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        assert len(password) <= 1280
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture(autouse=True)
def vault(monkeypatch):
    """No test sees the user's own keyring."""
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return backend


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(follower, "BETWEEN_PASSES_SECONDS", 0.01)
    monkeypatch.setattr(follower, "BACK_OFF_SECONDS", (0.01,))
    # Longer than any test waits, so that no test of IDLE can pass by polling.
    monkeypatch.setattr(imap, "POLL_SECONDS", 3600)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(imap, "FETCH_COUNT", 4)


@pytest.fixture
def model():
    return ErrandModel()


@pytest.fixture
def relay(dovecot):
    server = Relay(dovecot)
    yield server
    server.stop()


@pytest.fixture
def account(app, mailbox, relay):
    """The mailbox, added by way of the relay."""
    added = app.accounts.add(mailbox.account(port=relay.port))
    relay.commands.clear()
    return added
