"""What a reading could not take as it came: unreadable notes, notes left out, and warnings."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from medtrail.errors import MedtrailError
from medtrail.reading.pipes import without_copy_folder
from medtrail.reading.spill import Spill

_SURROGATE = re.compile("[\ud800-\udfff]")


class UnreadableError(MedtrailError):
    """One note cannot be read. The message is the cause alone."""


class Unreadable(NamedTuple):
    """A note that could not be read."""

    note_id: str
    place: str
    cause: str


class ReadingLog:
    """Fills as the notes are read, and is complete once the last has been."""

    def __init__(self) -> None:
        self.read_count = 0
        self.unreadable_count = 0
        self.left_out: Counter[str] = Counter()  # by cause, such as "deleted"
        self._unreadable = Spill(*Unreadable._fields)
        self._warnings: Counter[str] = Counter()
        self._first_place: dict[str, str] = {}

    def add_unreadable(self, note_id: str, place: str, cause: str) -> None:
        """Record a note that could not be read."""
        self.unreadable_count += 1
        self._unreadable.add(*map(well_formed, (note_id, without_copy_folder(place), cause)))

    def warn(self, place: str, message: str, count: int = 1) -> None:
        """Record a warning. Repeats of a message are counted, under its first place."""
        self._warnings[message] += count
        self._first_place.setdefault(message, well_formed(without_copy_folder(place)))

    def unreadable(self) -> Iterator[Unreadable]:
        """Yield the notes that could not be read, in input order."""
        return map(Unreadable._make, self._unreadable)

    @property
    def warnings(self) -> list[str]:
        """One line for each kind of warning."""
        return [
            f"{self._first_place[message]}{f' and {count - 1:,} more' if count > 1 else ''}: {message}"
            for message, count in self._warnings.items()
        ]

    def summary(self) -> list[str]:
        """Return lines for standard error: the warnings, what was left out, and the first unreadable note."""
        lines = [f"warning: {warning}" for warning in self.warnings]
        if self.left_out:
            lines.append("notes left out: " + ", ".join(f"{n:,} {cause}" for cause, n in self.left_out.items()))
        if first := next(self.unreadable(), None):
            count = "1 note" if self.unreadable_count == 1 else f"{self.unreadable_count:,} notes, the first"
            lines.append(f"could not read {count}: {first.place}: {first.cause}")
        return lines


def well_formed(text: str) -> str:
    """Replace the lone surrogates that JSON and file names allow and UTF-8 does not. Offsets stay the same."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
