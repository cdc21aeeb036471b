"""The highlight labels of section 3.3 of the paper."""

from collections.abc import Sequence

from lhs_runtime.text.overlap import rouge_n, words

K = 3
_FUNCTION_WORDS = frozenset(["a", "an", "and", "for", "in", "is", "of", "on", "s", "the", "to", "with"])


def closest(texts: Sequence[str], target: str) -> list[int]:
    """The `K` texts with the highest ROUGE-1 against `target`, of those that share a content word with it."""
    wanted = [word for word in words(target) if word not in _FUNCTION_WORDS]
    scores = [rouge_n(words(text), wanted) for text in texts]
    return [n for n in sorted(range(len(texts)), key=lambda n: -scores[n])[:K] if scores[n] > 0]
