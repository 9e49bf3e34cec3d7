"""Divide rows into parts so that no note lies in two, and each part gets its share of every class."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from medtrail.errors import MedtrailError
from medtrail.model.seen import fingerprint
from medtrail.records import LabelledNote, Note

Mask = NDArray[np.bool_]

# An excerpt's id is its note's plus "-N". Without a digit before that, as in "note-7", N numbers the notes themselves.
_EXCERPT = re.compile(r"(.*\d.*)-\d{1,2}")
_MOST_EXCERPTS = 30


def note_keys(notes: Sequence[Note]) -> list[str]:
    """Name the note behind each text: excerpts of one note share a key, and so do copies of one text."""
    stems = [match[1] if (match := _EXCERPT.fullmatch(note.note_id)) else note.note_id for note in notes]
    sizes = Counter(stems)
    key_of: dict[str, str] = {}
    keys = []
    for note, stem in zip(notes, stems, strict=True):
        text = fingerprint(note.text)
        keys.append(key_of.setdefault(text, (stem if sizes[stem] <= _MOST_EXCERPTS else note.note_id) or text))
    return keys


def apart_from(notes: Sequence[LabelledNote], test: Sequence[LabelledNote]) -> list[LabelledNote]:
    """Drop the notes that the test set holds too, whole or as an excerpt."""
    keys = note_keys([item.note for item in (*test, *notes)])
    texts, test_keys = {fingerprint(item.note.text) for item in test}, set(keys[: len(test)])
    test_ids = {item.note.note_id for item in test}
    return [
        item
        for item, key in zip(notes, keys[len(test) :], strict=True)
        # Two files may each number their notes from 1, so one id on two texts does not make them one note.
        if fingerprint(item.note.text) not in texts and (key not in test_keys or item.note.note_id in test_ids)
    ]


class Deal:
    """The notes in a seeded order, within the rarest class that each holds. Every method returns masks over rows."""

    def __init__(self, notes: Iterable[str], classes: Iterable[str], seed: int) -> None:
        """Take each row's note and class."""
        rows = list(zip(notes, classes, strict=True))
        holders = Counter(name for _, name in set(rows))
        rarest_last = sorted(set(rows), key=lambda row: (holders[row[1]], row[1]), reverse=True)
        piles: defaultdict[str, list[str]] = defaultdict(list)
        for note, name in dict(rarest_last).items():
            piles[name].append(note)
        # Ordering by a hash leaves the other notes in their parts when a few are added.
        places = {
            note: (rank, (rank + 0.5) / len(pile))
            for pile in piles.values()
            for rank, note in enumerate(sorted(pile, key=lambda note: _shuffled(note, seed)))
        }
        self._ranks = np.array([places[note][0] for note, _ in rows])
        self._places = np.array([places[note][1] for note, _ in rows])

    def share(self, share: float) -> Mask:
        """Pick about this share of the notes."""
        return self._places < share

    def folds(self, count: int) -> list[Mask]:
        """Pick each note once, in one of so many folds."""
        return [(self._places * count).astype(int) == fold for fold in range(count)]

    def sample(self, rows: int, least: int) -> Mask:
        """Pick notes with about so many rows in all, and no fewer than `least` notes of a class that has them."""
        return self.share(rows / max(len(self._places), 1)) | (self._ranks < least)


def require_classes(rows: Iterable[tuple[str, str]], wanted: Iterable[str], folds: int, what: str) -> None:
    """Refuse training data in which some fold could hold no example of a class. A row is a note and a class."""
    holders = Counter(name for _, name in set(rows))
    if short := [f"{name} in {holders[name]}" for name in wanted if holders[name] < folds]:
        raise MedtrailError(
            f"too few examples for {folds} folds: each {what} must occur in at least {folds} training notes, "
            f"but found {', '.join(short)}; label more notes"
        )


def _shuffled(note: str, seed: int) -> bytes:
    return hashlib.sha256(f"{seed} {note}".encode(errors="replace")).digest()
