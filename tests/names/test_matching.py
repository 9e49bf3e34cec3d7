import pytest

from medtrail.names.finder import NameFinder
from medtrail.text.document import Document


@pytest.mark.parametrize(
    ("text", "drugs"),
    [
        ("metformin 1000 mg twice daily\nvitamin D 2000 units daily", ["metformin", "vitamin d"]),
        ("Takes a daily vitamin C.", ["ascorbic acid"]),
        ("Takes a daily vitamin.", ["multivitamin"]),
    ],
)
def test_an_everyday_word_does_not_take_the_start_of_the_next_name(text, drugs):
    assert [candidate.concept.drug for candidate in NameFinder().find(Document(text))] == drugs
