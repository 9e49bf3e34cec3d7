"""Choose the candidates for a model that cannot reject one."""

from medtrail.names.candidate import AMBIGUOUS, LISTED, MISSPELT, Candidate
from medtrail.names.context import stands_as_drug
from medtrail.text.document import Document


def sure_candidates(document: Document, candidates: list[Candidate]) -> list[Candidate]:
    """Keep known names and their misspellings, and ambiguous ones where a dose, an event word or a list backs them."""
    named = {token for name in candidates if name.source == LISTED for token in range(name.first, name.stop)}
    return [
        name
        for name in candidates
        if name.source in (LISTED, MISSPELT)
        or (
            name.source == AMBIGUOUS
            and name.concept.kind != "unnamed"
            and stands_as_drug(document, name.first, name.stop, named)
        )
    ]
