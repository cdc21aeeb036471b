"""Coreference by fastcoref, for the full model on a GPU."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from lhs_runtime.network.hub import local_copy
from lhs_runtime.text.coreference import PRONOUNS, Antecedents, Coreference, nearest_mention
from lhs_runtime.text.mentions import Mention
from lhs_runtime.text.parsing import Sentence
from lhs_runtime.types import Span

MODEL = "biu-nlp/f-coref"
log = logging.getLogger(__name__)


def best_coreference(device: str) -> Coreference:
    if device == "cuda":
        try:
            return FastCoref(device)
        except (ImportError, OSError) as error:
            log.warning("fastcoref did not load (%s), so pronouns go to the nearest mention", type(error).__name__)
    return nearest_mention


class FastCoref:
    def __init__(self, device: str, model: str = MODEL) -> None:
        # Importing fastcoref turns on INFO logging for the whole process, unless the root logger has a handler.
        logging.getLogger().addHandler(placeholder := logging.NullHandler())
        try:
            import fastcoref
            import spacy
            from fastcoref.coref_models.modeling_fcoref import FCorefModel
        finally:
            logging.getLogger().removeHandler(placeholder)
        FCorefModel.all_tied_weights_keys = {}  # transformers 5 expects it, and fastcoref never sets it.
        folder = local_copy(model, weights="pytorch_model.bin")
        # Without a pipeline of ours, it would download one of spaCy's.
        self._model = fastcoref.FCoref(str(folder), device, spacy.blank("en"), enable_progress_bar=False)
        self._model.model.eval()

    def __call__(self, text: str, sentences: Sequence[Sentence]) -> Antecedents:
        if not any(token.lower_ in PRONOUNS for sentence in sentences for token in sentence.doc):
            return {}
        start = sentences[0].span.start
        clusters = self._predict(text[start : sentences[-1].span.end]).get_clusters(as_strings=False)
        return antecedents(text, ([Span(start + s[0], start + s[1]) for s in cluster if s] for cluster in clusters))

    def _predict(self, text: str) -> Any:
        """fastcoref's own `predict` goes through a `datasets` table, whose hashing fails on current pyarrow."""
        from fastcoref.utilities.util import encode

        model = self._model
        row = {name: values[0] for name, values in encode({"text": [text]}, model.tokenizer, model.nlp).items()}
        return model._batch_inference(model.collator([row | {"text": text, "idx": 0}]))[0]


def antecedents(text: str, clusters: Iterable[list[Span]]) -> Antecedents:
    """Each third-person pronoun of a cluster goes to the cluster's first mention that is not one."""
    found: Antecedents = {}
    for cluster in clusters:
        pronouns = [span for span in cluster if span.of(text).lower() in PRONOUNS]
        if named := sorted(set(cluster) - set(pronouns)):
            mention = Mention(" ".join(named[0].of(text).split()), (named[0],))
            found |= {pronoun.start: mention for pronoun in pronouns}
    return found
