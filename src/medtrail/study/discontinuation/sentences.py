"""Turn notes into the rows of the two tasks: one for each sentence of four words or more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from medtrail.evaluation.tally import ending_sentences, full_sentences
from medtrail.labels import CATEGORIES, CATEGORY_OF, ENDINGS
from medtrail.model.published.keywords import has_keyword
from medtrail.model.published.sevr import DISCONTINUED
from medtrail.model.published.words import lemmas
from medtrail.records import LabelledNote, Note
from medtrail.study.splits import note_keys
from medtrail.text.document import Document

NEGATIVE = "Non_DDC"
KEYWORDS = "keywords"
BINARY, REASONS = "binary", "five classes"
CLASSES = {BINARY: (DISCONTINUED, NEGATIVE), REASONS: (*CATEGORIES, NEGATIVE)}


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence with the category of its first discontinuation, or `NEGATIVE`."""

    source: LabelledNote
    note: str  # the key that keeps it with the rest of its note
    first: int  # its first token
    start: int  # its offset
    text: str
    lemmas: str
    has_keyword: bool
    category: str


def class_in(task: str, category: str) -> str:
    """Return the class that a category falls in, for a task."""
    return DISCONTINUED if task == BINARY and category != NEGATIVE else category


def keyword_classes(sentences: Iterable[Sentence]) -> list[str]:
    """Return the baseline's answers to the binary task."""
    return [DISCONTINUED if row.has_keyword else NEGATIVE for row in sentences]


def sentences_of(notes: Sequence[LabelledNote]) -> list[Sentence]:
    """Return the sentences of labelled notes, in order."""
    sentences = []
    for item, key in zip(notes, note_keys([item.note for item in notes]), strict=True):
        document = Document(item.note.text)
        endings = [(at.start, CATEGORY_OF[at.reason or "unknown"]) for at in item.labels if at.event in ENDINGS]
        categories = first_categories(document, endings)
        for first, stop in full_sentences(document):
            words, text = document.words[first:stop], document.quote(first, stop)
            start, prepared = document.starts[first], " ".join(lemmas(words))
            category = categories.get(first, NEGATIVE)
            sentences.append(Sentence(item, key, first, start, text, prepared, has_keyword(words), category))
    return sentences


def first_categories(document: Document, endings: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Map a sentence's first token to the category of its first ending. An ending is an offset and a category."""
    last_first = sorted(endings, reverse=True) if document.words else []
    return {first: category for start, category in last_first for first in ending_sentences(document, [start])}


def vector_text(notes: Iterable[Note], limit: int, held_out: Sequence[Sentence] = ()) -> list[list[str]]:
    """Return the notes' sentences as lemmas, up to about `limit` words, without the notes and sentences held out."""
    held_notes, held_lemmas = {row.note for row in held_out}, {row.lemmas for row in held_out}
    sentences: list[list[str]] = []
    for note in notes:
        document = Document(note.text)
        own = [words for first, stop in full_sentences(document) if (words := lemmas(document.words[first:stop]))]
        kept = [words for words in own if " ".join(words) not in held_lemmas]
        # An id alone proves nothing, as two files may each number their notes from 1.
        if note.note_id not in held_notes or len(kept) == len(own):
            sentences += kept
            limit -= sum(map(len, kept))
        if limit <= 0:
            break
    return sentences
