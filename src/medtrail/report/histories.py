"""One patient's timeline, for the confidential page."""

import re
from dataclasses import dataclass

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
    roles = {words: role for words, role in ((one.reason_text, "reason"), (one.text, "name")) if words}
    if not roles:
        return [(one.sentence, "")]
    pattern = "|".join(map(re.escape, roles))
    return [(piece, roles.get(piece, "")) for piece in re.split(f"({pattern})", one.sentence) if piece]
