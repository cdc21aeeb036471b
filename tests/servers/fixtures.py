import pytest

from tests.servers.dovecot import Dovecot
from tests.servers.tokens import TokenServer


@pytest.fixture(scope="session")
def token_server():
    server = TokenServer()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def dovecot(token_server):
    server = Dovecot(f"{token_server.url}/info?token=")
    yield server
    server.stop()


@pytest.fixture
def mailbox(dovecot):
    """A new user with an empty inbox and Sent folder."""
    return dovecot.new_mailbox()
