"""The model reads English only."""

from collections.abc import Iterable

import pycld2

from lhs_runtime.vocabulary import LINK

_SAMPLE = 4000
_FEWEST_WORDS = 5
_LEAST_ENGLISH_PERCENT = 20


def other_language(text: str) -> str | None:
    """The name of the text's language, if it is surely not English. A few words are never sure."""
    words = [word for word in text[:_SAMPLE].split() if word.isprintable() and not LINK.search(word)]
    if len(words) < _FEWEST_WORDS and text.isascii():
        return None
    # Foreign names do not make a message foreign, so the verdict must stand without the capitalised words.
    return _detect(word for word in words if not word[0].isupper()) and _detect(words)


def _detect(words: Iterable[str]) -> str | None:
    reliable, _, guesses = pycld2.detect(" ".join(words), isPlainText=True)
    english = sum(percent for _, code, percent, _ in guesses if code in ("en", "sco"))
    name, code, *_ = guesses[0]
    if not reliable or code == "un" or english >= _LEAST_ENGLISH_PERCENT:
        return None
    return str(name).replace("_", " ").title()
