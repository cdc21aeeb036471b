"""One pass against Dovecot, and against what other servers are known to do."""

import base64
import re
import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.servers.relay import Cut
from tests.sync.errands import ago, crates, errand, fill, letter, synced
from todo_desktop.core import View
from todo_desktop.core.accounts import ALL_DAYS
from todo_desktop.mail.imap import connection
from todo_desktop.mail.imap.folders import Folder, find_sent
from todo_desktop.mail.reading import read_mail

pytestmark = pytest.mark.usefixtures("account")

SECRET_FILE = b"attachment bytes " * 30


def test_inbox_and_sent_are_read_and_nothing_is_changed(app, mailbox, relay):
    mailbox.create("Other")
    fill(mailbox, [1])
    fill(mailbox, [3], "Other")
    mailbox.deliver(errand(2, "dana@example.com", sender=mailbox.address), "Sent")
    before = mailbox.flags()

    assert synced(app).first is False

    kinds = {todo.title: todo.kind for todo in app.todos.view(View.ALL)}
    assert kinds == {"Weigh crate 1": "request", "Weigh crate 2": "waiting"}
    assert mailbox.flags() == before == [(b"\\Recent",)]
    verbs = {re.match(rb"\S+ ((?:UID )?\w+)", line)[1] for line in relay.commands if b" " in line}
    assert verbs <= {b"CAPABILITY", b"AUTHENTICATE", b"ID", b"LIST", b"EXAMINE", b"UID SEARCH", b"UID FETCH"}
    assert relay.count(b" ID (") == 1


def test_a_pass_with_nothing_new_fetches_nothing(app, mailbox, relay, model):
    fill(mailbox, range(5))
    synced(app)
    relay.commands.clear()
    assert synced(app).done == 0
    assert (relay.count(b"FETCH"), relay.count(b"SEARCH")) == (0, 1)
    fill(mailbox, [5])
    assert synced(app).done == 1
    assert sorted(model.numbers()) == list(range(6))


@pytest.mark.usefixtures("small_batches")
def test_newest_mail_comes_first_across_folders_whatever_the_uids(app, mailbox, model):
    for folder, ages in (("INBOX", (0, 400, 20, 5, 200)), ("Sent", (60, 1, 500, 21, 4))):
        for days in ages:
            mailbox.deliver(errand(days, mailbox.address, days=days), folder, received=ago(days))
    synced(app, ALL_DAYS)
    assert model.numbers() == [0, 1, 5, 4, 20, 21, 60, 200, 400, 500]


def test_thirty_days_by_default_and_further_by_one_setting(app, mailbox, account, model):
    for days in (400, 100, 33, 29):
        mailbox.deliver(errand(days, mailbox.address, days=days), received=ago(days))
    synced(app)
    assert crates(app) == [29]
    assert synced(app, 50).done == 1
    app.accounts.update(replace(account, days=10**9))
    assert synced(app).done == 2
    assert model.numbers() == [29, 33, 100, 400]


def test_time_with_the_app_closed_leaves_no_gap(app, mailbox):
    synced(app)
    fill(mailbox, [1])
    app.now = lambda: ago(0) + timedelta(90)
    synced(app)
    assert crates(app) == [1]


def test_fetching_overlaps_with_the_model_and_stays_one_batch_ahead(app, mailbox, relay, model, small_batches):
    fill(mailbox, range(16))
    second = threading.Event()
    relay.on_command = lambda line: second.set() if relay.count(b"BODY.PEEK") == 2 else None
    analyse, fetched = model.analyse, []

    def slow(messages):
        assert second.wait(60)
        fetched.append(relay.count(b"BODY.PEEK"))
        return analyse(messages)

    model.analyse = slow
    synced(app)
    assert fetched[0] == 2
    assert all(count <= batch + 2 for batch, count in enumerate(fetched))


def test_copied_moved_and_renumbered_mail_makes_no_second_todo(app, mailbox, account, model):
    mailbox.create("Projects")
    app.accounts.update(replace(account, folders=("Projects",)))
    fill(mailbox, [1, 2, 3])
    synced(app)
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.copy([1], "Projects")
        client.move([2], "Projects")
        client.add_flags([3], ["Work"])
        synced(app)
        client.select_folder("Projects")
        client.copy([1, 2], "INBOX")
        client.select_folder("INBOX")
        client.delete_folder("Projects")
        client.create_folder("Projects")
        client.append("Projects", errand(4, mailbox.address))  # Under a UID that was read before.
        client.copy([1, 3], "Projects")
    synced(app)
    assert crates(app) == sorted(model.numbers()) == [1, 2, 3, 4]


def test_messages_without_or_with_the_same_id_are_told_apart(app, mailbox):
    for number, message_id in enumerate([None, None, "<same@example.com>", "<same@example.com>"]):
        message = letter(number, mailbox.address)
        del message["Message-ID"]
        if message_id:
            message["Message-ID"] = message_id
        mailbox.deliver(message.as_bytes())
    synced(app)
    assert crates(app) == [0, 1, 2, 3]


def with_file(message):
    message.add_attachment(SECRET_FILE, "application", "pdf", filename='wei"ghts ü.pdf')
    return message


def with_html_and_picture(message):
    message.add_alternative("<p>Please weigh crate 1.</p><p>Grüße</p>", "html", charset="iso-8859-1", cte="base64")
    message.get_payload()[1].add_related(SECRET_FILE, "image", "png", cid="<logo>", disposition="inline")
    return message


def with_text_file(message):
    message.add_attachment(SECRET_FILE, "text", "plain", filename="notes.txt")
    return message


def with_forward(message):
    message.add_attachment(with_file(letter(9, "sam@example.com", text="The scales are in the shed.")))
    return message


def with_plain_forward(message):
    message.add_attachment(letter(9, "sam@example.com", text="The scales are in the shed."))
    return with_file(message)


def split_around_pictures(message):
    for number in range(40):
        message.add_attachment(SECRET_FILE, "image", "png", disposition="inline")
        message.add_attachment(f"Picture {number} shows a café.", disposition="inline", cte="quoted-printable")
    return message


def flowed(message):
    message.set_content("Please weigh \ncrate 1.\n", params={"format": "flowed"})
    return with_file(message)


def only_a_file(message):
    message.clear_content()
    message.set_content(SECRET_FILE, "application", "pdf", filename="scan.pdf")
    return message


@pytest.mark.parametrize(
    "shape",
    [
        *(with_file, with_html_and_picture, with_text_file, with_forward),
        *(with_plain_forward, split_around_pictures, flowed, only_a_file),
    ],
)
def test_attachments_stay_on_the_server_and_the_message_reads_as_its_file_does(app, mailbox, relay, shape):
    raw = shape(letter(1, mailbox.address)).as_bytes()
    mailbox.deliver(raw)
    taken, add = [], app.intake.add
    app.intake.add = lambda mails, **options: taken.extend(mails) or add(mails, **options)
    synced(app)
    assert taken == [read_mail(raw)]
    telltale = base64.b64encode(SECRET_FILE)[:40]
    assert telltale in raw
    assert telltale not in b"".join(relay.answers)
    assert max(map(len, relay.commands)) < 1000


def test_commands_and_answers_stay_within_what_servers_allow(app, mailbox, relay, monkeypatch):
    monkeypatch.setattr(connection, "_SEARCH_COUNT", 30)
    fill(mailbox, range(130))
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.delete_messages(range(21, 41))
        client.expunge()
    synced(app)
    assert crates(app) == [*range(20), *range(40, 130)]
    assert max(len(line.split()) - 2 for line in relay.answers if line.startswith(b"* SEARCH")) <= 30
    assert max(line.count(b",") + 1 for line in relay.commands) <= 80


def test_junk_drafts_and_deleted_mail_give_nothing(app, mailbox):
    flags = [["$Junk"], ["Junk"], ["\\Draft"], ["\\Deleted"], ["$Junk", "$NotJunk"], ["\\Seen"]]
    for number, some in enumerate(flags):
        mailbox.deliver(errand(number, mailbox.address), flags=some)
    synced(app)
    assert crates(app) == [4, 5]


def test_a_message_without_a_date_has_its_arrival_with_the_zone(app, mailbox, model):
    message = letter(1, mailbox.address)
    del message["Date"]
    mailbox.deliver(message.as_bytes(), received=(arrived := ago(3)))
    synced(app)
    assert model.read[0].date == arrived


def test_an_unreadable_or_oversized_message_is_named_and_the_rest_go_on(app, mailbox, relay, monkeypatch):
    monkeypatch.setattr(connection, "_MAX_ENCODED_BYTES", 5000)
    mailbox.deliver(b"\r\nno header at all\r\n")
    mailbox.deliver(errand(2, mailbox.address, text="endless words\n" * 1000))
    fill(mailbox, [3])
    [status] = app.sync.run()
    assert sorted(error.partition(":")[0] for error in status.errors) == ["INBOX, UID 1", "INBOX, UID 2"]
    assert crates(app) == [3]
    assert len(app.mailbox.passed_over(skipped=True)) == 2
    assert b"endless" not in b"".join(relay.answers)
    synced(app)


def test_unsolicited_fetches_are_harmless(app, mailbox, relay):
    fill(mailbox, [1, 2])
    news = b"* 1 FETCH (FLAGS (\\Seen))\r\n* 2 FETCH (UID 2 FLAGS (\\Seen))\r\n* 9 FETCH (UID 77 FLAGS ())\r\n"
    relay.on_answer = lambda line: news + line if b" OK Fetch" in line or b" OK Search" in line else line
    synced(app)
    assert crates(app) == [1, 2]


@pytest.mark.parametrize(
    "answer", [b"TAG NO [SERVERBUG] no\r\n", b"TAG OK nothing\r\n", b"* 2 FETCH (\r\nTAG OK done\r\n", Cut]
)
def test_a_message_that_always_fails_is_recorded_and_asked_for_less_and_less(app, mailbox, relay, answer):
    def refuse(line):
        if (asked := re.search(rb"FETCH (\S+) \(BODY", line)) and b"2" in asked[1].split(b","):
            if answer is Cut:
                raise Cut
            return answer
        return None

    fill(mailbox, [1, 2, 3])
    relay.on_command = refuse
    for _ in range(2):
        [status] = app.sync.run()
        assert (status.problem, [error.partition(":")[0] for error in status.errors]) == (None, ["INBOX, UID 2"])
    assert crates(app) == [1, 3]
    assert synced(app).done == 0
    relay.on_command = lambda line: None
    app.now = lambda: ago(0) + timedelta(minutes=6)
    synced(app)
    assert crates(app) == [1, 2, 3]


def test_sent_is_found_by_name_and_folders_that_cannot_be_opened_are_left_out(app, dovecot, account):
    app.accounts.remove(account.address)
    mailbox = dovecot.new_mailbox(sent=None)
    for name in ("Éléments envoyés", "Projets/Été 2026"):
        mailbox.create(name)
    fill(mailbox, [1], "Éléments envoyés")
    fill(mailbox, [2], "Projets/Été 2026")
    account = app.accounts.add(replace(mailbox.account(), folders=("Gone", "Projets/Été 2026")))
    assert app.accounts.survey(account).folders == ("Projets/Été 2026", "Éléments envoyés")
    [status] = app.sync.run()
    assert status.errors == ("The server cannot open the folder “Gone”.",)
    assert crates(app) == [1, 2]


def test_a_picked_sent_folder_wins(app, mailbox, account):
    mailbox.create("Outgoing")
    fill(mailbox, [1], "Sent")
    fill(mailbox, [2], "Outgoing")
    app.accounts.update(replace(account, sent="Outgoing"))
    synced(app)
    assert crates(app) == [2]


@pytest.mark.parametrize(
    ("folders", "sent"),
    [
        ([Folder("Sent"), Folder("[Gmail]/Anything", frozenset({"\\sent"}))], "[Gmail]/Anything"),
        ([Folder("INBOX.Gesendete Objekte", separator=".")], "INBOX.Gesendete Objekte"),
        ([Folder("已发送"), Folder("草稿箱")], "已发送"),
        ([Folder("Other Users/sam/Sent"), Folder("Sentiments")], None),
    ],
)
def test_find_sent(folders, sent):
    assert find_sent(folders) == sent
