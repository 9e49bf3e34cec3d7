"""One patient's timeline, for the confidential page."""

import re
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from medtrail.report.charts import Calendar
from medtrail.report.interactions import Interaction
from medtrail.timeline.episodes import Episode
from medtrail.timeline.observation import Observation
from medtrail.timeline.patients import Patient


@dataclass(frozen=True, slots=True)
class History:
    """A patient, and the episodes that the report counted."""

    patient: Patient
    episodes: list[Episode]
    pairs: list[Interaction]

    @property
    def drugs(self) -> list[str]:
        """The picture's rows."""
        return list(dict.fromkeys(episode.drug for episode in self.episodes))

    @property
    def events(self) -> list[Observation]:
        """Everything that the notes say, in the notes' order."""
        seen = (one for episode in self.episodes for one in episode.evidence)
        return sorted(seen, key=lambda one: (one.note_date, one.note_id, one.start))

    def calendar(self) -> Calendar:
        """Return the picture's time axis."""
        days = [day for episode in self.episodes for day in (episode.start_date, episode.last_day)]
        return Calendar.around([self.patient.first_note, self.patient.last_note, *days, *map(marker_day, self.events)])


def marker_day(one: Observation) -> str:
    """Return where an event is drawn: a copy stands at its own note, not at the date that it repeats."""
    return one.note_date if one.repeats else one.day


def highlighted(one: Observation) -> list[tuple[str, str]]:
    """Cut a sentence into pieces, each with its role: `name`, `reason` or none."""
    roles = [""] * len(one.sentence)
    for words, role in ((one.reason_text, "reason"), (one.text, "name")):
        for match in re.finditer(re.escape(words), one.sentence):
            roles[match.start() : match.end()] = [role] * len(words)
    pieces = groupby(zip(one.sentence, roles, strict=True), itemgetter(1))
    return [("".join(letter for letter, _ in piece), role) for role, piece in pieces]
