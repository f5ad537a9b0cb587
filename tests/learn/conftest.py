import pytest

from ullgram.corpus.text import corpus_of
from ullgram.files import TEST_CORPORA


@pytest.fixture(scope="session")
def english_lines():
    """About 300 sentences."""
    lines = (line for file in sorted(TEST_CORPORA.glob("*.txt")) for line in file.open())
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


@pytest.fixture(scope="session")
def english(english_lines):
    return corpus_of(["\n\n".join(english_lines)])
