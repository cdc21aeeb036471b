"""Numbered requests, and a model that finds one to-do in each."""

import os
import re
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP

from lhs_runtime.types import Analysis, Span, Task
from tests.scripted import ScriptedModel
from todo_desktop.core import View

POISON = "This sentence crashes the model."


def ago(days):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(days)


def letter(number, to, *, sender="Dana Reyes <dana@example.com>", days=0, text=None):
    message = EmailMessage(SMTP)
    message["From"], message["To"], message["Subject"] = sender, to, f"Crate {number}"
    message["Date"], message["Message-ID"] = ago(days), f"<crate-{number}@example.com>"
    message.set_content(text or f"Please weigh crate {number}.\n")
    return message


def errand(number, to, **options):
    return letter(number, to, **options).as_bytes()


def fill(mailbox, numbers, folder="INBOX"):
    mailbox.deliver_all([errand(number, mailbox.address) for number in numbers], folder)


def crates(app):
    """The number of each to-do, so that a missing or a second one shows."""
    return sorted(int(todo.subject.split()[-1]) for todo in app.todos.view(View.ALL))


def synced(app, days=None):
    [status] = app.sync.run(days)
    assert (status.state, status.problem, status.errors) == ("current", None, ())
    return status


class ErrandModel(ScriptedModel):
    def _analyse(self, message):
        if POISON in message.text:
            os._exit(139)
        found = re.search(r"Please weigh crate (\d+)\.", message.text)
        if not found:
            return Analysis()
        task = Task(
            title=f"Weigh crate {found[1]}",
            confidence=0.9,
            maybe=False,
            sources=(Span(*found.span()),),
            doer="recipient",
            assignees=tuple(person.address for person in message.to),
        )
        return Analysis(tasks=(task,))

    def numbers(self):
        return [int(message.subject.split()[-1]) for message in self.read]


def load(_settings):
    return ErrandModel()
