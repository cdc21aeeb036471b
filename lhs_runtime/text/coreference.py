"""Antecedents of third-person pronouns."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from lhs_runtime.text.mentions import Mention, noun_phrase
from lhs_runtime.text.parsing import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Token

Antecedents = dict[int, Mention]
"""By the offset at which the pronoun starts."""
Coreference = Callable[[str, Sequence[Sentence]], Antecedents]

PRONOUNS = {
    **dict.fromkeys(("he", "him", "she", "her"), "person"),
    **dict.fromkeys(("they", "them", "these", "those"), "several"),
    **dict.fromkeys(("it", "this", "that"), "thing"),
}
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "dative", "attr", "pobj", "conj"})


def nearest_mention(text: str, sentences: Sequence[Sentence]) -> Antecedents:
    """Give each pronoun the nearest earlier mention that fits it: a person, one thing or several."""
    antecedents: Antecedents = {}
    latest: dict[str, Mention] = {}
    for sentence in sentences:
        prominent: set[str] = set()
        for token in sentence.doc:
            if token.dep_ not in _ARGUMENTS:
                continue
            if token.tag_ in ("PRP", "DT") and (mention := latest.get(PRONOUNS.get(token.lower_, ""))):
                antecedents[sentence.starts[token.i]] = mention
            # "The draft for the board": a preposition's object does not displace a subject or object.
            elif (kind := _kind(token)) and not (token.dep_ == "pobj" and kind in prominent):
                latest[kind] = noun_phrase(sentence, token)
                if token.dep_ != "pobj":
                    prominent.add(kind)
    return antecedents


def _kind(token: "Token") -> str | None:
    if token.ent_type_ == "PERSON":
        return "person"
    return {"NN": "thing", "NNP": "thing", "NNS": "several", "NNPS": "several"}.get(token.tag_)
