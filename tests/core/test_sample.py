from datetime import UTC, datetime, timedelta

import pytest

from lhs_runtime.text.dates import resolve
from tests.core.letters import only
from todo_desktop.core.sample import write_thread
from todo_desktop.mail.reading import read_mail

SCRIPT = """From: Zoë Reyes <zoe@example.org>
To: Alex Morgan <alex@example.com>
Subject: Figures for {date +12}
Date: -3 09:14
State: accepted

Could you send them by {weekday +1}?
=====
From: Alex Morgan <alex@example.com>
To: Zoë Reyes <zoe@example.org>
Date: 0 16:40

Will do.
"""


@pytest.mark.parametrize("day", range(7))
def test_a_thread_reads_true_on_any_day(zone, day):
    now = datetime(2026, 12, 25, 8, tzinfo=UTC) + timedelta(day)
    (first, state), (second, _) = write_thread("figures", SCRIPT, now)
    ask, reply = read_mail(bytes(first)), read_mail(bytes(second))
    assert state == "accepted"
    assert resolve(ask.message.text.split("them ")[1][:-1], ask.message.date) == now.date() + timedelta(1)
    assert reply.message.subject == f"Re: Figures for {6 + day} January"
    assert (reply.message.date, reply.references) == (now, (ask.message_id,))
    assert (reply.message.text, reply.message.previous) == ("Will do.", ask.message.text)


def test_a_reply_to_an_accepted_to_do_is_still_news(app, model, monkeypatch, tmp_path):
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample" / "figures.txt").write_text(SCRIPT.replace("Will do.", "Attached."), "utf-8")
    monkeypatch.setattr("todo_desktop.core.sample.files", lambda _: tmp_path)
    model.finds("Could you send them", "recipient", "Send Zoë the figures")
    model.finds("Attached.", "done", "Send Zoë the figures")
    app.load_sample()
    assert (only(app).state, only(app).news) == ("accepted", "done")
