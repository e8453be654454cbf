import pytest

from celebvoices.base.options import EngineOptions
from celebvoices.words.network import WordNetwork
from celebvoices.words.preparing import prepare


@pytest.fixture(scope="session")
def word_network(shared):
    """The real one. Like the corpus, its 2.5 GB are left to those who measure."""
    return WordNetwork(prepare(EngineOptions()), EngineOptions())
