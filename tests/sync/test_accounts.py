"""Signing in, certificates, secrets, aliases and removal."""

import hashlib
import json
import socket
import ssl
import threading
from contextlib import closing
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import keyring
import pytest
import secretstorage
import trustme
from keyring.backends import SecretService, fail, null

from tests.servers.dovecot import HOST, free_port
from tests.servers.relay import Cut
from tests.servers.secret_service import secret_service
from tests.servers.tokens import CLIENT_ID
from tests.sync.errands import ago, crates, errand, fill, synced
from todo_desktop.core import View
from todo_desktop.core.accounts import PROVIDERS, Account, OAuthClient, Server, UntrustedCertificate, provider_for
from todo_desktop.errors import UserError
from todo_desktop.mail.imap import signin
from todo_desktop.remote import secrets


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("address", "provider"),
    [
        (" Sam@GMail.com", "gmail"),
        ("sam@hotmail.co.uk", "microsoft"),
        ("sam@outlook.de", "microsoft"),
        ("sam@me.com", "icloud"),
        ("sam@fastmail.fm", "fastmail"),
        ("sam@yahoo.fr", "yahoo"),
        ("sam@pm.me", "proton"),
        ("sam@yahoo.co.jp", None),
        ("sam@outlook.example.org", None),
        ("gmail.com@example.org", None),
    ],
)
def test_the_provider_follows_from_the_address(address, provider):
    assert provider_for(address) is PROVIDERS.get(provider)


def test_a_password_lives_in_a_real_secret_service_and_goes_with_the_account(app, mailbox, home, tmp_path, monkeypatch):
    def held():
        with closing(secretstorage.dbus_init()) as connection:
            return [item.get_secret() for item in secretstorage.get_default_collection(connection).get_all_items()]

    fill(mailbox, [1])
    with secret_service(tmp_path / "keyring", monkeypatch):
        keyring.set_keyring(SecretService.Keyring())
        account = app.accounts.add(mailbox.account(password_command=None), mailbox.password)
        app.accounts.update(account, mailbox.password)
        synced(app)
        assert held() == [mailbox.password.encode()]
        assert mailbox.password.encode() not in on_disk(home)
        app.accounts.remove(mailbox.address)
        assert held() == []

        app.accounts.add(mailbox.account(password_command=None), mailbox.password)
        with closing(secretstorage.dbus_init()) as connection:
            secretstorage.get_default_collection(connection).lock()
        [status] = app.sync.run()
        assert (status.state, status.problem) == ("attention", "The keyring is locked. Unlock it, then try again.")
        with pytest.raises(UserError, match="locked"):
            app.accounts.remove(mailbox.address)
        assert len(app.accounts.all()) == 1


@pytest.mark.parametrize("backend", [fail.Keyring(), null.Keyring(), "plain text"])
def test_without_a_secure_keyring_no_password_is_kept(app, mailbox, vault, backend):
    vault.priority = 0.5  # As keyrings.alt ranks its plain-text file.
    keyring.set_keyring(vault if backend == "plain text" else backend)
    with pytest.raises(UserError, match="no secure keyring"):
        app.accounts.add(mailbox.account(password_command=None), mailbox.password)
    assert (app.accounts.all(), vault.entries) == ([], {})


def test_an_account_can_be_removed_where_its_keyring_is_gone(app, mailbox):
    app.accounts.add(mailbox.account(password_command=None), mailbox.password)
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(UserError, match="is removed, but"):
        app.accounts.remove(mailbox.address)
    assert app.accounts.all() == []


def test_a_wrong_password_keeps_and_changes_nothing(app, mailbox, vault):
    account = mailbox.account(password_command=None)
    with pytest.raises(UserError, match="refused the user name or password"):
        app.accounts.add(account, "wrong")
    assert (app.accounts.all(), vault.entries) == ([], {})
    account = app.accounts.add(account, mailbox.password)
    with pytest.raises(UserError, match="refused the user name or password"):
        app.accounts.update(account, "wrong")
    with pytest.raises(UserError, match="Give the password for localhost"):
        app.accounts.update(replace(account, source=replace(account.source, host="localhost")))
    with pytest.raises(UserError, match="set up already"):
        app.accounts.add(replace(account, address=f"Alex <{account.address.upper()}>"), mailbox.password)
    assert (app.accounts.all(), list(vault.entries.values())) == ([account], [mailbox.password])


def test_passwords_may_hold_any_letters(app, dovecot):
    app.accounts.add(dovecot.new_mailbox(' pä"ß\\wörd 密码').account())
    synced(app)


def test_a_server_without_sasl_gets_login(app, dovecot, relay):
    relay.on_answer = lambda line: line.replace(b" AUTH=PLAIN", b"")
    app.accounts.add(dovecot.new_mailbox('say "hi" \\').account(port=relay.port))
    assert relay.count(b" LOGIN ") == 1
    with pytest.raises(UserError, match="only ASCII"):
        app.accounts.add(dovecot.new_mailbox("pässword").account(port=relay.port))


@pytest.mark.parametrize("answer", [b"TAG NO [UNAVAILABLE] Try later\r\n", Cut])
def test_trouble_while_signing_in_is_not_taken_for_a_wrong_password(app, account, relay, answer):
    def fail_login(line):
        if b"AUTHENTICATE" in line and answer is Cut:
            raise Cut
        return answer if b"AUTHENTICATE" in line else None

    relay.on_command = fail_login
    assert app.sync.run()[0].state == "offline"


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        (r"printf '\357\273\277secret \r\nuser: alex\n'", "secret "),
        ("echo secret; exit 3", "The password command failed with exit status 3."),
        ("true", "The password command printed no password."),
        (r"printf '\377'", "The password command printed something that is not UTF-8 text."),
    ],
)
def test_password_command(command, outcome):
    try:
        result = secrets.from_command(command)
    except UserError as error:
        result = str(error)
    assert result == outcome


def sha256(certificate):
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())).hexdigest()


@pytest.mark.parametrize("fault", ["unknown authority", "another name", "expired"])
def test_no_password_crosses_an_unverified_connection(app, mailbox, dovecot, relay, fault):
    certificate = {
        "unknown authority": lambda: trustme.CA().issue_cert(HOST),
        "another name": lambda: dovecot.authority.issue_cert("mail.example.org"),
        "expired": lambda: dovecot.authority.issue_cert(HOST, not_after=ago(1)),
    }[fault]()
    relay.present(certificate)
    with pytest.raises(UntrustedCertificate) as refusal:
        app.accounts.add(mailbox.account(port=relay.port))
    assert refusal.value.certificate.fingerprint.replace(":", "").lower() == sha256(certificate)
    assert all(line.endswith(b" CAPABILITY\r\n") for line in relay.commands)


def test_a_pinned_certificate_is_the_only_one_accepted(app, mailbox, dovecot, relay):
    relay.present(own := trustme.CA().issue_cert("bridge"))
    app.accounts.add(mailbox.account(port=relay.port, pinned=sha256(own)))
    synced(app)
    relay.present(dovecot.certificate)
    relay.commands.clear()
    [status] = app.sync.run()
    assert status.state == "offline"
    assert "not the one that you pinned" in status.problem
    assert all(line.endswith(b" CAPABILITY\r\n") for line in relay.commands)


def test_starttls_with_a_pinned_certificate_as_proton_bridge_needs(app, mailbox, dovecot):
    account = mailbox.account(port=dovecot.starttls_port, security="starttls", ca_file=None)
    with pytest.raises(UntrustedCertificate) as refusal:
        app.accounts.add(account)
    app.accounts.add(replace(account, source=replace(account.source, pinned=refusal.value.certificate.fingerprint)))
    synced(app)


def test_a_big_providers_certificate_is_never_offered_for_pinning(app, mailbox, monkeypatch):
    account = mailbox.account(ca_file=None)
    monkeypatch.setattr(signin, "provider_at", lambda server: PROVIDERS["gmail"])
    with pytest.raises(UserError, match="in the way") as refusal:
        app.accounts.add(account)
    assert not isinstance(refusal.value, UntrustedCertificate)


@pytest.mark.parametrize("greeting", [b"* OK hello\r\n", b"* PREAUTH hello\r\n"])
def test_a_server_that_offers_no_starttls_gets_no_password(app, mailbox, greeting):
    heard = []

    def serve():
        with listener.accept()[0] as peer, peer.makefile("rb") as lines:
            peer.sendall(greeting)
            for line in lines:
                heard.append(line.split()[1])
                peer.sendall(b"* CAPABILITY IMAP4rev1 AUTH=PLAIN\r\n%s OK done\r\n" % line.split()[0])

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(UserError, match="offers no encryption"):
            app.accounts.add(mailbox.account(port=listener.getsockname()[1], security="starttls"))
    assert set(heard) == {b"CAPABILITY"}


def test_wrong_settings_are_named(app, mailbox, dovecot, tmp_path):
    (tmp_path / "empty.pem").write_text("hello")
    for settings, cause in [
        ({"port": dovecot.starttls_port}, "STARTTLS"),
        ({"port": free_port()}, "refuses connections"),
        ({"port": 70000}, "not a port"),
        ({"host": "127.0.0.1:993"}, "name alone"),
        ({"ca_file": str(tmp_path / "none.pem")}, "No such file"),
        ({"ca_file": str(tmp_path / "empty.pem")}, "no PEM certificate"),
        ({"pinned": "abc"}, "64 hexadecimal"),
        ({"password_command": None}, "Give the password"),
    ]:
        with pytest.raises(UserError, match=cause):
            app.accounts.add(mailbox.account(**settings))
    with pytest.raises(UserError, match="not a mail address"):
        app.accounts.add(Account(address="alex", source=Server(host=HOST)))


@pytest.fixture
def client(token_server):
    token_server.down = False
    url = token_server.url
    return OAuthClient(authorize_url=f"{url}/authorize", token_url=f"{url}/token", scope="mail", client_id=CLIENT_ID)


def browse(url):
    threading.Thread(target=lambda: urlopen(url).close(), daemon=True).start()


def test_oauth_signs_in_refreshes_and_asks_again_once_revoked(app, mailbox, client, token_server, vault, home):
    fill(mailbox, [1])
    grant = app.accounts.authorise(mailbox.address, client, "client secret", browse)
    account = app.accounts.add(mailbox.account(password_command=None, oauth=client), grant)
    for _ in range(2):  # Each refresh token works once, so the new one must have been kept.
        token_server.access_tokens.clear()
        synced(app)
    assert crates(app) == [1]
    kept = json.loads(secrets.load(account.keyring_entry))
    assert token_server.refresh_tokens[kept["refresh_token"]] == mailbox.address
    assert not any(secret[:40].encode() in on_disk(home) for secret in kept.values())

    token_server.down = True
    assert app.sync.run()[0].state == "offline"
    token_server.down = False
    token_server.refresh_tokens.clear()
    [status] = app.sync.run()
    assert (status.state, status.problem) == (
        "attention",
        "The provider refused the sign-in (invalid_grant). Sign in again.",
    )
    app.accounts.remove(mailbox.address)
    assert vault.entries == {}


def test_a_token_for_someone_else_is_refused(app, mailbox, client):
    grant = app.accounts.authorise("sam@example.org", client, "", browse)
    with pytest.raises(UserError, match="refused the sign-in"):
        app.accounts.add(mailbox.account(password_command=None, oauth=client), grant)


def test_the_browser_may_decline_and_only_its_answer_counts(app, client):
    def decline(url):
        def answer():
            with pytest.raises(OSError, match="404"):
                urlopen(f"{asked['redirect_uri']}/?code=stale&state=other")
            urlopen(f"{asked['redirect_uri']}/?error=access_denied&state={asked['state']}").close()

        asked = dict(parse_qsl(urlsplit(url).query))
        threading.Thread(target=answer, daemon=True).start()

    with pytest.raises(UserError, match="access_denied"):
        app.accounts.authorise("sam@example.org", client, "", decline)
    cancelled = threading.Event()
    with pytest.raises(UserError, match="not finished"):
        app.accounts.authorise("sam@example.org", client, "", lambda url: cancelled.set(), cancelled)


def test_aliases_are_proposed_from_sent_and_count_once_confirmed(app, mailbox, account):
    senders = ["Alex <Work@example.net>", mailbox.address, "old@example.net", "work@example.net"]
    mailbox.deliver_all([errand(9, "dana@example.com", sender=sender, text="Hello") for sender in senders], "Sent")
    mailbox.deliver(errand(1, "work@example.net"))
    mailbox.deliver(errand(2, "dana@example.com", sender="work@example.net"), "Sent")
    synced(app)
    assert app.accounts.survey(account).proposed == ("work@example.net", "old@example.net")
    assert 2 not in crates(app)  # Or the user's own request would pass for one made of them.
    account = app.accounts.update(replace(account, aliases=("Work@example.net",)))
    synced(app)
    kinds = {todo.title: todo.kind for todo in app.todos.view(View.ALL)}
    assert kinds == {"Weigh crate 1": "request", "Weigh crate 2": "waiting"}
    assert app.accounts.survey(account).proposed == ("old@example.net",)


def test_removing_one_account_leaves_no_trace_of_it_and_spares_the_other(app, dovecot, home):
    first, second = dovecot.new_mailbox(), dovecot.new_mailbox()
    first.deliver(errand(1, first.address, text="Please weigh crate 1. It holds marmalade."))
    fill(second, [2])
    for mailbox in (first, second):
        app.accounts.add(mailbox.account())
    app.sync.run()
    [todo] = app.todos.view(View.ALL, search="marmalade")
    app.triage.edit(todo.id, title="Quince first")
    traces = (b"marmalade", b"Quince", first.address.encode())
    assert all(trace in on_disk(home) for trace in traces)
    app.accounts.remove(first.address)
    assert crates(app) == [2]
    assert [trace for trace in traces if trace in on_disk(home)] == []


def test_one_failing_account_stops_no_other(app, account, relay, dovecot):
    fill(other := dovecot.new_mailbox(), [1])
    app.accounts.add(other.account())
    relay.stop()
    assert [status.state for status in app.sync.run()] == ["offline", "current"]
    assert crates(app) == [1]
    assert "refuses connections" in app.sync.statuses()[0].problem
