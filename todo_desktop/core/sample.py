"""The sample mailbox, dated so that it reads true on any day.

Each file of `resources/sample` is a thread, with `=====` between its messages. `Date: -3 09:14` is three days ago,
`{weekday +1}` and `{date +12}` count from today, and `State` triages a message's to-dos once they are found.
"""

import re
import tempfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from todo_desktop.store.types import View

if TYPE_CHECKING:
    from todo_desktop.core.app import App

OWNER = "alex@example.com"

_DAY = re.compile(r"\{(weekday|date) ([+-]?\d+)\}")
# The mail is English whatever the locale is, which rules out strftime.
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def load_sample(app: "App") -> None:
    scripts = sorted((files("todo_resources") / "sample").iterdir(), key=lambda script: script.name)
    written = [
        pair
        for script in scripts
        if script.name.endswith(".txt")
        for pair in write_thread(script.name.removesuffix(".txt"), script.read_text("utf-8"), app.now())
    ]
    # The rest arrives after the triage, as it would in life. Accepting would otherwise answer its "Looks done".
    triaged = [(mail, state) for mail, state in written if state]
    stored = _import(app, [mail for mail, _ in triaged])
    states = {message: state for message, (_, state) in zip(stored, triaged, strict=True)}
    found = app.todos.view(View.ALL)

    def marked(*wanted: str) -> list[int]:
        return [todo.id for todo in found if todo.message and states[todo.message] in wanted]

    app.triage.accept(marked("accepted", "snoozed"))
    app.triage.done(marked("done"))
    app.triage.snooze(marked("snoozed"), app.now().date() + timedelta(days=3))
    _import(app, [mail for mail, state in written if not state])


def write_thread(name: str, script: str, now: datetime) -> Iterator[tuple[EmailMessage, str | None]]:
    """Each message, and its `State`."""
    parts = re.split(r"^=====\s*\n", _DAY.sub(lambda match: _day(match, now.date()), script), flags=re.MULTILINE)
    ids = [f"<{name}.{n}@sample.example>" for n in range(len(parts))]
    subject, quote = "", ""
    for n, part in enumerate(parts):
        draft = HeaderParser().parsestr(part)
        days, clock = draft["Date"].split()
        date_ = datetime.combine(now.date() + timedelta(int(days)), time.fromisoformat(clock)).astimezone()
        subject = subject or draft["Subject"]
        headers = {"Subject": f"Re: {subject}", "In-Reply-To": ids[n - 1], "References": " ".join(ids[:n])} if n else {}
        headers |= dict(draft.items()) | {"Message-ID": ids[n], "Date": format_datetime(min(date_, now))}
        state = headers.pop("State", None)
        mail = EmailMessage()
        for header, value in headers.items():
            mail[header] = " ".join(value.split())
        body = part.partition("\n\n")[2].strip()
        mail.set_content(f"{body}\n\n{quote}")
        quote = f"On {headers['Date']}, {headers['From']} wrote:\n" + re.sub(r"(?m)^", "> ", body)
        yield mail, state


def _import(app: "App", mails: list[EmailMessage]) -> tuple[int, ...]:
    with tempfile.TemporaryDirectory(dir=app.home) as folder:
        paths = [Path(folder, f"{n}.eml") for n in range(len(mails))]
        for path, mail in zip(paths, mails, strict=True):
            path.write_bytes(bytes(mail))
        return app.intake.import_paths(paths, [OWNER]).messages


def _day(match: re.Match[str], today: date) -> str:
    day = today + timedelta(int(match[2]))
    return _WEEKDAYS[day.weekday()] if match[1] == "weekday" else f"{day.day} {_MONTHS[day.month - 1]}"
