from datetime import UTC, datetime

import torch
import transformers

from lhs_runtime.features import collate, encoder_arrays, graph_arrays, passage_graph, tokenise, trigger_arrays
from lhs_runtime.passages import split_passages
from lhs_runtime.text.triples import extract_triples
from lhs_runtime.types import Message, Person

torch.set_num_threads(1)  # With tiny networks, threads only wait for each other.

DANA = Person("Dana Whitfield", "dana@example.com")
ALEX = Person("Alex Moreau", "alex@example.com")
ANNA = Person("Anna Berg", "anna@example.com")
MONDAY = datetime(2026, 5, 4, 10, tzinfo=UTC)


def mail(text, **fields):
    return Message(**{"sender": DANA, "to": (ALEX,), "date": MONDAY, "text": text, **fields})


def tiny(kind, vocabulary_size, layers=2):
    """A backbone with random weights."""
    torch.manual_seed(0)
    if kind == "t5":
        config = transformers.T5Config(
            vocab_size=vocabulary_size, d_model=32, d_kv=8, d_ff=512, num_layers=layers, num_heads=4,
            feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0,
        )  # fmt: skip
    else:
        config = transformers.BartConfig(
            vocab_size=vocabulary_size, d_model=32, encoder_layers=layers, decoder_layers=layers,
            encoder_attention_heads=4, decoder_attention_heads=4, encoder_ffn_dim=64, decoder_ffn_dim=64, init_std=0.2,
        )  # fmt: skip
    return transformers.AutoModelForSeq2SeqLM.from_config(config).eval()


def arrays(messages, vocabulary, parser):
    """The encoder's inputs, and the inputs that mark each message's first sentence as a request."""
    passages, triggers = [], []
    for message in messages:
        (passage,) = split_passages(message, vocabulary)
        text = tokenise(passage, vocabulary)
        sentences = list(parser.parse((message.text, span) for span in passage.sentences))
        graph = passage_graph(passage, extract_triples(message, sentences))
        passages.append(encoder_arrays(text))
        triggers.append(trigger_arrays(text, graph, 0, 1) | graph_arrays(text, graph))
    return collate(passages), collate(triggers)


def focus(backend, passages, triggers):
    encoded = backend.encode(passages)
    carried = {"states": encoded["states"], "segments": encoded["segments"], "members": passages["members"]}
    return encoded, *backend.focus(carried | triggers)
