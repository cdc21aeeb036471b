"""`account` and `sync`, as typed."""

import io
import json
import re

import pytest

from tests.servers.dovecot import HOST
from tests.sync.errands import ErrandModel, ago, errand, fill
from todo_desktop.cli import account, main
from todo_desktop.core.accounts import PROVIDERS


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(arguments)
        return (status, *capsys.readouterr())

    monkeypatch.setattr("todo_desktop.core.app.ModelProcess", lambda settings: ErrandModel())
    return run


def test_add_sync_change_and_remove(run, mailbox):
    address = mailbox.address
    fill(mailbox, [1])
    mailbox.deliver(errand(2, address, days=50), received=ago(50))
    mailbox.deliver(errand(3, "dana@example.com", sender="work@example.net"), "Sent")
    status, out, _ = run("account", "add", address, *mailbox.cli_options)
    assert (status, "You have also sent mail as: work@example.net" in out) == (0, True)
    assert run("sync") == (0, f"{address}: 2 new messages\n1 new to-do\n", "")
    assert run("sync", "--days", "all") == (0, f"{address}: 1 new message\n1 new to-do\n", "")
    assert run("account", "set", address, "--alias", "work@example.net", "--days", "90")[0] == 0
    assert run("sync")[0] == 0
    assert len(run("list", "--json")[1].splitlines()) == 3
    listed = json.loads(run("account", "list", "--json")[1])
    assert (listed["aliases"], listed["days"], listed["problem"]) == (["work@example.net"], 90, None)
    assert "[x] Sent" in run("account", "show", address)[1]
    assert run("account", "remove", address)[0] == 0
    assert run("list", "--json")[1] == ""
    assert run("sync")[0] == 1


def test_a_piped_password_and_a_certificate_to_pin(run, mailbox, vault):
    add = ("account", "add", mailbox.address, "--host", HOST, "--port", str(mailbox.server.starttls_port), "--starttls")
    status, _, err = run(*add, typed=f"{mailbox.password}\r\n")
    assert (status, "Issued by:" in err, vault.entries) == (1, True, {})
    assert run(*add, "--pin", re.search(r"--pin (\S+)", err)[1], typed=f"{mailbox.password}\r\n")[0] == 0
    assert list(vault.entries.values()) == [mailbox.password]

    vault.entries = dict.fromkeys(vault.entries, "changed elsewhere")
    status, _, err = run("sync")
    assert (status, "refused the user name or password" in err) == (1, True)
    assert "refused" in run("account", "list")[1]
    assert run("account", "set", mailbox.address, "--sign-in", typed=mailbox.password)[0] == 0
    assert run("sync")[0] == 0


def test_an_unreadable_message_is_named_and_fails_the_command(run, mailbox):
    mailbox.deliver(b"\r\nno header\r\n")
    fill(mailbox, [1])
    run("account", "add", mailbox.address, *mailbox.cli_options)
    status, out, err = run("sync")
    assert (status, "1 new to-do" in out, "INBOX, UID 1: " in err) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "sam@example.org"), "--host"),
        (("add", "sam@outlook.com"), "--client-id"),
        (("add", "sam@example.org", "--host", HOST, "--client-id", "x"), "Google and Microsoft"),
        (("add", "sam@example.org", "--host", HOST), "No password"),
        (("add", "sam"), "not a mail address"),
        (("remove", "sam@example.org"), "no account"),
    ],
)
def test_mistakes_are_named_before_anything_is_tried(run, arguments, cause):
    status, _, err = run("account", *arguments)
    assert (status, cause in err) == (1, True)


@pytest.mark.parametrize("arguments", [("account",), ("sync", "--days", "-3"), ("sync", "--days", "soon")])
def test_a_wrong_call(run, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments)


def test_help_names_every_provider():
    assert tuple(PROVIDERS) == account._PROVIDERS
