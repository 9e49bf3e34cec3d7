"""Gather a note's candidates from all proposers."""

from medtrail.names.candidate import Candidate
from medtrail.names.lexicon import Lexicon
from medtrail.names.listed import find_listed
from medtrail.names.spelling import Speller
from medtrail.names.unlisted import find_unlisted, widen_general
from medtrail.text.cues import ENDING_WORDS
from medtrail.text.document import Document

_CUE_REACH = 7
_GENERAL_CUES = ENDING_WORDS | {"out", "longer", "taking"}


class NameFinder:
    """Proposes generously: the model decides which candidates are mentions."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self._speller = Speller(self.lexicon)

    def find(self, document: Document) -> list[Candidate]:
        """Return candidates that do not overlap, in order."""
        listed = find_listed(document, self.lexicon)
        specific = [candidate for candidate in listed if candidate.concept.kind != "unnamed"]
        found = specific + find_unlisted(document, listed, self._speller)
        named = {token for candidate in found for token in range(candidate.first, candidate.stop)}
        for general in listed:
            if general.concept.kind != "unnamed":
                continue
            if widened := widen_general(document, general, named):
                found.append(widened)
                named.update(range(widened.first, widened.stop))
            elif not _GENERAL_CUES.isdisjoint(words_around(document, general, _CUE_REACH)):
                found.append(general)  # a general word is a mention only where it is stopped or held
        found.sort(key=lambda candidate: candidate.first)
        return [later for earlier, later in zip([None, *found], found, strict=False) if not earlier or earlier.stop <= later.first]


def words_around(document: Document, candidate: Candidate, reach: int) -> list[str]:
    """Return the words of a candidate's sentence that lie within `reach` tokens of it."""
    first, stop = document.sentence(candidate.first)
    return document.words[max(first, candidate.first - reach) : min(stop, candidate.stop + reach)]
