"""Cut a note down to the passages around its candidates: all that the encoder reads."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass

from medtrail.model.features import FEATURE, REPEATS, candidate_features
from medtrail.names.candidate import LISTED, MISSPELT, Candidate
from medtrail.text.cues import ENDING_WORDS
from medtrail.text.document import Document

LONGEST = 160  # tokens in a window, before names are folded
_HEADING_WORDS = 8
_ENDING_REACH = 64
_AFTER_ENDING = 12
_CLOSED_ENDS = frozenset(".:!?")


@dataclass(frozen=True, slots=True)
class Reach:
    """How many tokens are read before and after a name, and how many each way within its own sentence."""

    before: int
    after: int
    sentence: int


@dataclass(slots=True)
class Window:
    """A passage with one position for each word, and one for each candidate however long its name."""

    words: list[str]
    tokens: list[tuple[int, int]]  # the document's tokens behind each position
    features: list[tuple[int, int]]  # pairs of a position and a feature
    section: str
    targets: list[int]  # the positions of the candidates that this window decides
    candidates: list[Candidate]


def make_windows(document: Document, candidates: list[Candidate], reach: Reach) -> list[Window]:
    """Return windows that decide each candidate once. Candidates near each other share a window."""
    walls = [
        token
        for token, heading in zip(document.heading_starts, document.headings, strict=True)
        if heading.opens_section and heading.start < heading.end and heading.section != "plan"
    ]
    walls = [0, *walls, len(document.words)]
    groups: list[tuple[int, int, list[int]]] = []
    named_again = _named_again(candidates, len(document.words))
    for index, candidate in enumerate(candidates):
        first, stop = _context(document, candidate, reach, walls, named_again[index])
        if groups and first < groups[-1][1] and stop - groups[-1][0] <= LONGEST:
            earlier, later, members = groups.pop()
            members.append(index)
            groups.append((min(earlier, first), max(later, stop), members))
        else:
            groups.append((first, stop, [index]))
    features = candidate_features(document, candidates)
    firsts = [candidate.first for candidate in candidates]
    windows = []
    for first, stop, members in groups:
        inside = range(bisect_left(firsts, first), bisect_left(firsts, stop))
        names = {firsts[index]: (candidates[index], features[index]) for index in inside}
        windows.append(_window(document, first, stop, names, [candidates[index] for index in members]))
    return windows


def _named_again(candidates: list[Candidate], end: int) -> list[int]:
    """Return, for each candidate, the token at which its drug is next named."""
    latest: dict[str, int] = {}
    tokens = []
    for candidate in reversed(candidates):
        tokens.append(latest.get(candidate.concept.drug, end))
        latest[candidate.concept.drug] = candidate.first
    return tokens[::-1]


def _context(
    document: Document, candidate: Candidate, reach: Reach, walls: list[int], named_again: int
) -> tuple[int, int]:
    """Return the tokens to read for a candidate: its sentence, and its neighbours within the section."""
    opening, closing = document.sentence(candidate.first)
    is_likely = candidate.source in (LISTED, MISSPELT) or candidate.concept.kind == "class"
    if is_likely:
        before, after, in_sentence = reach.before, reach.after, reach.sentence
    else:  # most of these are no mention, so they get less reading
        before, after, in_sentence = reach.before // 2, reach.after // 2, reach.sentence // 2
    first = min(max(opening, candidate.first - in_sentence), candidate.first - before)
    stop = max(min(closing, candidate.stop + in_sentence), candidate.stop + after)
    wall = bisect_right(walls, candidate.first)
    if is_likely:  # read on to a later "it was stopped"
        ahead = range(closing, min(candidate.stop + _ENDING_REACH, named_again, walls[wall]))
        if not ENDING_WORDS.isdisjoint(document.words[ahead.start : ahead.stop]):
            ending = next(token for token in ahead if document.words[token] in ENDING_WORDS)
            stop = max(stop, min(ending + _AFTER_ENDING, document.sentence(ending)[1]))
    first, stop = max(first, walls[wall - 1]), min(stop, walls[wall])
    # A scrap of a sentence at either edge says nothing.
    if first < opening and (edge := document.sentence(first))[0] < first and edge[1] - first < 6:
        first = edge[1]
    if stop > closing and (edge := document.sentence(stop - 1))[1] > stop and stop - edge[0] < 6:
        stop = edge[0]
    return first, max(stop, candidate.stop)


def _window(
    document: Document, first: int, stop: int, names: dict[int, tuple[Candidate, list[int]]], decided: list[Candidate]
) -> Window:
    heading = document.heading(first)
    heading_stop = min(document.token_at(heading.end), first)
    lead = range(max(document.token_at(heading.start), heading_stop - _HEADING_WORDS), heading_stop)
    window = Window(
        words=["", *document.words[lead.start : lead.stop]],
        tokens=[(first, first), *((token, token + 1) for token in lead)],
        features=[(position + 1, FEATURE["heading"]) for position in range(len(lead))],
        section=document.heading(decided[0].first).section,
        targets=[],
        candidates=decided,
    )
    counts = Counter(candidate.concept.drug for candidate, _ in names.values())
    repeats = {drug: number for number, drug in enumerate(drug for drug, count in counts.items() if count > 1)}
    words, line_starts = document.words, document.line_starts
    token = first
    while token < stop:
        position, word, following = len(window.words), words[token], token + 1
        if token in line_starts and token > first and words[token - 1] not in _CLOSED_ENDS:
            window.features.append((position, FEATURE["line start"]))
        if token in names:
            candidate, features = names[token]
            word, following = _shown(document, candidate), candidate.stop
            window.features += [(position, feature) for feature in features]
            if candidate.concept.drug in repeats:
                window.features.append((position, FEATURE[f"repeat {repeats[candidate.concept.drug] % REPEATS}"]))
            if decided[0].first <= token <= decided[-1].first:
                window.targets.append(position)
        window.words.append(word)
        window.tokens.append((token, following))
        token = following
    return window


def _shown(document: Document, candidate: Candidate) -> str:
    """Hide a sure name, so that the answer comes from the context and holds for any drug of its group."""
    if candidate.source == LISTED and candidate.concept.kind in ("drug", "supplement"):
        return candidate.concept.kind
    return " ".join(word for word in document.words[candidate.first : candidate.stop] if word != "-")
