"""How alike two titles are."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lhs_runtime.text.people import name_keys

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_FILLERS = frozenset(
    """a about an and any are as at back be by can do does for from has have he her him his how i if in into is it its
    know me my of on or our out over please s she so that the their them there these they this those to up us was we
    what when where whether which who will with would you your""".split()  # noqa: SIM905
)
_HANDING_OVER = frozenset(
    "send give get provide share forward email mail tell let deliver submit supply resend".split()  # noqa: SIM905
)
_HAND_OVER = "send"


@dataclass(frozen=True, slots=True)
class Wording:
    words: frozenset[str]
    """The stems that say what is to be done. All verbs of handing over count as one."""
    verb: str
    people: frozenset[str]

    @classmethod
    def of(cls, text: str, names: Collection[str]) -> "Wording":
        """The `names` of a thread's people are in most of its titles, so they are kept apart from the words."""
        keys = {word: "".join(name_keys(word)) for word in _WORD.findall(text.casefold()) if word not in _FILLERS}
        stems = [
            _HAND_OVER if word in _HANDING_OVER else _ENDING.sub("", word)
            for word, key in keys.items()
            if key not in names
        ]
        return cls(frozenset(stems), stems[0] if stems else "", frozenset(key for key in keys.values() if key in names))

    def is_for_others(self, other: "Wording") -> bool:
        """As "Send Dana the budget" and "Send Tom the budget" are."""
        return bool(self.people and other.people) and self.people.isdisjoint(other.people)

    def likeness(self, other: "Wording") -> float:
        """From 0 to 1. It is 0 when only the verb is shared, or when their numbers differ: "Q3 budget", "Q4 budget"."""
        if self.words and self.words == other.words:
            return 1
        shared = self.words & other.words
        if not shared - ({self.verb} & {other.verb}):
            return 0
        if _has_number(self.words - shared) and _has_number(other.words - shared):
            return 0
        return 2 * len(shared) / (len(self.words) + len(other.words))

    def restates(self, other: "Wording") -> bool:
        """One may say more than the other, but where each has words of its own, little else may differ."""
        nested = self.words <= other.words or other.words <= self.words
        return self.likeness(other) >= (0.5 if nested else 0.8) and not self.is_for_others(other)


def _has_number(words: Collection[str]) -> bool:
    return any(character.isdigit() for word in words for character in word)
