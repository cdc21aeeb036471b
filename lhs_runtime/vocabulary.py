"""Words to tokens, one word at a time, so that a word has the same tokens in a message and in a title."""

import re
from functools import lru_cache

from anyascii import anyascii
from tokenizers import Tokenizer

Tokens = tuple[int, ...]

MOST_TOKENS = 16
"""Of one word. The model reads only the start of a longer one."""
SUFFIXES = ("'s", ",")
"""What a title may add to a word."""

LINK = re.compile(r"https?://|www\.", re.IGNORECASE)
_RULE = re.compile(r"([^\w\s])\1{3,}|_{4,}")
_CORE = re.compile(r"[$€£¥₹#]?[^\W_](?:.*[^\W_])?[%+€]*")


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.encode = lru_cache(maxsize=50_000)(self._encode)
        self.start = 0
        """Opens a title: `<pad>` for T5 and `<s>` for BART."""
        self.end = tokenizer.encode("</s>", add_special_tokens=False).ids[-1]
        self.opening: Tokens = (0,) if tokenizer.id_to_token(0) == "<s>" else ()
        """What the backbone expects before its input."""
        self.separator = self._attached(";")[0]
        """Stands between two titles for one sentence."""
        self.suffixes = {suffix: self._attached(suffix) for suffix in SUFFIXES}

    def _encode(self, word: str) -> Tokens:
        """The model reads ASCII. Titles get each word's own spelling back from the message."""
        spelling = "link" if LINK.search(word) else _RULE.sub("--", anyascii(word[:100]))
        # Spaces around "<" keep mail from spelling one of the tokenizer's special tokens.
        ids = self.tokenizer.encode(" " + spelling.replace("<", "< "), add_special_tokens=False).ids
        return tuple(ids[:MOST_TOKENS]) or self.encode("-")

    def _attached(self, suffix: str) -> Tokens:
        return self.encode("cat" + suffix)[len(self.encode("cat")) :]

    def encode_titles(self, titles: list[str]) -> list[int]:
        ids: list[int] = []
        for title in titles:
            for word, suffixes in title_words(title):
                ids += self.encode(word)
                ids += [token for suffix in suffixes for token in self.suffixes[suffix]]
            ids.append(self.separator)
        return [*ids[:-1], self.end]


def core(word: str) -> str:
    """A word without the punctuation around it."""
    match = _CORE.search(word)
    return match[0].replace("’", "'") if match else word * (word == "&")


def title_words(title: str) -> list[tuple[str, list[str]]]:
    """Each word of a title with its suffixes. The verb loses its capital, so that it can be copied."""
    words = []
    for word in (title[:1].lower() + title[1:] if title[1:2].islower() else title).split():
        if stem := core(word).removesuffix("'s"):
            words.append((stem, ["'s"] * (stem != core(word)) + [","] * word.endswith(",")))
    return words
