"""The model reads English only."""

import pycld2

from lhs_runtime.vocabulary import LINK

_SAMPLE = 4000
_LEAST_ENGLISH_PERCENT = 20


def other_language(text: str) -> str | None:
    """The name of the text's language, if it is surely not English. A few words are never sure."""
    prose = " ".join(word for word in text[:_SAMPLE].split() if word.isprintable() and not LINK.search(word))
    reliable, _, guesses = pycld2.detect(prose, isPlainText=True)
    english = sum(percent for _, code, percent, _ in guesses if code in ("en", "sco"))
    name, code, *_ = guesses[0]
    if not reliable or code == "un" or english >= _LEAST_ENGLISH_PERCENT:
        return None
    return str(name).replace("_", " ").title()
