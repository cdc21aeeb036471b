"""How much two short texts have in common: unstemmed ROUGE."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = frozenset(["a", "an", "and", "for", "in", "is", "of", "on", "s", "the", "to", "with"])


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _FUNCTION_WORDS]


def f1(shared: float, a: float, b: float) -> float:
    return 2 * shared / (a + b) if shared else 0.0


def rouge_n(a: Sequence[str], b: Sequence[str], n: int = 1) -> float:
    x, y = (Counter(tuple(side[i : i + n]) for i in range(len(side) - n + 1)) for side in (a, b))
    return f1((x & y).total(), x.total(), y.total())


def rouge_l(a: Sequence[str], b: Sequence[str]) -> float:
    @cache
    def common(i: int, j: int) -> int:
        if i == len(a) or j == len(b):
            return 0
        return 1 + common(i + 1, j + 1) if a[i] == b[j] else max(common(i + 1, j), common(i, j + 1))

    return f1(common(0, 0), len(a), len(b))
