"""The background service. Waits here are for a condition, and nothing asserts how long one took."""

import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.servers.dovecot import wait_until
from tests.servers.relay import Cut
from tests.sync.errands import crates, errand, fill
from todo_desktop.core import App
from todo_desktop.core.sync import follower, imap, service


def state(app):
    return app.sync.statuses()[0].state


def started(app):
    app.sync.start()
    wait_until(lambda: state(app) == "current")


def test_idle_brings_new_mail_from_the_inbox_and_from_sent(app, mailbox, account):
    fill(mailbox, [1])
    seen = []
    app.sync.subscribe(lambda: seen.extend(app.sync.statuses()))
    started(app)
    assert any((status.state, status.first, status.done, status.total) == ("syncing", True, 1, 1) for status in seen)
    wait_until(lambda: seen[-1].state == "current")
    seen.clear()
    fill(mailbox, [2])
    wait_until(lambda: crates(app) == [1, 2])
    mailbox.deliver(errand(3, "dana@example.com", sender=mailbox.address), "Sent")
    wait_until(lambda: crates(app) == [1, 2, 3])
    assert not any(status.first for status in seen)


def test_news_that_comes_with_the_idle_acknowledgement_is_not_missed(app, mailbox, account, relay):
    def answer(line):
        if line.startswith(b"+ idling") and not announced:
            fill(mailbox, [2])
            announced.append(relay.count(b"EXAMINE"))
            return line + b"* 1 EXISTS\r\n"
        return b"" if line.startswith(b"* 1 ") and announced == [relay.count(b"EXAMINE")] else line

    announced = []
    started(app)
    relay.on_answer = answer
    app.sync.now()
    wait_until(lambda: crates(app) == [2])


def test_idle_is_renewed(app, account, relay, monkeypatch):
    assert imap.IDLE_SECONDS < 6 * 60
    monkeypatch.setattr(imap, "IDLE_SECONDS", 0.01)
    started(app)
    wait_until(lambda: relay.count(b"DONE") >= 4)
    assert relay.count(b"AUTHENTICATE") == 3


@pytest.mark.parametrize("lack", ["no IDLE", "one connection only"])
def test_without_idle_it_polls(app, mailbox, account, relay, monkeypatch, lack):
    def refuse(line):
        return b"TAG NO [LIMIT] Too many\r\n" if b"AUTHENTICATE" in line and relay.count(b"AUTHENTICATE") > 1 else None

    monkeypatch.setattr(imap, "POLL_SECONDS", 0.05)
    if lack == "no IDLE":
        relay.on_answer = lambda line: line.replace(b" IDLE", b"")
    else:
        relay.on_command = refuse
    started(app)
    fill(mailbox, [1])
    wait_until(lambda: crates(app) == [1])
    assert relay.count(b" IDLE") == 0


def test_a_dropped_idle_is_reopened(app, mailbox, account, relay):
    started(app)
    relay.cut_all()
    fill(mailbox, [1])
    wait_until(lambda: crates(app) == [1])


def test_it_backs_off_while_the_server_is_down_and_recovers(app, mailbox, account, relay, monkeypatch):
    def down(line):
        raise Cut

    waits, wait = [], follower.Follower._wait
    monkeypatch.setattr(follower, "BACK_OFF_SECONDS", (0.01, 0.02, 0.04))
    monkeypatch.setattr(
        follower.Follower, "_wait", lambda self, on, seconds: waits.append(seconds) or wait(self, on, seconds)
    )
    relay.on_answer = down
    fill(mailbox, [1])
    app.sync.start()
    wait_until(lambda: len(waits) >= 4)
    assert waits[:4] == [0.01, 0.02, 0.04, 0.04]
    assert state(app) == "offline"
    relay.on_answer = lambda line: line
    wait_until(lambda: state(app) == "current")
    assert (crates(app), app.sync.statuses()[0].problem) == ([1], None)


def test_after_sleep_it_reconnects_without_waiting_on_dead_connections(app, mailbox, account, relay, monkeypatch):
    slept = [0]
    monkeypatch.setattr(follower, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(
        follower, "time", SimpleNamespace(monotonic=time.monotonic, time=lambda: time.time() + slept[0])
    )
    started(app)
    relay.on_answer = lambda line: line if slept[0] else b""
    relay.answers.clear()
    fill(mailbox, [1])
    wait_until(lambda: any(line.endswith(b" RECENT\r\n") for line in relay.answers))  # Announced to no one.

    def sleep_again():
        slept[0] += 3600 * (relay.count(b"AUTHENTICATE") == 3)
        return crates(app) == [1]

    wait_until(sleep_again, seconds=25)  # Less than the connections' own time limit.
    assert relay.count(b"DONE") == 0


def test_a_wrong_password_stops_the_retries_until_the_user_acts(app, mailbox, relay, vault):
    account = app.accounts.add(mailbox.account(port=relay.port, password_command=None), mailbox.password)
    vault.entries = dict.fromkeys(vault.entries, "changed elsewhere")
    relay.commands.clear()
    app.sync.start()
    wait_until(lambda: state(app) == "attention")
    time.sleep(30 * follower.BACK_OFF_SECONDS[0])
    assert relay.count(b"AUTHENTICATE") == 1
    assert "refused the user name or password" in str(app.sync.statuses()[0])
    app.accounts.update(account, mailbox.password)
    wait_until(lambda: state(app) == "current")


def test_pause_and_resume(app, mailbox, account):
    started(app)
    app.sync.pause()
    assert state(app) == "paused"
    wait_until(lambda: all(thread.name != f"sync {account.id}" for thread in threading.enumerate()))
    fill(mailbox, [1])
    assert crates(app) == []
    app.sync.resume()
    wait_until(lambda: crates(app) == [1])


def test_new_mail_jumps_the_queue_of_a_long_first_sync(app, mailbox, account, relay, model, monkeypatch, small_batches):
    monkeypatch.setattr(follower, "SLICE_SECONDS", 0)
    fill(mailbox, range(24))
    analyse = model.analyse

    def first_batch(messages):
        model.analyse = analyse
        wait_until(lambda: sum(b" OK Fetch" in line for line in relay.answers) == 4)  # Only IDLE can tell now.
        fill(mailbox, [99])
        wait_until(lambda: b"* 25 EXISTS\r\n" in relay.answers)
        return analyse(messages)

    model.analyse = first_batch
    started(app)
    assert crates(app) == [*range(24), 99]
    assert model.numbers().index(99) < model.numbers().index(0)


def test_accounts_that_another_process_changes_are_followed(app, home, model, mailbox, monkeypatch):
    monkeypatch.setattr(service, "_LOOK_SECONDS", 0.02)
    app.sync.start()
    mailbox.create("Work")
    fill(mailbox, [1])
    fill(mailbox, [2], "Work")
    with App(home, model=model) as other:
        account = other.accounts.add(mailbox.account())
        wait_until(lambda: crates(app) == [1])
        other.accounts.update(replace(account, folders=("Work",)))
        wait_until(lambda: crates(app) == [1, 2])
        other.accounts.remove(account.address)
    wait_until(lambda: all(thread.name != f"sync {account.id}" for thread in threading.enumerate()))


def test_an_account_removed_during_its_sync_leaves_no_mail(app, mailbox, account, model):
    fill(mailbox, [1])
    analyse = model.analyse
    model.analyse = lambda messages: app.accounts.remove(account.address) or analyse(messages)
    assert "removed" in app.sync.run()[0].problem
    assert app.mailbox.count() == 0


def test_stopping_does_not_wait_for_a_server_that_hangs(app, mailbox, account, relay):
    fill(mailbox, [1])
    relay.on_command = lambda line: b"" if b"FETCH" in line else None
    app.sync.start()
    wait_until(lambda: relay.count(b"FETCH"))
    app.sync.stop()
    wait_until(lambda: all(thread.name != f"sync {account.id}" for thread in threading.enumerate()), seconds=25)
    assert (relay.count(b"FETCH"), app.sync.statuses()[0].problem) == (1, None)
