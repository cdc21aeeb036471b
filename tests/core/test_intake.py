from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from lhs_runtime.types import Action, Analysis, Person, Span
from tests.core.letters import DANA, ME, TOM, add_account, everything, mail, only, sources
from todo_desktop.core import View
from todo_desktop.errors import UserError

ASK = "Please sign the lease."
WORK = Person("Alex", "alex@work.example")


@pytest.fixture(autouse=True)
def script(model):
    model.finds(ASK, "recipient", "Sign the lease")
    model.finds("Will do.", "sender", "Sign the lease")


def test_a_message_is_read_once_however_often_it_comes(app, model):
    ask = mail(DANA, ME, ASK)
    assert len(app.intake.add([ask, ask]).added) == 1
    assert not app.intake.add([ask], account=add_account(app, WORK.address)).todos
    assert (len(model.read), app.mailbox.count(), len(everything(app))) == (1, 1, 1)


def test_mail_and_the_callers_cursor_commit_together(app):
    account = add_account(app, WORK.address)

    def move_cursor():
        with app.store.write() as db:
            db.execute("UPDATE accounts SET synced_at = 'now'")

    def fail():
        move_cursor()
        raise ConnectionError

    def state():
        with app.store.read() as db:
            return db.execute("SELECT synced_at FROM accounts").fetchone()[0], app.mailbox.count(), len(everything(app))

    with pytest.raises(ConnectionError):
        app.intake.add([mail(DANA, ME, ASK)], account=account, also=fail)
    assert state() == (None, 0, 0)
    app.intake.add([mail(DANA, ME, ASK)], account=account, also=move_cursor)
    assert state() == ("now", 1, 1)


def test_listeners_hear_of_new_to_dos(app):
    heard = []
    app.changes.subscribe(heard.append)
    app.intake.add([mail(DANA, ME, ASK)])
    assert [changes.added for changes in heard] == [{only(app).id}]


def test_a_message_comes_back_whole_with_its_graph(app, model, monkeypatch):
    actions = (Action("Alex", "sign", "the lease", Span(2, 24), 0.75),)
    monkeypatch.setattr(model, "analyse", lambda _: [Analysis(actions=actions, category="private")])
    sent = mail(DANA, ME, f"🎉 {ASK}\0!", cc=[TOM], quoted="> Hello", message_id="a/b c@x")
    written = datetime(2026, 5, 4, 23, 30, tzinfo=timezone(timedelta(hours=-7)))
    app.intake.add([sent := replace(sent, message=replace(sent.message, date=written, previous="Hello"))])
    (stored,) = app.mailbox.passed_over(skipped=False)
    assert (stored.message, stored.message.date.tzinfo) == (sent.message, written.tzinfo)
    assert (stored.actions, stored.category, stored.quoted) == (actions, "private", "> Hello")
    assert stored.link == "mid:a%2Fb%20c@x"


@pytest.mark.parametrize("written", [None, datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)])
def test_any_date_will_do(app, written):
    ask = mail(DANA, ME, ASK)
    app.intake.add([replace(ask, message=replace(ask.message, date=written))])
    assert only(app).title == "Sign the lease"


def test_skipped_and_empty_mail_can_be_reviewed(app, model):
    app.intake.add([mail(DANA, ME, ASK), mail(DANA, ME, "Hello."), mail(TOM, ME, ASK, skipped="Junk")])
    assert [stored.skipped for stored in app.mailbox.passed_over(skipped=True)] == ["Junk"]
    assert [stored.message.text for stored in app.mailbox.passed_over(skipped=False)] == ["Hello."]
    assert len(model.read) == 2


@pytest.mark.parametrize("batches", [[[0], [1]], [[1], [0]], [[0, 1]]])
def test_mail_that_is_rescued_from_junk_is_read(app, batches):
    ask = mail(DANA, ME, ASK)
    copies = [replace(ask, skipped="Junk"), ask]
    for batch in batches:
        app.intake.add([copies[n] for n in batch])
    assert (only(app).title, app.mailbox.passed_over(skipped=True)) == ("Sign the lease", [])


def test_a_thread_is_given_oldest_first(app):
    ask = mail(DANA, ME, ASK)
    app.intake.add([mail(ME, DANA, "Will do.", after=ask), mail(TOM, ME, "Unrelated."), ask])
    assert [stored.message.text for stored in app.mailbox.thread(only(app).message)] == [ASK, "Will do."]


def test_a_new_alias_changes_whose_to_dos_they_are(app, model):
    app.intake.add([mail(WORK, DANA, "Will do."), mail(DANA, WORK, ASK, cc=[ME])])
    assert [todo.kind for todo in everything(app)] == ["waiting"]
    app.intake.set_addresses(None, [ME.address, WORK.address.upper()])
    assert [todo.kind for todo in everything(app)] == ["commitment", "request"]
    app.intake.set_addresses(None, [ME.address])
    assert [todo.kind for todo in everything(app)] == ["waiting"]
    assert len(model.read) == 2


def test_removing_an_account_leaves_no_trace_of_its_mail(app, model, home):
    account = add_account(app, WORK.address)
    model.finds("Buy the zeppelin.", "recipient", "Buy the zeppelin")
    shared = mail(TOM, ME, ASK)
    app.intake.add([mail(DANA, WORK, "Buy the zeppelin. And quicksilver."), shared], account=account)
    app.intake.add([shared])
    secret, kept = everything(app)
    app.triage.edit(secret.id, title="Haggle with xylophonists")
    app.triage.add_from(secret.message, Span(18, 34))
    app.triage.accept([secret.id, kept.id])
    app.triage.add("Buy milk")
    assert secret.id in app.intake.remove_account(account).todos
    assert [(todo.title, todo.state) for todo in everything(app)] == [
        ("Sign the lease", "accepted"),
        ("Buy milk", "accepted"),
    ]
    assert app.intake.addresses() == {ME.address}
    assert [app.triage.undo().label for _ in range(3)] == ["Add a to-do", "Accept a to-do", ""]
    left = b"".join(path.read_bytes() for path in home.iterdir())
    assert [word for word in (b"eppelin", b"uicksilver", b"ylophonists", b"work.example") if word in left] == []


def test_a_sync_that_outlives_its_account_stores_nothing(app):
    app.intake.remove_account(account := add_account(app, WORK.address))
    with pytest.raises(UserError, match="removed"):
        app.intake.add([mail(DANA, WORK, ASK)], account=account)
    assert app.mailbox.count() == 0


def test_a_to_do_outlives_an_account_if_other_mail_speaks_of_it(app):
    account = add_account(app, WORK.address)
    app.intake.add([ask := mail(DANA, WORK, ASK)], account=account)
    app.intake.add([mail(ME, DANA, "Will do.", after=ask)])
    app.triage.accept([only(app).id])
    app.intake.remove_account(account)
    assert (only(app).state, sources(app, only(app))) == ("accepted", ["Will do."])
    assert app.todos.view(View.ALL, search="please") == []
