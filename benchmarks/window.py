"""How long the window takes over a key press: `python -m benchmarks.window [TODOS [MESSAGES]]`. It needs Dovecot.

A stand-in model fills the list. The keys are then timed idle, and while MESSAGES more are synced from Dovecot and read
by the shipped model. "Blocked" ends when the key's first effect is painted, "complete" when no answer is outstanding.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import formatdate
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lhs_runtime.types import Analysis, Message, Person, Span, Task
from tests.servers.dovecot import Dovecot
from tests.servers.tokens import TokenServer
from todo_desktop.core import App, View
from todo_desktop.mail.types import Mail
from todo_desktop.ui.app import Desktop

ME = Person("Alex Morgan", "alex@example.com")
TEXT = "Please send the report.\n\n" + "The rest of this message is about as long as a usual one. " * 12
KEYS = {"j": "move", "k": "move", "a": "accept"} | dict.fromkeys("2351", "change of view")
ROUNDS = 20
PAUSE_MS = 100


class OneRequestEach:
    status = None

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]:
        return [Analysis(tasks=(self._task(message),)) for message in messages]

    def _task(self, message: Message) -> Task:
        return Task(
            title=f"Send {message.subject}",
            confidence=0.9,
            maybe=False,
            sources=(Span(0, 23),),
            due=message.date and message.date.date() + timedelta(days=100),
            doer="recipient",
            assignees=(ME.address,),
        )

    def close(self) -> None:
        pass


def mails(number: int) -> Iterator[Mail]:
    for n in range(number):
        sender, written = Person(f"Sender {n}", f"{n}@example.org"), datetime.now().astimezone() - timedelta(n % 200)
        message = Message(sender=sender, to=(ME,), subject=f"report {n}", date=written, text=f"{TEXT}{n}")
        yield Mail(message=message, fingerprint=str(n), message_id=f"{n}@example.org")


def html_mail(n: int, to: str) -> bytes:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"], mail["Date"] = f"new{n}@example.org", to, f"Form {n}", formatdate()
    mail.set_content(f"<p>{TEXT}</p><blockquote>{'<p><b>Earlier</b> words.</p>' * 50}</blockquote>", subtype="html")
    return bytes(mail)


def pause() -> None:
    loop = QEventLoop()
    QTimer.singleShot(PAUSE_MS, loop.quit)
    loop.exec()


def press(desktop: Desktop, key: str) -> tuple[float, float]:
    pause()
    start = time.perf_counter()
    QTest.keyClick(desktop.window.board.list, Qt.Key(ord(key.upper())))
    QApplication.processEvents()
    blocked = time.perf_counter()
    while desktop.session.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    return 1000 * (blocked - start), 1000 * (time.perf_counter() - start)


def measure(desktop: Desktop, condition: str, holds: Callable[[], bool]) -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in KEYS.values()}
    press(desktop, "1")
    for key in cycle(KEYS):
        timing = press(desktop, key)
        if not holds() or len(times["accept"]) == ROUNDS:
            break
        times[KEYS[key]].append(timing)
    for name, pairs in times.items():
        series = [sorted(each) for each in zip(*pairs, strict=True)]
        figures = (f"{ms[len(ms) // 2]:5.0f} {ms[len(ms) * 95 // 100]:5.0f}" for ms in series)
        print(f"{condition:8} {name:15} {len(pairs):5}", *figures, sep="   ")


def main(todos: int = 10_000, messages: int = 2000) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    with ExitStack() as closing:
        home = Path(closing.enter_context(tempfile.TemporaryDirectory()))
        with App(home, model=OneRequestEach()) as app:
            app.intake.set_addresses(None, [ME.address])
            app.intake.add(list(mails(todos)))
            app.triage.accept([todo.id for todo in app.todos.view(View.ALL)[::2]])
        closing.callback((tokens := TokenServer()).stop)
        closing.callback((dovecot := Dovecot(f"{tokens.url}/info?token=")).stop)
        mailbox = dovecot.new_mailbox()
        mailbox.deliver_all([html_mail(n, mailbox.address) for n in range(messages)])
        app = closing.enter_context(App(home))
        closing.callback((desktop := Desktop(app)).close)
        desktop.window.summon()
        QTest.qWaitForWindowActive(desktop.window)
        print("milliseconds: median, p95  keys       blocked      complete")
        measure(desktop, "idle", lambda: True)
        app.accounts.add(mailbox.account())
        app.sync.start()
        while not (status := app.sync.statuses()[0]).done:
            if status.problem:
                sys.exit(status.problem)
            pause()
        measure(desktop, "syncing", lambda: app.sync.statuses()[0].state == "syncing")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
