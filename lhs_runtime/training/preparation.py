"""What training derives from the corpus before its first step: examples, the lexicon, a smaller vocabulary."""

import json
import pickle
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from tokenizers import Tokenizer
from tqdm import tqdm

from lhs_runtime.checkpoint import PARSER
from lhs_runtime.network.lhs import LHS
from lhs_runtime.text.overlap import words
from lhs_runtime.text.parsing import Parser
from lhs_runtime.text.sentences import split_sentences
from lhs_runtime.text.triples import Triple, extract_triples
from lhs_runtime.training.corpus import Record
from lhs_runtime.training.examples import Example, examples_of
from lhs_runtime.vocabulary import Vocabulary, title_words

_NUMBERS = frozenset({
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "twenty",
    "thirty", "fifty", "hundred", "thousand", "million", "dozen", "half", "both", "first", "second", "third",
    "fourth", "fifth",
})  # fmt: skip


def prepare(records: Sequence[Record], vocabulary: Vocabulary, work: Path) -> list[Example]:
    triples = _triples([record for record in records if record.items], work / "triples.pickle")
    return [e for record in records for e in examples_of(record, triples.get(_key(record), []), vocabulary)]


def _key(record: Record) -> str:
    return sha256(repr(record.message).encode()).hexdigest()


def _triples(records: list[Record], cache: Path) -> dict[str, list[Triple]]:
    triples: dict[str, list[Triple]] = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := [record for record in records if _key(record) not in triples]:
        spans = [split_sentences(record.message.text) for record in missing]
        parsed = Parser(PARSER).parse((r.message.text, s) for r, own in zip(missing, spans, strict=True) for s in own)
        for record, own in zip(tqdm(missing, "Parsing", mininterval=10), spans, strict=True):
            triples[_key(record)] = extract_triples(record.message, [next(parsed) for _ in own])
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(triples))
    return triples


def collect_lexicon(records: Iterable[Record]) -> list[str]:
    """The lower-case words, numbers aside, that titles bring in more than once without their message."""
    counts: Counter[str] = Counter()
    for record in records:
        message = record.message
        present = set(words(f"{message.subject} {message.text}"))
        for item in record.items:
            used = (word for word, _ in title_words(item.title))
            counts.update(word for word in used if word.isalpha() and word.islower() and word not in present)
    return sorted(word for word, count in counts.items() if count > 1 and word.isascii() and word not in _NUMBERS)


def prune_vocabulary(network: LHS, tokenizer: Tokenizer, texts: Iterable[str]) -> Tokenizer:
    """Keep the unigram pieces that `texts` need, and every character. Other words are spelt in smaller pieces."""
    vocabulary = Vocabulary(tokenizer)
    distinct = {word for text in texts for word in text.split()}
    used = {token for word in distinct for form in (word, word.lower()) for token in vocabulary.encode(form)}
    description = json.loads(tokenizer.to_str())
    pieces = description["model"]["vocab"]
    kept = [n for n, (piece, _) in enumerate(pieces) if n < 3 or n in used or (len(piece) == 1 and piece.isascii())]
    description["model"]["vocab"] = [pieces[n] for n in kept]
    description["added_tokens"] = [token for token in description["added_tokens"] if token["id"] < 3]
    description["normalizer"] = None  # Its table is large, and the input is ASCII already.
    network.input_table, network.output_table = network.input_table[kept], network.output_table[kept]
    return Tokenizer.from_str(json.dumps(description))
