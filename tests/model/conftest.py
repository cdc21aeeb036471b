import pytest
from tokenizers import Tokenizer

from lhs_runtime.checkpoint import DISTILLED, PARSER, TOKENIZER
from lhs_runtime.engine import Engine
from lhs_runtime.text.parsing import Parser
from lhs_runtime.vocabulary import Vocabulary


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary(Tokenizer.from_file(str(DISTILLED / TOKENIZER)))


@pytest.fixture(scope="session")
def parser():
    return Parser(PARSER)


@pytest.fixture(scope="session")
def engine():
    return Engine("distilled")
