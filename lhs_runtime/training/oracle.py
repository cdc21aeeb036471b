"""The highlight labels of section 3.3 of the paper."""

from collections.abc import Sequence

from lhs_runtime.text.overlap import content_words, rouge_n, words

K = 3


def closest(texts: Sequence[str], target: str) -> list[int]:
    """The `K` texts with the highest ROUGE-1 against `target`, of those that share a content word with it."""
    wanted = content_words(target)
    scores = [rouge_n(words(text), wanted) for text in texts]
    return [n for n in sorted(range(len(texts)), key=lambda n: -scores[n])[:K] if scores[n] > 0]
