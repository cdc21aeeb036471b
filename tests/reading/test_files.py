import pytest

from tests.reading.messages import eml
from todo_desktop.mail.files import read_paths
from todo_desktop.mail.types import Mail

SEPARATOR = b"From dana@example.org Wed May  6 14:00:00 2026\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def mbox(*messages, separator=SEPARATOR):
    return b"".join(separator + message + b"\n\n" for message in messages)


def texts(*paths):
    return [mail.message.text if isinstance(mail, Mail) else str(mail) for _, mail in read_paths(paths)]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("separator", [SEPARATOR, b"From - Wed May 06 14:00:00 2026\n", b"From \n"])
def test_mbox(tmp_path, separator, newline):
    first = eml("One\n\n>From here.\n\nFrom 9:30 on I am in.\nDana")
    write(tmp_path, {"box": mbox(first, eml("Two"), separator=separator).replace(b"\n", newline)})
    assert [name for name, _ in read_paths([tmp_path])] == [f"{tmp_path / 'box'}#{n}" for n in (1, 2)]
    assert texts(tmp_path / "box") == ["One\n\nFrom here.\n\nFrom 9:30 on I am in.\nDana", "Two"]


def test_a_maildir_without_what_its_owner_threw_away(tmp_path):
    kept = {".Sent/cur/1!2,S": eml("Sent"), "cur/2!2,RS": eml("Seen"), "new/3": eml("New")}
    left_out = ["tmp/4", "cur/5!2,ST", "cur/6!2,D", ".Junk/cur/7", ".INBOX.Trash/new/8", ".git/9.eml"]
    write(tmp_path, kept | dict.fromkeys(left_out, eml("Unwanted")) | {"dovecot-uidlist": b"3 V1 N4\n"})
    assert texts(tmp_path) == ["Sent", "Seen", "New"]
    assert texts(tmp_path / ".Junk") == ["Unwanted"]


def test_a_thunderbird_profile(tmp_path):
    inbox = mbox(eml("Read", X_Mozilla_Status="0001"), eml("Deleted", X_Mozilla_Status="0009"))
    index = b'// <!-- <mdb:mork:z v="1.4"/> -->'
    folders = {"Inbox": inbox, "Inbox.msf": index, "Inbox.sbd/Work": mbox(eml("Work")), "Outbox": b""}
    write(tmp_path, folders | {"Sent/cur/1.eml": mbox(eml("Sent")), "Trash": mbox(eml("Unwanted"))})
    assert texts(tmp_path) == ["Read", "Work", "Sent"]


def test_what_cannot_be_read_is_named_and_the_rest_go_on(tmp_path):
    write(tmp_path, {"a.eml": b"", "b.EML": eml("Fine"), "notes/c.png": b"\x89PNG"})
    results = list(read_paths([tmp_path / "missing", tmp_path / "notes", tmp_path]))
    assert [name for name, _ in results] == [str(tmp_path / n) for n in ("missing", "notes", "a.eml", "b.EML")]
    assert [str(error).split(":")[0] for _, error in results[:3]] == [
        "It cannot be opened",
        "There are no messages in it.",
        "It is empty.",
    ]
    assert results[3][1].message.text == "Fine"


def test_a_link_back_up_is_not_followed(tmp_path):
    write(tmp_path, {"inner/a.eml": eml("Once")})
    (tmp_path / "inner" / "up").symlink_to(tmp_path)
    assert texts(tmp_path) == ["Once"]
