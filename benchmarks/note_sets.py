"""The sets of notes that speed.py times, all made from one collection and the same on every run."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from random import Random

from medtrail.names.finder import NameFinder
from medtrail.text.document import Document

WARM_UP = 100  # notes, which are in no set
_SHORT = 42  # words, which the last sentence overshoots to about 50
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=\n)")


def word_count(text: str) -> int:
    return len(text.split())


class NoteSets:
    """Makes sets in which no note comes twice. A set is smaller than asked for if the collection runs out."""

    def __init__(self, texts: Iterable[str]) -> None:
        distinct = list({" ".join(text.lower().split()): text for text in texts if text.strip()}.values())
        Random(0).shuffle(distinct)
        if len(distinct) < 5 * WARM_UP:
            raise SystemExit(f"the benchmark needs {5 * WARM_UP} different notes or more, and has {len(distinct)}")
        self.warm_up, self.notes = distinct[:WARM_UP], distinct[WARM_UP:]

    def short(self, count: int) -> list[str]:
        """Return runs of whole sentences, of about 50 words."""
        pieces = sorted(set(_joined(self._sentences(), _SHORT, "")))
        return Random(0).sample(pieces, min(count, len(pieces)))

    def long(self, count: int, words: int) -> list[str]:
        """Return notes joined end to end, up to a number of words."""
        return list(islice(_joined(self.notes, words, "\n\n"), count))

    def drug_dense(self, count: int) -> list[str]:
        """Return the notes, of 40 words or more, with the most drug names for their length."""
        finder = NameFinder()
        notes = [text for text in self.notes if word_count(text) >= 40]
        return sorted(notes, key=lambda text: -len(finder.find(Document(text))) / word_count(text))[:count]

    def shuffled(self, count: int) -> list[str]:
        """Return any number of numbered notes of about 50 words, each of sentences drawn at random."""
        sentences, random = list(self._sentences()), Random(0)
        notes = _joined(iter(lambda: random.choice(sentences), None), _SHORT, "")
        return [f"Note {number}.\n{text}" for number, text in enumerate(islice(notes, count))]

    def copied_forward(self, count: int, days: int = 5) -> list[str]:
        """Return stays of some days: each day's note is the last one, with a fifth of its sentences replaced."""
        fresh, random, notes = self._sentences(reverse=True), Random(0), []
        for text in self.notes[: max(1, min(count, len(self.notes)) // days)]:
            sentences = _sentences(text)
            for _ in range(days):
                notes.append("".join(sentences))
                sentences = [next(fresh) if random.random() < 0.2 else sentence for sentence in sentences]
        return notes

    def huge(self, characters: int, *, unbroken: bool) -> str:
        """Return one note, with no line break or full stop if it is `unbroken`. Its text may repeat."""
        text = "\n\n".join(self.notes)
        text = " ".join(re.sub("[.!?]", " ", text).split()) if unbroken else text
        return "".join(islice(cycle(text), characters))

    def _sentences(self, *, reverse: bool = False) -> Iterator[str]:
        return (sentence for text in (self.notes[::-1] if reverse else self.notes) for sentence in _sentences(text))


def _sentences(text: str) -> list[str]:
    return list(filter(None, _SENTENCE_END.split(text + "\n")))


def _joined(parts: Iterable[str], words: int, gap: str) -> Iterator[str]:
    taken, count = [], 0
    for part in parts:
        taken.append(part)
        if (count := count + word_count(part)) >= words:
            yield gap.join(taken)
            taken, count = [], 0
