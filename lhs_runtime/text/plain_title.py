"""Something plain and true to say when the model is unsure of its title: the trigger's own words."""

import re
import textwrap
from typing import TYPE_CHECKING

from lhs_runtime.text.mentions import FIRST_PERSON, SECOND_PERSON, Perspective
from lhs_runtime.text.parsing import Sentence
from lhs_runtime.text.people import given_name
from lhs_runtime.text.triples import Clauses
from lhs_runtime.types import DOERS, Message, Span

if TYPE_CHECKING:
    from spacy.tokens import Token

_LIGHT_VERBS = frozenset({"be", "have", "do", "like", "love", "need", "want", "think", "know", "mind", "thank", "see"})
_ASIDES = frozenset({"advcl", "parataxis", "intj", "punct"})
_FEWEST_WORDS, _MOST_WORDS = 3, 14


def plain_title(message: Message, trigger: Sentence, label: str, due_words: Span | None) -> str:
    """The doer's clause in the imperative. Failing that, the sentence in quotation marks."""
    clauses = Clauses(trigger, Perspective(message), {})
    asked = label == "recipient"
    for verb in clauses.verbs() if label in DOERS else ():
        doers = [subject.person for subject in clauses.subjects(verb)]
        if _can_command(verb) and doers and all(doer and (doer != message.sender) == asked for doer in doers):
            words = _clause(clauses, verb, asked, due_words)
            if _FEWEST_WORDS <= len(words.split()) <= _MOST_WORDS:
                return words[0].upper() + words[1:]
            break
    quoted = textwrap.shorten(trigger.doc.text, 90, placeholder="…")
    return f"{'Reply to ' + given_name(message.sender) if asked else 'Follow up'}: “{quoted}”"


def _can_command(verb: "Token") -> bool:
    helpers = [child for child in verb.children if child.dep_ in ("aux", "neg", "mark")]
    # "Did you send it?" and "Don't send it" do not mean "Send it".
    changed = any(helper.norm_ in ("not", "never", "do", "did", "does", "if") for helper in helpers)
    asks_who_or_how = any(child.tag_.startswith("W") for child in verb.lefts)
    return verb.tag_ == "VB" and verb.lower_ not in _LIGHT_VERBS and not changed and not asks_who_or_how


def _clause(clauses: Clauses, verb: "Token", asked: bool, due_words: Span | None) -> str:
    """From the verb on, without asides or the deadline, and with the other party named."""
    sentence, parts = clauses.sentence, []
    tokens = [verb, *(t for child in verb.rights if child.dep_ not in _ASIDES for t in child.subtree)]
    for token in tokens:
        if due_words and due_words.overlap(sentence.locate(token, token)):
            continue
        people = clauses.perspective.people(sentence, token)
        if people and token.lower_ in (FIRST_PERSON if asked else SECOND_PERSON):
            parts.append(given_name(people[0]) + ("'s " if token.tag_ == "PRP$" else " "))
        else:
            parts.append(token.text + (token.whitespace_ or " " * (token.i + 1 not in {t.i for t in tokens})))
    return re.sub(r"(?:\s+(?:by|before|on|and|please)|\W)+$", "", "".join(parts))
