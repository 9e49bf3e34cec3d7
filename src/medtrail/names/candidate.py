"""A span that may name a drug."""

from dataclasses import dataclass

from medtrail.names.lexicon import Concept

# How a candidate was proposed.
LISTED, AMBIGUOUS, MISSPELT, UNLISTED, PHRASE = SOURCES = ("listed", "ambiguous", "misspelt", "unlisted", "phrase")


@dataclass(slots=True)
class Candidate:
    """The tokens `first:stop`, and what they name if the model takes them for a mention."""

    first: int
    stop: int
    concept: Concept
    source: str
