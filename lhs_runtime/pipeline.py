"""From messages to findings. Only passages with a trigger are parsed and decoded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lhs_runtime.backends.base import Backend
from lhs_runtime.checkpoint import PARSER, Config
from lhs_runtime.features import (
    Arrays,
    Tokenised,
    batches_by_length,
    collate,
    encoder_arrays,
    graph_arrays,
    sigmoid,
    tokenise,
    trigger_arrays,
)
from lhs_runtime.passages import FIRST_SENTENCE, split_passages
from lhs_runtime.search import Hypothesis, search
from lhs_runtime.spelling import Speller, Words
from lhs_runtime.text.coreference import Coreference, nearest_mention
from lhs_runtime.text.graph import ActionGraph, build_graph
from lhs_runtime.text.parsing import Parser, Sentence
from lhs_runtime.text.triples import extract_triples
from lhs_runtime.types import Message
from lhs_runtime.vocabulary import Vocabulary


@dataclass(slots=True)
class Reading:
    """One passage, and what the network has made of it."""

    message: Message
    text: Tokenised
    encoded: Arrays = field(default_factory=dict)
    triggers: list["Trigger"] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    graph: ActionGraph = field(default_factory=lambda: build_graph(()))


@dataclass(slots=True)
class Trigger:
    sentence: int
    label: int
    confidence: float
    focused: Arrays = field(default_factory=dict)
    written: Hypothesis | None = None


class Pipeline:
    def __init__(
        self, backend: Backend, vocabulary: Vocabulary, config: Config, coreference: Coreference = nearest_mention
    ) -> None:
        self.backend, self.vocabulary, self.config, self.coreference = backend, vocabulary, config, coreference
        self._lexicon = Words((word, vocabulary.encode(word)) for word in config.lexicon)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(PARSER)

    def read(self, messages: Sequence[Message]) -> list[list[Reading]]:
        """Encode each message's passages and find their triggers."""
        readings = [
            [
                Reading(message, tokenise(passage, self.vocabulary))
                for passage in split_passages(message, self.vocabulary)
            ]
            for message in messages
        ]
        every = [reading for own in readings for reading in own]
        for batch in batches_by_length([len(reading.text) for reading in every], self.backend.batch_tokens):
            encoded = self.backend.encode(collate([encoder_arrays(every[n].text) for n in batch]))
            for row, n in enumerate(batch):
                self._keep(every[n], {name: array[row] for name, array in encoded.items()})
        return readings

    def _keep(self, reading: Reading, encoded: Arrays) -> None:
        passage = reading.text.passage
        tokens, segments = len(reading.text), FIRST_SENTENCE + len(passage.sentences)
        sizes = {"states": tokens, "keyphrases": tokens, "category": None}
        reading.encoded = {name: array[: sizes.get(name, segments)] for name, array in encoded.items()}
        logits = reading.encoded["triggers"][FIRST_SENTENCE:]
        confidences = sigmoid(self.config.slope * logits + self.config.intercept)
        reading.triggers = [
            Trigger(int(sentence), int(label), float(confidences[sentence, label]))
            for sentence, label in np.argwhere(confidences >= self.config.maybe)
            if sentence >= passage.repeated
        ]

    def write(self, readings: Sequence[Reading]) -> None:
        """Build the action graph of each reading that has triggers, and decode each trigger's titles."""
        readings = [reading for reading in readings if reading.triggers]
        if not readings:
            return
        parsed = self._parser.parse((r.message.text, span) for r in readings for span in r.text.passage.sentences)
        work = []
        for reading in readings:
            passage = reading.text.passage
            reading.sentences = [next(parsed) for _ in passage.sentences]
            reading.graph = build_graph(extract_triples(reading.message, reading.sentences, self.coreference))
            speller = Speller(self.vocabulary, self._lexicon, (word.text for word in passage.words))
            work += [(reading, trigger, speller) for trigger in reading.triggers]
        for batch in batches_by_length([len(reading.text) for reading, *_ in work], 2 * self.backend.batch_tokens):
            focused, memory = self.backend.focus(collate([_focus_arrays(*work[n][:2]) for n in batch]))
            written = search(self.backend, memory, [work[n][2] for n in batch], self.vocabulary)
            for row, n in enumerate(batch):
                trigger = work[n][1]
                trigger.focused, trigger.written = {name: array[row] for name, array in focused.items()}, written[row]


def _focus_arrays(reading: Reading, trigger: Trigger) -> Arrays:
    return {
        "states": reading.encoded["states"],
        "segments": reading.encoded["segments"],
        "members": encoder_arrays(reading.text)["members"],
        **trigger_arrays(reading.text, reading.graph, trigger.sentence, trigger.label),
        **graph_arrays(reading.text, reading.graph),
    }
