import json
import random
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from lhs_runtime.types import Person, Span
from tests.core.letters import DANA, ME, TOM, everything, mail, sources
from todo_desktop.core import App, View
from todo_desktop.errors import UserError

LEASE, SLIDES, QUOTE, LUNCH = 1, 2, 3, 4
TEXT = "The landlord in Zürich called. Please sign the lease. It is on your desk."


@pytest.fixture(autouse=True)
def four_to_dos(app, model):
    """Today is Tuesday 5 May."""
    model.finds("Please sign the lease.", "recipient", "Sign the lease", due=date(2026, 5, 4))
    model.finds("I'll make the slides.", "sender", "Make the slides", due=datetime(2026, 5, 5, 23, tzinfo=UTC))
    model.finds("I'll send a quote.", "sender", "Send Alex a quote", due=date(2026, 5, 9))
    model.finds("Lunch?", "recipient", "Answer about lunch", maybe=True)
    app.intake.add(
        [
            mail(DANA, ME, TEXT, subject="Flat"),
            mail(ME, DANA, "I'll make the slides.", hours=2),
            mail(TOM, ME, "I'll send a quote.", hours=3),
            mail(DANA, ME, "Lunch?"),
        ]
    )


def views(app, **options):
    shown = {view: [todo.id for todo in app.todos.view(view, **options)] for view in View}
    assert app.todos.counts(**options) == {view: len(ids) for view, ids in shown.items()}
    return {view.value: ids for view, ids in shown.items() if ids and view not in (View.OPEN, View.ALL)}


def test_suggestions_wait_for_review_newest_first(app):
    assert views(app) == {"review": [QUOTE, SLIDES, LEASE], "maybe": [LUNCH]}
    assert [todo.id for todo in app.todos.view(View.REVIEW, limit=1, offset=1)] == [SLIDES]


def test_accepted_to_dos_are_shown_by_day_and_by_kind(app, clock):
    changes = app.triage.accept([LEASE, SLIDES, QUOTE, LUNCH])
    assert (changes.label, changes.todos) == ("Accept 4 to-dos", {LEASE, SLIDES, QUOTE, LUNCH})
    assert views(app) == {
        "today": [LEASE, SLIDES],
        "upcoming": [QUOTE],
        "promised": [SLIDES],
        "asked": [LEASE, LUNCH],
        "waiting": [QUOTE],
    }
    assert [todo.id for todo in everything(app) if todo.overdue(clock())] == [LEASE]


def test_today_is_the_users_day(app, zone):
    app.triage.accept([SLIDES])
    zone("Asia/Tokyo")
    assert views(app)["upcoming"] == [SLIDES]


def test_a_snoozed_to_do_comes_back_by_itself(app, clock):
    app.triage.snooze([LEASE, LUNCH], date(2026, 5, 7))
    assert views(app) == {"review": [QUOTE, SLIDES], "snoozed": [LEASE, LUNCH]}
    clock.now += timedelta(days=2)
    assert views(app) == {"review": [QUOTE, SLIDES, LEASE], "maybe": [LUNCH]}
    with pytest.raises(UserError, match="still to come"):
        app.triage.snooze([LEASE], date(2026, 5, 1))


def test_closed_to_dos_can_be_reopened(app):
    app.triage.done([LEASE])
    app.triage.dismiss([QUOTE, LUNCH], "not_mine")
    assert views(app) == {"review": [SLIDES], "done": [LEASE], "dismissed": [QUOTE, LUNCH]}
    app.triage.accept([QUOTE])
    assert (views(app)["waiting"], app.todos.get(QUOTE).reason) == ([QUOTE], None)


def test_muting_hides_a_senders_suggestions_but_not_what_was_accepted(app):
    app.triage.accept([LUNCH])
    assert app.triage.mute([DANA.address]).todos == {LEASE}
    app.intake.add([mail(DANA, ME, TEXT)])
    assert views(app) == {"review": [QUOTE, SLIDES], "asked": [LUNCH]}
    assert app.triage.muted() == [DANA.address]
    app.triage.unmute([DANA.address])
    assert len(views(app)["review"]) == 4


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("LEA", [LEASE]),
        ("zurich desk", [LEASE]),
        ("flat", [LEASE]),
        ("okafor", [QUOTE]),
        ("tom@example.org", [QUOTE]),
        ("lease slides", []),
        ('"lease* (', [LEASE]),
        ("lease OR slides", []),
        ("%", []),
        (" ", [QUOTE, SLIDES, LEASE]),
    ],
)
def test_search(app, search, found):
    assert views(app, search=search).get("review", []) == found


def test_an_edit_lasts_and_leaves_the_prediction_alone(app, home):
    app.triage.edit(LEASE, title=" Return\nthe \x1bcontract ", kind="commitment", due="none")
    with App(home) as reopened:
        todo = reopened.todos.get(LEASE)
    assert (todo.title, todo.kind, todo.due, todo.state) == ("Return the contract", "commitment", None, "suggested")
    assert views(app, search="contract") == {"review": [LEASE]}
    with app.store.read() as db:
        row = db.execute("SELECT title, after FROM corrections JOIN findings f ON f.id = finding").fetchone()
    assert (row["title"], json.loads(row["after"])["title"]) == ("Sign the lease", "Return the contract")


def test_corrections_keep_the_reason_and_what_was_undone(app):
    app.triage.dismiss([LEASE], "already_done")
    app.triage.dismiss([QUOTE], "not_a_todo")
    app.triage.undo()
    with app.store.read() as db:
        rows = db.execute("SELECT todo, verb, reason, undone FROM corrections JOIN operations o ON o.id = operation")
        assert list(map(tuple, rows)) == [(LEASE, "dismiss", "already_done", 0), (QUOTE, "dismiss", "not_a_todo", 1)]


def test_changing_nothing_is_no_step(app):
    app.triage.accept([LEASE])
    revision = app.todos.get(LEASE).revision
    assert not app.triage.accept([LEASE]).todos
    assert not app.triage.edit(SLIDES, title="Make the slides", kind="commitment").todos
    assert (app.triage.undoable(), app.todos.get(LEASE).revision) == ("Accept a to-do", revision)


@pytest.mark.parametrize("unknown", [99, 0, -1, 10**30])
def test_one_unknown_id_changes_none(app, unknown):
    with pytest.raises(UserError, match=f"no to-do {unknown}"):
        app.triage.done([LEASE, unknown])
    assert app.todos.get(LEASE).state == "suggested"


@pytest.mark.parametrize(
    "values", [{"title": " "}, {"title": "x" * 501}, {"due": "whenever"}, {"due": "2026-02-30"}, {"due": "0001-01-01"}]
)
def test_a_bad_edit_is_refused_whole(app, values):
    with pytest.raises(UserError):
        app.triage.edit(LEASE, kind="waiting", **values)
    assert app.triage.undoable() is None


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("fri", "2026-05-08"),
        ("Tomorrow", "2026-05-06"),
        (" 2026-06-01 ", "2026-06-01"),
        ("2026-12-01 14:00", "2026-12-01T14:00:00+01:00"),
        ("1 December 2pm", "2026-12-01T14:00:00+01:00"),
        ("2026-12-01T14:00:00-05:00", "2026-12-01T14:00:00-05:00"),
    ],
)
def test_typed_deadlines(app, zone, words, due):
    zone("Europe/Berlin")
    app.triage.edit(LEASE, due=words)
    assert app.todos.get(LEASE).due.isoformat() == due


def test_a_to_do_by_hand(app):
    (added,) = app.triage.add("Buy milk", due="today").added
    assert views(app, search="milk") == {"today": [added], "promised": [added]}
    assert (app.todos.get(added).message, app.todos.sources([added])) == (None, {added: []})


def test_a_to_do_from_a_selection(app):
    message = app.todos.get(LEASE).message
    (added,) = app.triage.add_from(message, Span(0, 31)).added
    todo = app.todos.get(added)
    assert (todo.title, todo.kind, todo.state) == ("The landlord in Zürich called", "request", "accepted")
    assert (todo.person, todo.message, sources(app, todo)) == (DANA, message, ["The landlord in Zürich called."])
    for span in (Span(3, 4), Span(5, 5), Span(-5, 3), Span(0, 999)):
        with pytest.raises(UserError, match="Select"):
            app.triage.add_from(message, span)


def test_changing_the_sources(app):
    todo = app.todos.get(LEASE)
    first, _, last = app.mailbox.sentences(todo.message)
    app.triage.set_sources(LEASE, todo.message, [last, first])
    assert sources(app, todo, "trigger") == ["It is on your desk."]
    assert sources(app, todo, "support") == ["The landlord in Zürich called."]
    with pytest.raises(UserError, match="own thread"):
        app.triage.set_sources(QUOTE, todo.message, [first])


@pytest.mark.parametrize("seed", range(6))
def test_undo_walks_back_through_any_steps(app, seed):
    chance = random.Random(seed)
    triage = app.triage

    def some():
        return chance.sample([todo.id for todo in everything(app)] or [LEASE], 1) + chance.sample([SLIDES, QUOTE], 1)

    def state():
        todos = [todo._replace(revision=0) for todo in everything(app)]
        return todos, app.todos.sources([todo.id for todo in todos]), triage.muted(), views(app, search="word")

    steps = [
        lambda: triage.accept(some()),
        lambda: triage.done(some()),
        lambda: triage.dismiss(some(), chance.choice([None, "not_mine"])),
        lambda: triage.snooze(some(), chance.choice([None, date(2026, 6, 1)])),
        lambda: triage.edit(some()[0], title=f"Word {chance.random()}", due=chance.choice(["", "2026-07-01"])),
        lambda: triage.set_sources(LEASE, 1, [Span(0, chance.randint(5, 30))]),
        lambda: triage.add("Word by hand"),
        lambda: triage.add_from(1, Span(0, 12)),
        lambda: triage.mute([chance.choice([DANA, TOM]).address]),
        lambda: triage.unmute([DANA.address, TOM.address]),
    ]
    history = []
    for step in chance.sample(steps * 2, 2 * len(steps)):
        before = state()
        with suppress(UserError):  # Closed to-dos cannot be snoozed.
            if (changes := step()).label:
                history.append((before, changes))
    assert len(history) > 10
    for before, changes in reversed(history):
        after, undone = state(), triage.undo()
        assert (undone.label, state()) == (changes.label, before)
        assert {todo.id for todo in set(before[0]) ^ set(after[0])} <= undone.todos & changes.todos
    assert triage.undoable() is None


def test_a_follow_up_is_a_draft_that_mail_cannot_add_headers_to(app):
    sender = Person("Tom", "tom?bcc=spy@example.org")
    asked = mail(sender, ME, "I'll send a quote.", subject="RE: Roof&bcc=spy@example.org\r\nBcc: x", message_id="q@x")
    (todo,) = app.intake.add([asked]).added
    link = urlsplit(app.todos.follow_up(todo))
    draft = parse_qs(link.query)
    assert (link.scheme, link.path) == ("mailto", "tom%3Fbcc%3Dspy@example.org")
    assert "> I'll send a quote." in draft.pop("body")[0]
    assert draft == {"subject": ["Re: Roof&bcc=spy@example.org Bcc: x"], "in-reply-to": ["<q@x>"]}
