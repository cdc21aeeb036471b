"""Whole threads. Each is delivered in every order, and must come out the same."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import count, permutations

import pytest

from lhs_runtime.types import Person
from tests.core.letters import DANA, ME, TOM, everything, mail, only, sources
from todo_desktop.core import App, View

THURSDAY, FRIDAY, NEXT_MONDAY = date(2026, 5, 7), date(2026, 5, 8), date(2026, 5, 11)

ASK = "Could you send me the Q3 budget by Friday?"
ASK_TOO = "Please also book a room for the review."
AGAIN = "Just a reminder that I need the budget."
ATTACHED = "The budget is attached."
MOVED = "The budget can wait until Monday."
CANCELLED = "No need for the room any more."


@pytest.fixture(autouse=True)
def script(model):
    model.finds(ASK, "recipient", "Send Dana the Q3 budget", due=FRIDAY, due_words="by Friday")
    model.finds(ASK_TOO, "recipient", "Book a room for the review")
    model.finds(AGAIN, "recipient", "Get Dana the budget")
    model.finds("Will do.", "sender", "Send Dana the Q3 budget")
    model.finds(ATTACHED, "done", "Send Dana the budget")
    model.finds(MOVED, "moved", "Send Dana the budget", due=NEXT_MONDAY, due_words="until Monday")
    model.finds(CANCELLED, "cancelled", "Book the room")


def outcome(app):
    return sorted(
        ((todo._replace(id=0, uid="", revision=0, message=0), sources(app, todo)) for todo in everything(app)), key=repr
    )


@pytest.fixture
def deliver(app, tmp_path, model, clock):
    """Gives the mail to `app` at once, and to other stores one by one in other orders."""
    homes = count()

    def deliver(*mails, orders=None):
        app.intake.add(mails)
        for order in orders or permutations(mails):
            with App(tmp_path / str(next(homes)), model=model, clock=clock) as other:
                other.intake.set_addresses(None, [ME.address])
                for one in order:
                    other.intake.add([one])
                assert outcome(other) == outcome(app)
        return everything(app)

    return deliver


def test_a_request_accepted_and_repeated_is_one_item(app, deliver):
    ask = mail(DANA, ME, ASK)
    accept = mail(ME, DANA, "Will do.", after=ask)
    (todo,) = deliver(ask, accept, mail(DANA, ME, AGAIN, after=accept))
    assert (todo.kind, todo.title, todo.due, todo.person) == ("request", "Send Dana the Q3 budget", FRIDAY, DANA)
    assert sources(app, todo) == [ASK, "by Friday", "Will do.", AGAIN]


def test_a_request_quoted_by_someone_else_is_one_item(app, model, deliver):
    quoted = "We need the signed lease for unit four."
    model.finds(quoted, "recipient", "Send the signed lease")
    ask = mail(DANA, ME, quoted, cc=[TOM])
    (todo,) = deliver(ask, mail(TOM, ME, f"As Dana put it: {quoted}", after=ask))
    assert sources(app, todo) == [quoted, quoted]


def test_will_do_finds_the_only_request_even_with_a_wrong_title(app, model, deliver):
    model.finds("Sure, by Thursday.", "sender", "Handle the matter", due=THURSDAY)
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(ME, DANA, "Sure, by Thursday.", after=ask))
    assert (todo.title, todo.due, todo.previous_due) == ("Send Dana the Q3 budget", THURSDAY, FRIDAY)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Send Dana the Q3 budget", "Send Dana the Q4 budget"),
        ("Send Dana the sales report", "Send Dana the expense report"),
        ("Send Dana the budget", "Send Tom the budget"),
        ("Review the contract", "Sign the contract"),
        ("Send Dana the slides", "Send Dana the photos"),
        ("Pay invoice 1041 for the spring catalogue print run", "Pay invoice 1042 for the spring catalogue print run"),
    ],
)
def test_different_requests_in_one_thread_stay_apart(model, deliver, first, second):
    model.finds("One thing.", "recipient", first)
    model.finds("Another thing.", "recipient", second)
    ask = mail(DANA, ME, "One thing.", cc=[TOM])
    assert {todo.title for todo in deliver(ask, mail(DANA, ME, "Another thing.", after=ask))} == {first, second}


def test_a_promise_of_something_else_is_its_own_item(model, deliver):
    model.finds("I'll phone the auditors.", "sender", "Phone the auditors")
    ask = mail(DANA, ME, ASK)
    assert len(deliver(ask, mail(ME, DANA, "I'll phone the auditors.", after=ask))) == 2


def test_the_same_request_in_two_threads_is_two_items(deliver):
    assert len(deliver(mail(DANA, ME, ASK), mail(DANA, ME, ASK))) == 2


def test_each_update_reaches_the_right_item_and_closes_nothing(app, deliver):
    ask = mail(DANA, ME, f"{ASK} {ASK_TOO}")
    cancel = mail(DANA, ME, CANCELLED, after=ask)
    budget, room = deliver(ask, cancel, mail(ME, DANA, ATTACHED, after=cancel))
    assert (budget.news, sources(app, budget, "update")) == ("done", [ATTACHED])
    assert (room.news, sources(app, room, "update")) == ("cancelled", [CANCELLED])
    assert budget.state == room.state == "suggested"


def test_an_update_about_something_else_changes_nothing(model, deliver):
    model.finds("Here are the photos.", "done", "Send Dana the photos")
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(ME, DANA, "Here are the photos.", after=ask))
    assert todo.news is None


def test_still_working_and_automatic_replies_do_not_look_done(model, deliver):
    model.finds("Probably done.", "done", "Send Dana the Q3 budget", maybe=True)
    ask = mail(ME, DANA, ASK)
    away = mail(DANA, ME, ATTACHED, after=ask, skipped="An automatic reply")
    (todo,) = deliver(ask, away, mail(DANA, ME, "Still working on it. Probably done.", after=ask, hours=5))
    assert (todo.kind, todo.news) == ("waiting", None)


def test_someone_elses_delivery_does_not_finish_my_part(deliver):
    ask = mail(DANA, [ME, TOM], ASK)
    (todo,) = deliver(ask, mail(TOM, DANA, ATTACHED, after=ask, cc=[ME]))
    assert todo.news is None


def test_what_the_asker_hands_over_does_not_finish_my_part(model, deliver):
    model.finds("Here is the template.", "done", "Send Alex the budget template")
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(DANA, ME, "Here is the template.", after=ask))
    assert todo.news is None


def test_a_member_answers_for_a_list(deliver):
    ask = mail(ME, Person("", "finance@example.org"), ASK)
    accept = mail(TOM, ME, "Will do.", after=ask)
    (todo,) = deliver(ask, accept, mail(TOM, ME, ATTACHED, after=accept))
    assert (todo.kind, todo.news) == ("waiting", "done")


def test_taking_on_what_was_asked_of_someone_else_is_a_commitment(deliver):
    ask = mail(DANA, TOM, ASK, cc=[ME])
    (todo,) = deliver(ask, mail(ME, DANA, "Will do.", after=ask))
    assert todo.kind == "commitment"


def test_a_moved_deadline_shows_the_old_one(app, deliver):
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(DANA, ME, MOVED, after=ask))
    assert (todo.due, todo.previous_due, todo.news) == (NEXT_MONDAY, FRIDAY, "moved")
    assert sources(app, todo, "deadline") == ["by Friday", "until Monday"]


def test_naming_the_hour_is_no_move(model, deliver):
    noon = datetime(2026, 5, 8, 12, tzinfo=UTC)
    model.finds("By noon.", "sender", "Send Dana the budget", due=noon)
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(ME, DANA, "By noon.", after=ask))
    assert (todo.due, todo.previous_due) == (noon, None)


def test_asking_again_takes_back_looks_done(deliver):
    ask = mail(DANA, ME, ASK)
    sent = mail(ME, DANA, ATTACHED, after=ask)
    (todo,) = deliver(ask, sent, mail(DANA, ME, f"Nothing was attached. {AGAIN}", after=sent))
    assert todo.news is None


def test_a_reply_follows_its_parent_whatever_its_clock_says(deliver):
    ask = mail(DANA, ME, ASK)
    (todo,) = deliver(ask, mail(ME, DANA, ATTACHED, after=ask, hours=-3))
    assert todo.news == "done"


def test_replies_that_name_only_their_parent_are_joined_by_the_message_between(deliver):
    ask = mail(DANA, ME, ASK)
    between = mail(ME, DANA, "Looking at it.", after=ask)
    last = mail(ME, DANA, ATTACHED, after=between, references=(between.message_id,), subject="Figures")
    (todo,) = deliver(ask, between, last)
    assert todo.news == "done"


def test_a_reply_without_references_joins_by_subject_and_people(deliver):
    to_dana, to_tom = mail(ME, DANA, ASK, subject="Budget"), mail(ME, TOM, ASK, subject="Budget")
    reply = mail(TOM, ME, ATTACHED, subject="AW: RE: budget", hours=4)
    assert {todo.person: todo.news for todo in deliver(to_dana, to_tom, reply)} == {DANA: None, TOM: "done"}


def test_a_shared_message_id_joins_nothing(deliver):
    assert len(deliver(mail(DANA, ME, ASK, message_id="1@x"), mail(DANA, ME, ASK, message_id="1@x"))) == 2


def test_messages_that_name_each_other_as_parents_are_read(deliver):
    first = mail(DANA, ME, ASK, message_id="a@x", references=("b@x",))
    second = mail(DANA, ME, ASK, message_id="b@x", references=("a@x", "b@x"), hours=2)
    assert len(deliver(first, second)) == 1


@pytest.mark.parametrize("seed", range(12))
def test_random_threads_do_not_depend_on_the_order(deliver, seed):
    chance = random.Random(seed)
    sentences = [ASK, ASK_TOO, AGAIN, "Will do.", ATTACHED, MOVED, CANCELLED, "Thanks."]
    mails = [mail(DANA, ME, ASK)]
    for _ in range(8):
        sender, to, cc = chance.sample([ME, DANA, TOM], 3)
        text = " ".join(chance.sample(sentences, 2))
        reply = mail(sender, to, text, cc=[cc], after=chance.choice(mails), hours=chance.randint(-1, 9))
        mails.append(replace(reply, references=reply.references[-chance.choice([1, 9]) :]))
    assert deliver(*mails, orders=[mails[::-1], chance.sample(mails, len(mails))])


class TestWhatTheUserDid:
    def test_an_edit_survives_the_arrival_of_the_earlier_request(self, app):
        ask = mail(DANA, ME, ASK)
        app.intake.add([mail(ME, DANA, "Will do.", after=ask)])
        before = only(app)
        app.triage.edit(before.id, title="Budget for Dana")
        app.triage.accept([before.id])
        changes = app.intake.add([ask])
        todo = only(app)
        assert (todo.id, todo.uid, todo.state, todo.title) == (before.id, before.uid, "accepted", "Budget for Dana")
        assert (todo.due, sources(app, todo, "trigger")) == (FRIDAY, [ASK, "Will do."])
        assert (changes.todos, changes.added) == ({todo.id}, set())

    def test_their_deadline_wins_over_a_move(self, app):
        app.intake.add([ask := mail(DANA, ME, ASK)])
        app.triage.edit(only(app).id, due="2026-05-07")
        app.intake.add([mail(DANA, ME, MOVED, after=ask)])
        assert (only(app).due, only(app).mail_due, only(app).previous_due) == (THURSDAY, NEXT_MONDAY, None)
        app.triage.undo()
        assert (only(app).due, only(app).previous_due) == (NEXT_MONDAY, FRIDAY)

    def test_an_accepted_deadline_still_moves(self, app):
        app.intake.add([ask := mail(DANA, ME, ASK)])
        app.triage.accept([only(app).id])
        revision = only(app).revision
        app.intake.add([mail(DANA, ME, MOVED, after=ask)])
        assert only(app).due == NEXT_MONDAY
        assert only(app).revision > revision

    def test_a_dismissed_item_stays_dismissed(self, app, model):
        app.intake.add([ask := mail(DANA, ME, ASK)])
        app.triage.dismiss([only(app).id], "not_mine")
        app.intake.add([mail(DANA, ME, AGAIN, after=ask, hours=90)])
        model.script.clear()
        model.finds(ASK, "recipient", "What a newer model would call it")
        app.intake.add([ask])
        assert (only(app).state, only(app).reason) == ("dismissed", "not_mine")

    def test_asked_again_after_it_was_done_is_new_work(self, app):
        app.intake.add([ask := mail(DANA, ME, ASK)])
        app.triage.done([only(app).id])
        app.intake.add([mail(DANA, ME, AGAIN, after=ask, hours=2)])
        assert only(app).state == "done"
        app.intake.add([mail(DANA, ME, ASK, after=ask, hours=24 * 7)])
        assert [todo.state for todo in everything(app)] == ["done", "suggested"]

    @pytest.mark.parametrize(("edited", "titles"), [([1], ["Mine 1"]), ([0, 1], ["Mine 0", "Mine 1"])])
    def test_joining_two_threads_loses_no_edit(self, app, edited, titles):
        ask = mail(DANA, ME, ASK)
        between = mail(ME, DANA, "Looking at it.", after=ask)
        app.intake.add([ask, mail(DANA, ME, AGAIN, after=between, references=(between.message_id,))])
        for n in edited:
            app.triage.edit(everything(app)[n].id, title=f"Mine {n}")
        app.intake.add([between])
        assert [todo.title for todo in everything(app)] == titles

    def test_looks_done_comes_up_for_review_until_it_is_answered(self, app):
        app.intake.add([ask := mail(ME, DANA, ASK)])
        app.triage.accept([only(app).id])
        app.intake.add([sent := mail(DANA, ME, ATTACHED, after=ask)])
        assert [(todo.state, todo.news) for todo in app.todos.view(View.REVIEW)] == [("accepted", "done")]
        app.triage.accept([only(app).id])
        app.intake.add([mail(ME, DANA, "Thanks.", after=sent)])
        assert app.todos.view(View.REVIEW) == []
        app.intake.add([mail(DANA, ME, ATTACHED, after=sent, hours=5)])
        assert only(app).news == "done"

    def test_a_picked_sentence_follows_its_thread(self, app):
        app.intake.add([hint := mail(DANA, ME, "The budget would be nice.")])
        (stored,) = app.mailbox.passed_over(skipped=False)
        app.triage.add_from(stored.id, app.mailbox.sentences(stored.id)[0], title="Send the budget")
        app.intake.add([again := mail(DANA, ME, AGAIN, after=hint), mail(ME, DANA, ATTACHED, after=again)])
        assert (only(app).title, only(app).news) == ("Send the budget", "done")
        assert sources(app, only(app)) == ["The budget would be nice.", AGAIN, ATTACHED]
        app.triage.undo()
        assert (only(app).title, only(app).state) == ("Get Dana the budget", "suggested")


def test_something_long_awaited_offers_a_follow_up(app, clock):
    app.intake.add([mail(ME, DANA, ASK, subject="Budget"), mail(ME, TOM, ASK_TOO), mail(DANA, ME, ASK)])

    def awaited(days):
        return [todo.person for todo in everything(app) if todo.long_awaited(clock() + timedelta(days))]

    assert (awaited(0), awaited(4), awaited(7)) == ([], [DANA], [DANA, TOM])
