"""Mail for tests, without going through MIME."""

from datetime import UTC, datetime, timedelta
from itertools import count

from lhs_runtime.types import Message, Person
from todo_desktop.core import View
from todo_desktop.mail.types import Mail

ME = Person("Alex Morgan", "alex@example.com")
DANA = Person("Dana Reyes", "dana@example.org")
TOM = Person("Tom Okafor", "tom@example.org")
MONDAY = datetime(2026, 5, 4, 9, tzinfo=UTC)

_numbers = count()


def mail(sender, to, text, *, after=None, hours=1, cc=(), subject=None, **headers):
    """A reply to `after`, written `hours` later, or else a new thread."""
    number = next(_numbers)
    message = Message(
        sender=sender,
        to=(to,) if isinstance(to, Person) else tuple(to),
        cc=tuple(cc),
        subject=subject or (f"Re: {after.message.subject}" if after else f"Matter {number}"),
        date=(after.message.date if after else MONDAY) + timedelta(hours=hours),
        text=text,
    )
    usual = {
        "fingerprint": f"print{number}",
        "message_id": f"{number}@example.org",
        "references": (*after.references, after.message_id) if after else (),
    }
    return Mail(message=message, **usual | headers)


def everything(app):
    return app.todos.view(View.ALL)


def only(app):
    (todo,) = everything(app)
    return todo


def sources(app, todo, *roles):
    return [source.text for source in app.todos.sources([todo.id])[todo.id] if not roles or source.role in roles]


def add_account(app, address):
    with app.store.write() as db:
        account = db.execute("INSERT INTO accounts (address) VALUES (?)", (address,)).lastrowid
    app.intake.set_addresses(account, [address])
    return account
