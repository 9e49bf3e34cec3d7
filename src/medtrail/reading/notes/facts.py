"""What is known of a note besides its text."""

from datetime import date
from typing import NamedTuple


class Facts(NamedTuple):
    """A note's patient and date, why it is to be left out if it is, and any doubt about these to warn of."""

    patient_id: str = ""
    day: int = 0  # the date's ordinal, which SQLite can hold
    left_out: str = ""
    doubt: str = ""

    @property
    def note_date(self) -> date | None:
        """The date, if it is known."""
        return date.fromordinal(self.day) if self.day else None


def first_known(*all_facts: Facts) -> Facts:
    """Take each fact from the first that has it."""
    return Facts._make(next(filter(None, values), values[0]) for values in zip(*all_facts, strict=True))
