"""Noun phrases, and the message's point of view: "I" is the sender and "you" the recipients."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lhs_runtime.text.parsing import Sentence
from lhs_runtime.text.people import calling_names, given_name, name_keys
from lhs_runtime.types import Message, Person, Span

if TYPE_CHECKING:
    from spacy.tokens import Token

FIRST_PERSON = frozenset({"i", "me", "my", "myself", "we", "us", "our", "ourselves"})
SECOND_PERSON = frozenset({"you", "your", "yourself", "yourselves", "u"})
_MOST_ADDRESSEES = 3
_MODIFIERS = frozenset({"compound", "amod", "nummod", "nmod", "poss"})


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    spans: tuple[Span, ...]
    """The words that stand for it: its own, and those of its antecedent."""
    person: Person | None = None


def noun_phrase(sentence: Sentence, head: "Token") -> Mention:
    """The head with the modifiers before it. Determiners are left out, so that repeats merge."""
    first = min((c.left_edge for c in head.lefts if c.dep_ in _MODIFIERS), key=lambda t: t.i, default=head)
    return Mention(sentence.doc[first.i : head.i + 1].text, (sentence.locate(first, head),))


class Perspective:
    def __init__(self, message: Message) -> None:
        self.sender = message.sender
        self._to = message.to[:_MOST_ADDRESSEES]
        people = (message.sender, *message.to[:50], *message.cc[:50])
        self._by_name = {name: person for person in reversed(people) for name in calling_names(person)}

    def addressees(self, sentence: Sentence) -> tuple[Person, ...]:
        """Who "you" is: the recipient whose name opens the sentence, or else those in To."""
        called = self.named(sentence.doc[0])
        return (called,) if called and called != self.sender else self._to

    def named(self, token: "Token") -> Person | None:
        return self._by_name.get("".join(name_keys(token.text))) if token.tag_ == "NNP" else None

    def people(self, sentence: Sentence, token: "Token") -> tuple[Person, ...]:
        """The people in the headers that a pronoun or name refers to."""
        if token.lower_ in FIRST_PERSON and token.text != "US":
            return (self.sender,)
        if token.lower_ in SECOND_PERSON:
            return self.addressees(sentence)
        person = self.named(token)
        return (person,) if person else ()


def as_mentions(people: tuple[Person, ...], spans: tuple[Span, ...]) -> list[Mention]:
    return [Mention(given_name(person), spans, person) for person in people]
