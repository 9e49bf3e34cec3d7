"""Count, for one note, all that the figures are made of. Counts add over notes, so resampling notes is cheap."""

from collections import Counter
from collections.abc import Iterator, Sequence

from medtrail.evaluation.matching import match_spans
from medtrail.labels import CATEGORY_OF, ENDINGS, STATUS_OF
from medtrail.records import Label, LabelledNote, Mention
from medtrail.text.document import Document

NAMED_KINDS = ("drug", "supplement")
HIT, EXTRA, MISSED, NEITHER = "hit", "extra", "missed", "neither"
CONFIDENCE_BINS = 10
_SENTENCE_WORDS = 4

Key = tuple[str, str, str]  # a table, a class in it, and what is counted
Tally = dict[Key, float]


def tally_note(labelled: LabelledNote, mentions: Sequence[Mention]) -> Tally:
    """Compare a note's predicted mentions with its labels."""
    counts: Counter[Key] = Counter()
    confidences: Tally = {}
    pairs = match_spans(labelled.labels, mentions)
    for label, mention in pairs:
        kind = label.kind if label else mention.kind if mention else ""
        counts.update(_outcomes("kind", label.kind if label else None, mention.kind if mention else None))
        if kind not in NAMED_KINDS:
            counts.update(_outcomes(f"{kind} discontinued", _ended(label), _ended(mention)))
    named = [label for label in labelled.labels if label.kind in NAMED_KINDS]
    for label, mention in match_spans(named, [mention for mention in mentions if mention.kind in NAMED_KINDS]):
        counts.update(_named_outcomes(label, mention))
        if mention and mention.confidence is not None:
            level = str(min(int(mention.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1))
            counts["confidence", level, HIT if label and STATUS_OF[label.event] == mention.status else EXTRA] += 1
            confidences["confidence", level, "sum"] = (
                confidences.get(("confidence", level, "sum"), 0) + mention.confidence
            )
    counts.update(("sentence", "", outcome) for outcome in _sentence_outcomes(labelled, mentions))
    counts.update(("predicted", column, HIT) for column in _filled_columns(mentions))
    return {**counts, **confidences}


def ending_sentences(document: Document, starts: Sequence[int]) -> set[int]:
    """Return the first token of each sentence that holds one of the offsets."""
    return {document.sentence(min(document.token_at(start), len(document.words) - 1))[0] for start in starts}


def full_sentences(document: Document) -> Iterator[tuple[int, int]]:
    """Yield the tokens of each sentence of four words or more."""
    for first, stop in zip(document.sentence_bounds, document.sentence_bounds[1:], strict=False):
        if len(document.quote(first, stop).split()) >= _SENTENCE_WORDS:
            yield first, stop


def _named_outcomes(label: Label | None, mention: Mention | None) -> Iterator[Key]:
    yield from _outcomes("mention", "mention" if label else None, "mention" if mention else None)
    yield from _outcomes("status", STATUS_OF[label.event] if label else None, mention.status if mention else None)
    yield from _outcomes("event", label.event if label else None, mention.event if mention else None)
    if label and mention and _ended(label) and _ended(mention):
        reason = label.reason or "unknown"
        yield from _outcomes("reason_category", CATEGORY_OF[reason], mention.reason_category)
        yield from _outcomes("reason", reason, mention.reason)


def _outcomes(table: str, truth: str | None, answer: str | None) -> Iterator[Key]:
    if truth and truth == answer:
        yield table, truth, HIT
        return
    if truth:
        yield table, truth, MISSED
    if answer:
        yield table, answer, EXTRA


def _ended(item: Label | Mention | None) -> str | None:
    ended = item.status == "discontinued" if isinstance(item, Mention) else item and item.event in ENDINGS
    return "discontinued" if ended else None


def _sentence_outcomes(labelled: LabelledNote, mentions: Sequence[Mention]) -> Iterator[str]:
    document = Document(labelled.note.text)
    if not document.words:
        return
    truth = ending_sentences(document, [label.start for label in labelled.labels if _ended(label)])
    answer = ending_sentences(document, [mention.start for mention in mentions if _ended(mention)])
    for first, _ in full_sentences(document):
        yield ((NEITHER, EXTRA), (MISSED, HIT))[first in truth][first in answer]


def _filled_columns(mentions: Sequence[Mention]) -> set[str]:
    """Name what the model predicts at all, to tell a figure of 0 from one that does not apply."""
    columns = {name for name in ("event", "reason", "reason_category") if any(getattr(row, name) for row in mentions)}
    return columns | {"status" for row in mentions if row.reason or row.status not in ("", "discontinued")}
