"""A store as the first release wrote it. The file is never made again: every later release must open this one."""

import gzip
from datetime import date
from pathlib import Path

from tests.core.letters import DANA, ME, everything, mail, sources
from todo_desktop.core import App, View


def test_format_1_opens_with_everything_in_it(home, model, clock):
    home.mkdir()
    (home / "store.sqlite3").write_bytes(gzip.decompress(Path(__file__).with_name("format-1.sqlite3.gz").read_bytes()))
    model.finds("It is attached.", "done", "Send Dana the budget")
    with App(home, model=model, clock=clock) as app:
        budget, room, milk = everything(app)
        assert (budget.state, budget.title, budget.person) == ("accepted", "Budget for Dana", DANA)
        assert (budget.due, budget.previous_due) == (date(2026, 5, 11), date(2026, 5, 8))
        assert sources(app, budget) == ["Send me the budget by Friday.", "by Friday", "Monday will do."]
        assert (room.state, room.reason, milk.title) == ("dismissed", "not_mine", "Buy milk")
        assert (app.todos.view(View.ALL, search="milk"), app.triage.muted()) == ([milk], ["tom@example.org"])
        assert app.triage.undo().label == "Dismiss a to-do"
        app.intake.add([mail(ME, DANA, "It is attached.", hours=9, references=("budget@example.org",))])
        assert app.todos.get(budget.id).news == "done"
