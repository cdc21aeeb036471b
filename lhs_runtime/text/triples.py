"""Who does what: subject-predicate-object triples from statements, questions and imperatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import TYPE_CHECKING

from lhs_runtime.text.coreference import Antecedents, Coreference, nearest_mention
from lhs_runtime.text.mentions import Mention, Perspective, as_mentions, noun_phrase
from lhs_runtime.text.parsing import Sentence
from lhs_runtime.types import Message, Span

if TYPE_CHECKING:
    from spacy.tokens import Token

MOST_PER_SENTENCE = 12
_NOT_PREDICATES = frozenset({"aux", "auxpass", "amod", "compound", "prep"})
_OBJECTS = frozenset({"dobj", "dative", "attr", "acomp", "oprd"})


@dataclass(frozen=True, slots=True)
class Triple:
    subject: Mention
    predicate: Mention
    object: Mention | None
    sentence: Span


def extract_triples(
    message: Message, sentences: Sequence[Sentence], coreference: Coreference = nearest_mention
) -> list[Triple]:
    perspective, antecedents = Perspective(message), coreference(message.text, sentences)
    return [
        triple
        for sentence in sentences
        for triple in islice(Clauses(sentence, perspective, antecedents).triples(), MOST_PER_SENTENCE)
    ]


@dataclass(frozen=True, slots=True)
class Clauses:
    """One sentence, read in the third person."""

    sentence: Sentence
    perspective: Perspective
    antecedents: Antecedents

    def verbs(self) -> list["Token"]:
        return [t for t in self.sentence.doc if t.tag_.startswith("VB") and t.dep_ not in _NOT_PREDICATES]

    def triples(self) -> Iterator[Triple]:
        for verb in self.verbs():
            pairs: list[tuple[Mention, Mention | None]] = [*self._objects(verb)]
            for subject, (predicate, object_) in product(self.subjects(verb), pairs or [(self._predicate(verb), None)]):
                yield Triple(subject, predicate, object_, self.sentence.span)

    def subjects(self, verb: "Token") -> list[Mention]:
        if own := _children(verb, {"nsubj", "nsubjpass"}):
            return self._mentions(own[0])
        if verb.dep_ == "xcomp" and (controller := _children(verb.head, {"dobj"})):
            return self._mentions(controller[0])
        if verb.dep_ in ("acl", "relcl"):
            return self._mentions(verb.head)
        if verb.dep_ in ("conj", "xcomp", "advcl") and (inherited := self.subjects(verb.head)):
            return inherited
        # A bare verb is an imperative, unless "will" shows that the sender has dropped an "I".
        dropped_i = verb.tag_ != "VB" or any(aux.tag_ == "MD" for aux in _children(verb, {"aux"}))
        people = (self.perspective.sender,) if dropped_i else self.perspective.addressees(self.sentence)
        return as_mentions(people, ())

    def _objects(self, verb: "Token") -> Iterator[tuple[Mention, Mention]]:
        for child in verb.children:
            if inner := _children(child, {"pobj"}):
                yield from product([self._predicate(verb, child)], self._mentions(inner[0]))
            elif child.dep_ in _OBJECTS:
                yield from product([self._predicate(verb)], self._mentions(child))

    def _predicate(self, verb: "Token", *preposition: "Token") -> Mention:
        helpers = [t for t in _children(verb, {"aux", "auxpass", "neg", "prt"}) if t.tag_ != "TO"]
        tokens = sorted([*helpers, verb, *preposition], key=lambda token: token.i)
        return Mention(" ".join(t.norm_ for t in tokens), tuple(self.sentence.locate(t, t) for t in tokens))

    def _mentions(self, head: "Token") -> list[Mention]:
        found = []
        for token in (head, *(t for t in head.conjuncts if t.i > head.i)):
            phrase = noun_phrase(self.sentence, token)
            if people := self.perspective.people(self.sentence, token):
                found += as_mentions(people, phrase.spans)
            elif antecedent := self.antecedents.get(self.sentence.starts[token.i]):
                found.append(Mention(antecedent.text, phrase.spans + antecedent.spans))
            else:
                found.append(phrase)
        return found


def _children(token: "Token", labels: set[str]) -> list["Token"]:
    return [child for child in token.children if child.dep_ in labels]
