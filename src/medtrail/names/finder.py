"""Gather a note's candidates from all proposers."""

from medtrail.names.candidate import LISTED, UNLISTED, Candidate
from medtrail.names.lexicon import Lexicon, everyday_words
from medtrail.names.listed import find_listed
from medtrail.names.phrases import PHRASE_WORDS, find_phrase
from medtrail.names.spelling import Speller
from medtrail.names.unlisted import find_trial_code, find_unlisted, has_drug_shape
from medtrail.text.cues import ENDING_WORDS
from medtrail.text.document import Document

_CUE_REACH = 7
_MARKS_AND_NUMBERS = frozenset((*".,:;/()[]%?!\"'*#+=<>", *map(str, range(1001)), "patient's", "don't", "it's"))
_GENERAL_CUES = ENDING_WORDS | {"out", "longer", "taking"}


class NameFinder:
    """Proposes generously: the model decides which candidates are mentions."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self._speller = Speller(self.lexicon)
        # Most tokens are these, and cost one set lookup.
        self._dull = self.lexicon.without_anchors(everyday_words() | _MARKS_AND_NUMBERS) - PHRASE_WORDS

    def find(self, document: Document) -> list[Candidate]:
        """Return candidates that do not overlap, in order."""
        dull = self._dull
        notable = [token for token, word in enumerate(document.words) if word not in dull]
        listed = find_listed(document, notable, self.lexicon)
        owners = {
            token: candidate
            for candidate in listed
            if candidate.concept.kind != "unnamed"
            for token in range(candidate.first, candidate.stop)
        }
        self._add_unknown(document, notable, owners)
        for general in listed:
            # A general word is a mention only where it is stopped or held.
            free = general.concept.kind == "unnamed" and owners.keys().isdisjoint(range(general.first, general.stop))
            if free and not _GENERAL_CUES.isdisjoint(words_around(document, general, _CUE_REACH)):
                owners[general.first] = general
        return [candidate for token, candidate in sorted(owners.items()) if token == candidate.first]

    def _add_unknown(self, document: Document, notable: list[int], owners: dict[int, Candidate]) -> None:
        """Add phrases, misspellings and unknown names to `owners`, which maps each token to its candidate."""
        words, everyday = document.words, everyday_words()
        named = set(owners)
        for token in notable:
            word = words[token]
            if token in owners:
                continue
            if not word[:1].isalpha():
                candidate = find_trial_code(document, token) if word.isdigit() else None
            elif word in PHRASE_WORDS:
                candidate = find_phrase(document, token, named)
            elif word in everyday or "." in word or "/" in word or self.lexicon.match(word):
                continue
            else:
                candidate = find_unlisted(document, token, named, self._speller)
            if candidate is None:
                continue
            tokens = range(candidate.first, candidate.stop)
            rivals = [owners[token] for token in tokens if token in owners]
            if any(
                rival.source == LISTED and (rival.first not in tokens or rival.stop > tokens.stop) for rival in rivals
            ):
                continue
            for rival in rivals:
                for lost in range(rival.first, rival.stop):
                    owners.pop(lost, None)
            owners.update(dict.fromkeys(tokens, candidate))
            if candidate.source != UNLISTED or has_drug_shape(word):
                named.update(tokens)


def words_around(document: Document, candidate: Candidate, reach: int) -> list[str]:
    """Return the words of a candidate's sentence that lie within `reach` tokens of it."""
    first, stop = document.sentence(candidate.first)
    return document.words[max(first, candidate.first - reach) : min(stop, candidate.stop + reach)]
