import re
from random import Random

import pytest

from lhs_runtime.spelling import Draft, Speller, Words

TEXT = "João's invoice (no. 26-0412) is $1,250.00 -- see https://pay.example/Zed or ask 李明/Łukasz!"


@pytest.fixture
def speller(vocabulary):
    return Speller(vocabulary, Words((word, vocabulary.encode(word)) for word in ("pay", "the", "and")), TEXT.split())


def spell(speller, tokens):
    draft = Draft()
    for token in tokens:
        if token not in speller.options(draft):
            return None
        draft = speller.advance(draft, token)
    return list(draft.titles)


@pytest.mark.parametrize(
    "titles", [["Pay João's $1,250.00 invoice"], ["Ask Łukasz, 李明 and João"], ["Pay invoice 26-0412", "Ask João"]]
)
def test_the_messages_words_come_through_whole(speller, vocabulary, titles):
    assert spell(speller, vocabulary.encode_titles(titles)) == titles


@pytest.mark.parametrize(
    "title", ["Ask Maria", "Pay $1,250", "Pay 250.00", "Ask Jo", "Ask Zed", "Pay the the invoice", "Pay"]
)
def test_other_words_cannot_be_written(speller, vocabulary, title):
    assert spell(speller, vocabulary.encode_titles([title])) is None


def test_no_path_through_the_options_invents_a_word(speller, vocabulary):
    random, titles = Random(0), []
    for _ in range(300):
        draft = Draft()
        while not draft.titles and len(options := speller.options(draft)):
            draft = speller.advance(draft, int(random.choice(options)))
        titles += draft.titles
    assert len(titles) > 100
    written = set(re.findall(r"\w+", " ".join(titles).lower()))
    assert written <= {*re.findall(r"\w+", TEXT.lower()), "pay", "the", "and"}
