import pytest

from medtrail.names.finder import NameFinder
from medtrail.names.lexicon import Lexicon
from medtrail.names.user_terms import read_terms
from medtrail.text.document import Document


@pytest.fixture(scope="session")
def finder():
    return NameFinder()


@pytest.fixture(scope="session")
def propose(finder):
    """Return a function that maps each candidate of a text, as written, to its concept."""

    def propose(text, *vocabularies):
        document = Document(text)
        chosen = NameFinder(Lexicon(read_terms(vocabularies))) if vocabularies else finder
        return {document.quote(found.first, found.stop): found.concept for found in chosen.find(document)}

    return propose
