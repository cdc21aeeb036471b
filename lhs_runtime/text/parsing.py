"""The shipped spaCy pipeline, with every token tied to its place in the message."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lhs_runtime.types import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    doc: "Doc"
    starts: list[int]
    """Where in the message each token of `doc` starts."""

    def locate(self, first: "Token", last: "Token") -> Span:
        return Span(self.starts[first.i], self.starts[last.i] + len(last))


class Parser:
    def __init__(self, folder: Path) -> None:
        _import_thinc_without_torch()
        import spacy

        self.nlp = spacy.load(folder)

    def parse(self, sentences: Iterable[tuple[str, Span]]) -> Iterator[Sentence]:
        """Parse each (text, span of a sentence in it), in batches."""
        prepared = (self._tokenise(text, span) for text, span in sentences)
        for doc, (span, starts) in self.nlp.pipe(prepared, as_tuples=True, batch_size=256):
            yield Sentence(span, doc, starts)

    def _tokenise(self, text: str, span: Span) -> tuple["Doc", tuple[Span, list[int]]]:
        """Leave out white space, which the parser never saw in training, and remember the offsets."""
        from spacy.tokens import Doc

        tokens = [token for token in self.nlp.make_doc(span.of(text)) if not token.is_space]
        starts = [span.start + token.idx for token in tokens]
        spaces = [text[at + len(t) : at + len(t) + 1].isspace() for at, t in zip(starts, tokens, strict=True)]
        doc = Doc(self.nlp.vocab, words=[token.text for token in tokens], spaces=spaces)
        for token, original in zip(doc, tokens, strict=True):
            token.norm_ = original.norm_
        return doc, (span, starts)


def _import_thinc_without_torch() -> None:
    """thinc imports torch wherever it is installed: seconds and 200 MB that the parser does not need."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import thinc.compat  # noqa: F401
        finally:
            del sys.modules["torch"]
