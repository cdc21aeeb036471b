"""Which messages belong to one conversation, and in what order. Neither depends on the order of arrival."""

import re
from collections.abc import Collection, Iterator

from todo_desktop.mail.types import Mail
from todo_desktop.store.suggestions import Letter

_REPLY = re.compile(
    r"\s*(?:\[[^\]]{1,40}\]\s*)?(?:re|aw|sv|vs|antw|odp|res|rif|r)\s?(?:\[\d+\])?\s?:\s*", re.IGNORECASE
)
_TAG = re.compile(r"^\s*\[[^\]]{1,40}\]")
_MOST_KEYS = 20


def bare_subject(subject: str) -> str:
    start = 0
    while prefix := _REPLY.match(subject, start):
        start = prefix.end()
    return " ".join(subject[start:].split())


def thread_keys(mail: Mail) -> dict[str, bool]:
    """Each key that the message holds, and whether it seeks the other holders.

    A message seeks its ancestors and only answers to its own id, so two that merely share an id stay apart.
    A reply that names no ancestor seeks the mail with its subject between the same two people.
    """
    message = mail.message
    keys = {f"<{mail.message_id}>": False} if mail.message_id else {}
    keys |= {f"<{ancestor}>": True for ancestor in (*mail.references[:1], *mail.references[-_MOST_KEYS:])}
    if subject := _TAG.sub("", bare_subject(message.subject)).strip().casefold()[:200]:
        orphan = not mail.references and bool(_REPLY.match(message.subject))
        for n, person in enumerate((*message.to, *message.cc)[:_MOST_KEYS]):
            pair = " ".join(sorted((message.sender.address, person.address)))
            keys.setdefault(f"{pair} {subject}", orphan and n == 0)
    return keys


def in_order(letters: Collection[Letter]) -> Iterator[tuple[Letter, Letter | None]]:
    """Each letter with the one that it answers. Oldest first, but never before its parent, whatever the clocks say."""
    by_time = sorted(letters, key=lambda letter: (letter.written, len(letter.ancestors), letter.fingerprint))
    by_id = {letter.message_id: letter for letter in reversed(by_time)}
    parents = {
        letter.id: next((by_id[name] for name in reversed(letter.ancestors) if name in by_id), None)
        for letter in by_time
    }
    seen: set[int] = set()
    latest = None
    for first in by_time:
        line = []
        letter: Letter | None = first
        while letter and letter.id not in seen:
            seen.add(letter.id)
            line.append(letter)
            letter = parents[letter.id]
        for letter in reversed(line):
            yield letter, parents[letter.id] if letter.ancestors else latest
            latest = letter
