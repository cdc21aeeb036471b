"""Bringing the stored to-dos of a thread into line with its mail."""

from collections.abc import Collection

from todo_desktop.core.changes import Changes
from todo_desktop.core.errands import errands_of
from todo_desktop.store import addresses, suggestions, todos
from todo_desktop.store.database import Connection


def suggest(db: Connection, threads: Collection[int], now: float) -> Changes:
    """A to-do keeps its id for as long as one of its tasks remains. Nothing that the user did is touched."""
    mine = addresses.own(db)
    touched: set[int] = set()
    added: set[int] = set()
    for thread in sorted(threads):
        errands = errands_of(suggestions.letters(db, thread), mine)
        links = suggestions.links(db, thread)
        spare = set(links.values()) - {errand.claim.todo for errand in errands if errand.claim}
        for errand in errands:
            if (suggestion := errand.suggestion(mine)) is None:
                continue
            if errand.claim:
                todo = errand.claim.todo
            elif earlier := spare & {links.get(finding) for finding in suggestion.evidence}:
                spare.remove(todo := min(earlier))
            else:
                added.add(todo := todos.create(db, now))
            if suggestions.save(db, todo, suggestion):
                todos.update(db, todo, {}, now)
                touched.add(todo)
        todos.delete(db, spare)
        touched |= spare
    return Changes(todos=frozenset(touched), added=frozenset(added))
