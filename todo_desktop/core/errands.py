"""From what the model found in each message to what a whole thread leaves to do.

The thread is always replayed from its start, so the result is the same in whatever order its messages arrived.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from lhs_runtime.ownership import Kind, kind_for
from lhs_runtime.text.people import name_keys, name_words
from lhs_runtime.types import Change, Finding, Person, Task, Update
from todo_desktop.core.threads import in_order
from todo_desktop.core.wording import Wording
from todo_desktop.store.suggestions import Claim, Letter, Pick, Prediction, Suggestion
from todo_desktop.store.types import Due

_ME = ""
"""Stands for any of the user's addresses."""
_MOST_ERRANDS, _MOST_WORDINGS = 100, 5
"""A message is compared with only the latest of a thread's errands, and of the times that each was asked for."""
_ALIKE = 0.6


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Mention:
    """One place where a thread speaks of an errand."""

    id: int | None
    """Of the prediction. None where the user picked the sentence."""
    found: Finding
    letter: Letter
    answers: Letter | None
    claim: Claim | None
    kind: Kind | None
    """None for an update, and for a task that is no business of the user's."""
    sender: str
    doers: frozenset[str]
    askers: frozenset[str]
    audience: frozenset[str]
    title: Wording
    sentence: Wording

    @property
    def leans_on_parent(self) -> bool:
        """As "Will do" and "Done" do: nothing of the title is in the sentence itself."""
        return not (self.title.words - {self.title.verb}) & self.sentence.words


@dataclass(slots=True, eq=False)
class Errand:
    """One piece of work, however often the thread comes back to it."""

    mentions: list[Mention] = field(default_factory=list)
    tasks: list[Mention] = field(default_factory=list)
    """The first and the latest of the mentions that are no updates."""
    letters: set[int] = field(default_factory=set)
    claim: Claim | None = None
    doers: frozenset[str] = frozenset()
    due: Due | None = None
    previous_due: Due | None = None
    news: tuple[Change, int | None] | None = None

    def take(self, mention: Mention) -> None:
        found = mention.found
        self.mentions.append(mention)
        self.letters.add(mention.letter.id)
        if isinstance(found, Update):
            self.news = found.change, mention.id
            if found.change == "moved":
                self._move(found.due)
            return
        self.tasks.append(mention)
        del self.tasks[1:-_MOST_WORDINGS]
        self.claim = self.claim or mention.claim
        self.doers |= mention.doers
        if not (found.maybe and self.due):
            self._move(found.due)
        if not found.maybe and self.news and self.news[0] != "moved":
            self.news = None  # Asked for or promised again, so it is not over.

    def suggestion(self, mine: Collection[str]) -> Suggestion | None:
        """None if it is no business of the user's."""
        tasks = [mention for mention in self.mentions if isinstance(mention.found, Task)]
        own = [task for task in tasks if task.kind] or (tasks if self.claim else [])
        if not own:
            return None
        first = own[0]
        clearest = next((task for task in own if not task.found.maybe), first)
        cited = self.mentions[self.mentions.index(first) :]
        news, news_finding = self.news or (None, None)
        return Suggestion(
            message=first.letter.id,
            finding=clearest.id,
            subject=first.letter.message.subject,
            person=_other_party(first, mine),
            incoming=all(task.sender != _ME for task in own),
            kind=first.kind or "request",
            title=clearest.found.title,
            due=self.due,
            previous_due=self.previous_due,
            confidence=max(task.found.confidence for task in own),
            maybe=clearest.found.maybe,
            last_mail=max(mention.letter.written for mention in cited),
            news=news,
            news_finding=news_finding,
            evidence=[mention.id for mention in cited if mention.id],
        )

    def is_addressed_by(self, mention: Mention) -> bool:
        return mention.answers is not None and mention.answers.id in self.letters

    def may_be_done_by(self, address: str) -> bool:
        """Someone who was not written to may answer for a list or an alias, but never for the user."""
        stranger = all(address not in task.audience for task in self.tasks)
        return address in self.doers or (stranger and _ME not in (address, *self.doers))

    def _move(self, due: Due | None) -> None:
        if due is None or due == self.due or (isinstance(self.due, datetime) and self.due.date() == due):
            return
        adds_the_hour = isinstance(due, datetime) and due.date() == self.due
        if not adds_the_hour:
            self.previous_due = self.due
        self.due = due


def errands_of(letters: Collection[Letter], mine: Collection[str]) -> list[Errand]:
    names = {
        key
        for letter in letters
        for person in (letter.message.sender, *letter.message.to[:10], *letter.message.cc[:10])
        for key in name_keys(" ".join(name_words(person)[:1]))
    }
    errands: list[Errand] = []
    claimed: dict[int, Errand] = {}
    for letter, answers in in_order(letters):
        items: list[Prediction | Pick] = [*letter.picks, *letter.predictions]
        mentions = [_mention(item, letter, answers, mine, names) for item in items]
        updates = [mention for mention in mentions if isinstance(mention.found, Update) and not mention.found.maybe]
        tasks = [mention for mention in mentions if isinstance(mention.found, Task)]
        recent = errands[-_MOST_ERRANDS:]
        updated = _pair(updates, recent, _update_fit)
        free = [task for task in tasks if task.id and not (task.claim and task.claim.todo in claimed)]
        repeated = _pair(free, recent, _task_fit)
        for update in updates:
            if update.id in updated:
                updated[update.id].take(update)
        for task in tasks:
            errand = (claimed.get(task.claim.todo) if task.claim else None) or repeated.get(task.id)
            if errand is None:
                errands.append(errand := Errand())
            errand.take(task)
            if errand.claim:
                claimed[errand.claim.todo] = errand
    return errands


def _pair(
    mentions: Sequence[Mention], errands: Sequence[Errand], fit: Callable[[Mention, Errand], float | None]
) -> dict[int | None, Errand]:
    """One to one, the best fits first. `fit` is None where the two cannot be about the same work."""
    ranked = []
    for m, mention in enumerate(mentions):
        fits = {e: score for e, errand in enumerate(errands) if (score := fit(mention, errand)) is not None}
        addressed = [e for e in fits if errands[e].is_addressed_by(mention)]
        if not any(fits.values()) and len(addressed) == 1 and _is_bare_answer(mention, errands[addressed[0]]):
            fits[addressed[0]] = 0.01  # The model's title is off, but there is only one thing that it can mean.
        ranked += [
            (score, mention.sender in errands[e].doers, e in addressed, e, -m) for e, score in fits.items() if score
        ]
    pairs: dict[int | None, Errand] = {}
    for *_, e, m in sorted(ranked, reverse=True):
        if mentions[-m].id not in pairs and errands[e] not in pairs.values():
            pairs[mentions[-m].id] = errands[e]
    return pairs


def _task_fit(task: Mention, errand: Errand) -> float | None:
    if task.claim and errand.claim:
        return None
    if errand.claim and errand.claim.finished and task.letter.written > errand.claim.finished:
        return None  # Asked again after the user had finished it: that is new work.
    if not (any(map(errand.may_be_done_by, task.doers)) if _is_promise(task) else task.doers & errand.doers):
        return None
    likeness = max(task.title.likeness(earlier.title) for earlier in errand.tasks)
    accepts = _is_promise(task) and any(
        earlier.letter is task.answers and not _is_promise(earlier) for earlier in errand.tasks
    )
    quotes = len(task.sentence.words) > 2 and any(task.sentence == earlier.sentence for earlier in errand.tasks)
    same = (
        any(task.title.restates(earlier.title) for earlier in errand.tasks)
        or (accepts and (likeness >= _ALIKE or task.leans_on_parent))
        or quotes
    )
    return likeness if same else 0


def _update_fit(update: Mention, errand: Errand) -> float | None:
    assert isinstance(update.found, Update)
    change = update.found.change
    by_doer = errand.may_be_done_by(update.sender)
    if not (by_doer or change == "cancelled" or any(update.sender in task.askers for task in errand.tasks)):
        return None
    likeness = max(update.title.likeness(task.title) for task in errand.tasks)
    if any(update.title.restates(task.title) for task in errand.tasks):
        return likeness
    if not by_doer and (change == "done" or all(update.title.is_for_others(task.title) for task in errand.tasks)):
        return None  # More likely about the sender's own work.
    return likeness if errand.is_addressed_by(update) or likeness >= _ALIKE else 0


def _is_promise(mention: Mention) -> bool:
    return isinstance(mention.found, Task) and mention.found.doer == "sender"


def _is_bare_answer(mention: Mention, errand: Errand) -> bool:
    answer = isinstance(mention.found, Update) or (_is_promise(mention) and not _is_promise(errand.tasks[-1]))
    return answer and mention.leans_on_parent


def _mention(
    item: Prediction | Pick, letter: Letter, answers: Letter | None, mine: Collection[str], names: Collection[str]
) -> Mention:
    def parties(addresses: Iterable[str]) -> frozenset[str]:
        return frozenset(_ME if address in mine else address or "?" for address in addresses)

    message = letter.message
    (sender,) = parties([message.sender.address])
    to = parties(person.address for person in message.to)
    found: Finding
    kind: Kind | None
    if isinstance(item, Pick):
        promised = (item.kind == "waiting") != (sender == _ME)
        found = Task(
            title=item.title, confidence=1, maybe=False, sources=(), doer="sender" if promised else "recipient"
        )
        kind, assignees = item.kind, to
    else:
        found = item.found
        kind = kind_for(found, message, mine) if isinstance(found, Task) else None
        assignees = parties(found.assignees) if isinstance(found, Task) else frozenset()
        promised = isinstance(found, Task) and found.doer == "sender"
    others = frozenset({sender}) if promised else (assignees or to) - {_ME}
    return Mention(
        id=None if isinstance(item, Pick) else item.id,
        found=found,
        letter=letter,
        answers=answers,
        claim=item.claim,
        kind=kind,
        sender=sender,
        doers=frozenset({_ME}) if kind in ("commitment", "request") else others,
        askers=to if promised else frozenset({sender}),
        audience=to | {sender} | parties(person.address for person in message.cc),
        title=Wording.of(found.title, names),
        sentence=Wording.of(found.sources[0].of(message.text) if found.sources else "", names),
    )


def _other_party(mention: Mention, mine: Collection[str]) -> Person | None:
    message = mention.letter.message
    others = [person for person in (message.sender, *message.to, *message.cc) if person.address not in mine]
    if mention.sender == _ME:
        others.sort(key=lambda person: person.address not in mention.doers)
    return others[0] if others else None
