"""Accounts whose mail another program keeps on this computer."""

import mailbox as stores
from dataclasses import replace

import pytest

from tests.sync.errands import crates, errand, synced
from todo_desktop.core.accounts import Account, Local
from todo_desktop.core.sync.local import thunderbird_folders
from todo_desktop.errors import UserError

ME = "alex@example.org"


def append(path, number, status="0000", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as mbox:
        mbox.write(f"From - Mon Jan 05 10:00:00 2026\r\nX-Mozilla-Status: {status}\r\n".encode())
        mbox.write(errand(number, options.pop("to", ME), **options) + b"\r\n")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_account_in_thunderbird(app, model, tmp_path):
    root = tmp_path / ".thunderbird/x1.default/ImapMail/imap.example.org"
    append(root / "INBOX", 1)
    append(root / "INBOX", 2, status="0009")  # Deleted, and not yet compacted away.
    append(root / "INBOX", 3, days=60)
    append(root / "[Gmail].sbd/Sent Mail", 4, sender=ME, to="dana@example.com")
    append(root / "[Gmail].sbd/Sent Mail", 5, sender="old@example.net", text="Hello")
    append(root / "Trash", 6)
    for name in ("INBOX.msf", "Empty", "Empty.msf", "msgFilterRules.dat"):
        (root / name).touch()
    assert thunderbird_folders(tmp_path) == [root]
    before = contents(root)

    account = app.accounts.add(Account(address=ME, source=Local(str(root)), folders=("Empty",)))
    survey = app.accounts.survey(account)
    assert (survey.folders, survey.proposed) == (("[Gmail]/Sent Mail", "Empty", "Trash"), ("old@example.net",))
    synced(app)
    assert (crates(app), contents(root)) == ([1, 4], before)
    assert synced(app).done == 0

    (root / "INBOX").unlink()  # Read, compacted, and one new message.
    for number, options in ((1, {"status": "0001"}), (3, {"days": 60}), (7, {})):
        append(root / "INBOX", number, **options)
    synced(app)
    assert crates(app) == [1, 4, 7]
    app.accounts.update(replace(account, days=90))
    synced(app)
    assert crates(app) == [1, 3, 4, 7]


def test_a_maildir(app, tmp_path):
    maildir = stores.Maildir(tmp_path / "Mail")
    maildir.add(errand(1, ME))
    maildir.add_folder("Gesendet").add(errand(2, "dana@example.com", sender=ME))
    maildir.add_folder("Junk").add(errand(3, ME))
    (tmp_path / "Mail/cur/9.host:2,ST").write_bytes(errand(4, ME))
    app.accounts.add(Account(address=ME, source=Local(str(tmp_path / "Mail"))))
    synced(app)
    assert crates(app) == [1, 2]
    [new] = (tmp_path / "Mail/new").iterdir()
    new.rename(tmp_path / f"Mail/cur/{new.name}:2,S")
    maildir.add(errand(5, ME))
    assert (synced(app).done, crates(app)) == (1, [1, 2, 5])


def test_one_mbox_file_that_may_go_missing(app, tmp_path):
    append(path := tmp_path / "All mail.mbox", 1)
    app.accounts.add(Account(address=ME, source=Local(str(path))))
    synced(app)
    path.unlink()
    [status] = app.sync.run()
    assert (status.state, crates(app)) == ("offline", [1])
    assert "No such file" in status.problem


def test_a_place_without_mail_is_refused(app, tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk")
    for path, cause in ((tmp_path, "not a Maildir"), (tmp_path / "notes.txt", "not an mbox"), ("", "Choose")):
        with pytest.raises(UserError, match=cause):
            app.accounts.add(Account(address=ME, source=Local(str(path))))
