"""Section 3.5: other names for the same people, in message and title, so that names are copied, not recalled."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

from lhs_runtime.text.people import name_words
from lhs_runtime.training.corpus import Record

Rename = Callable[[str], str]

_LETTERS = re.compile(r"[^\W\d_]{3,}")
_ALSO_WORDS = frozenset({"Will", "May", "Mark", "Bill", "June", "April", "Mom", "Mum", "Dad", "All", "The", "Team"})


@dataclass(frozen=True, slots=True)
class Names:
    given: list[str]
    family: list[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        """From the files of the 1990 US Census, commonest first."""

        def column(name: str, count: int) -> list[str]:
            return [line.split()[0].capitalize() for line in (folder / name).read_text().splitlines()[:count]]

        return cls(column("dist.female.first", 2000) + column("dist.male.first", 1200), column("dist.all.last", 8000))

    def renaming(self, record: Record, random: Random) -> Rename:
        """Names that share a word keep sharing one, which is the paper's clustering."""
        message = record.message
        people = (*message.to[:8], *message.cc[:8], *([] if record.category == "bulk" else [message.sender]))
        new: dict[str, str] = {}
        for person in people:
            for position, word in enumerate(name_words(person)):
                if word.istitle() and word not in _ALSO_WORDS:
                    new.setdefault(word, random.choice(self.family if position else self.given))
        return lambda text: _LETTERS.sub(lambda word: new.get(word[0], word[0]), text)
