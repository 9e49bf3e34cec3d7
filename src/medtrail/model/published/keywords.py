"""Liu et al.'s baseline: a sentence holds a discontinuation if it holds one of four words."""

from collections.abc import Iterable
from functools import cache

from medtrail import __version__
from medtrail.model.decision import Decision
from medtrail.model.published.candidates import sure_candidates
from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

_KEYWORDS = frozenset(
    """discontinue discontinues discontinued discontinuing stop stops stopped stopping
    switch switches switched switching hold holds held holding""".split()
)


def has_keyword(words: Iterable[str]) -> bool:
    """Tell whether any word is an inflection of discontinue, stop, switch or hold."""
    return not _KEYWORDS.isdisjoint(words)


class KeywordModel:
    """Calls every name in such a sentence discontinued, and gives the others no status."""

    name = f"keywords-{__version__}"

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each sure candidate, in order."""

        @cache
        def status(first: int, stop: int) -> str:
            return "discontinued" if has_keyword(document.words[first:stop]) else ""

        return [
            Decision(name, name.concept.kind, event="", status=status(*document.sentence(name.first)))
            for name in sure_candidates(document, candidates)
        ]
