"""Time the list's queries on a large store, with no model: python benchmarks/store.py [MESSAGES]

Threads have four messages and leave one to-do each, so the default is 40,000 messages and 10,000 to-dos.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from statistics import median

from lhs_runtime.types import Analysis, Message, ModelStatus, Person, Span, Task
from todo_desktop.core import App, View
from todo_desktop.core.inference import BATCH
from todo_desktop.mail.types import Mail

ME = Person("Alex", "alex@example.com")
ASK = "Please send the report."
PAGE = 200


class OneTaskAThread:
    status: ModelStatus | None = None

    def analyse(self, messages: Sequence[Message]) -> list[Analysis]:
        return [Analysis(tasks=(self._task(message),) if message.text.startswith(ASK) else ()) for message in messages]

    def _task(self, message: Message) -> Task:
        return Task(
            title=f"Send the report on {message.subject}",
            confidence=0.9,
            maybe=False,
            sources=(Span(0, len(ASK)),),
            due=message.date and message.date.date() + timedelta(days=100),
            doer="recipient",
            assignees=(ME.address,),
        )

    def close(self) -> None:
        pass


def mailbox(size: int, now: datetime) -> Iterator[Mail]:
    """Newest first, as a sync delivers it."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(5000)]
    for n in reversed(range(size)):
        thread, place = divmod(n, 4)
        message = Message(
            sender=Person(f"Person {thread % 300}", f"person{thread % 300}@example.org"),
            to=(ME,),
            subject=f"Matter {thread}",
            date=now - timedelta(minutes=10 * (size - n)),
            text=" ".join([ASK if place == 0 else "Hello.", *chance.choices(words, k=100)]),
        )
        ancestors = tuple(f"{earlier}@example.org" for earlier in range(n - place, n))
        yield Mail(message=message, fingerprint=str(n), message_id=f"{n}@example.org", references=ancestors)


def report(name: str, work: Callable[[], object], runs: int = 3) -> None:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name:<32}{median(times) * 1000:10.1f} ms")


def main(size: int) -> None:
    with App.temporary(model=OneTaskAThread()) as app:
        app.intake.set_addresses(None, [ME.address])
        mails = mailbox(size, app.now())

        def take_in_half() -> None:
            half = islice(mails, size // 2)
            while batch := list(islice(half, BATCH)):
                app.intake.add(batch)

        report("intake, first half", take_in_half, runs=1)
        report("intake, second half", take_in_half, runs=1)
        ids = [todo.id for todo in app.todos.view(View.ALL)]
        print(f"{app.mailbox.count():,} messages, {len(ids):,} to-dos")
        report("accept half of them", lambda: app.triage.accept(ids[::2]), runs=1)
        report("counts", app.todos.counts)
        for view in (View.REVIEW, View.TODAY, View.ASKED):
            report(f"{view}, first {PAGE}", partial(app.todos.view, view, limit=PAGE))
        report("every to-do", lambda: app.todos.view(View.ALL))
        for search in ("a", "person 17"):
            report(f"search for {search!r}", partial(app.todos.view, View.OPEN, search=search, limit=PAGE))
        report("sources and thread", lambda: (app.todos.sources(ids[:1]), app.mailbox.thread(1)))
        report("done and undo", lambda: (app.triage.done(ids[:1]), app.triage.undo()))
        report("skipped mail", lambda: app.mailbox.passed_over(skipped=True))
        report("mail without to-dos", lambda: app.mailbox.passed_over(skipped=False))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40_000)
