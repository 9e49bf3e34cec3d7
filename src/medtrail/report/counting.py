"""Count patients by drug and class, one patient at a time. These counts are exact, and not yet safe to show."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

from medtrail.extraction.filters import DrugFilter
from medtrail.names.lexicon import JOINER
from medtrail.report.interactions import Interaction, Interactions
from medtrail.timeline.episodes import DISCONTINUED, ONGOING, Episode
from medtrail.timeline.observation import BOUND
from medtrail.timeline.patients import Patient

_LONGEST_PHRASE = 6  # words
_FILLER = re.compile(r"^\W*(?:(?:a|an|the|his|her|their)\s+)?|\W+$")


@dataclass(slots=True)
class Tally:
    """The patients of one drug or class. Each is counted once, by the first episode and the first stop."""

    kind: str = "class"
    drug_class: str = ""
    users: int = 0
    in_use: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    phrases: Counter[str] = field(default_factory=Counter)
    switches: Counter[str] = field(default_factory=Counter)
    stop_days: Counter[int] = field(default_factory=Counter)
    censored_days: Counter[int] = field(default_factory=Counter)
    excluded: Counter[str] = field(default_factory=Counter)

    def add(self, episodes: list[Episode]) -> None:
        """Count a patient with these episodes."""
        self.users += 1
        self.in_use += episodes[-1].status == ONGOING
        if stops := [episode for episode in episodes if episode.status == DISCONTINUED]:
            stop = min(stops, key=lambda episode: episode.end_date)
            self.reasons[stop.reason] += 1
            if stop.switched_to:
                self.switches[stop.switched_to] += 1
            if stop.reason == "adverse_event" and (phrase := _plain(stop.reason_text)):
                self.phrases[phrase] += 1

    def follow(self, first: Episode, last_note: str) -> None:
        """Add a patient's first episode to the curve, or count why it is left out."""
        if cause := _exclusion(first, last_note):
            self.excluded[cause] += 1
            return
        is_over = first.status == DISCONTINUED and first.end_date <= last_note
        days = date.fromisoformat(first.end_date if is_over else last_note) - date.fromisoformat(first.start_date)
        counts = self.stop_days if is_over and first.reason != "completed" else self.censored_days
        counts[days.days] += 1


def _plain(phrase: str) -> str:
    """Return the form in which a phrase is counted. A long one is not: it would be a sentence from a note."""
    words = _FILLER.sub("", phrase.lower()).split()
    return " ".join(words) if len(words) <= _LONGEST_PHRASE else ""


def _exclusion(first: Episode, last_note: str) -> str:
    if first.start_basis == BOUND:
        return "no dated start"
    if first.start_event == "restart":
        return "had used it before"
    if first.start_precision == "year":
        return "start dated only by its year"
    return "no note after the start" if first.start_date > last_note else ""


class CohortCounts:
    """The tallies of a cohort. With `drugs`, the cohort is those who used one, and their supplements count too."""

    def __init__(self, interactions: Interactions, drugs: DrugFilter | None = None) -> None:
        self.patients = 0
        self.drugs: dict[str, Tally] = {}
        self.classes: dict[str, Tally] = defaultdict(Tally)
        self.pairs: Counter[Interaction] = Counter()
        self.partial_classes: set[str] = set()  # some of their drugs were left out
        self.is_narrowed = drugs is not None
        self._interactions = interactions
        self._filter = drugs

    def add(self, patient: Patient) -> tuple[list[Episode], list[Interaction]]:
        """Count a patient, and return the episodes and the pairs that were counted."""
        wanted = counted = patient.episodes
        if self._filter:
            wanted = []
            others: list[Episode] = []
            for episode in patient.episodes:
                (wanted if self._filter.matches(episode.drug, episode.drug_class) else others).append(episode)
            self.partial_classes.update(name for episode in others for name in episode.drug_class.split(JOINER))
            if not wanted:
                return [], []
            counted = wanted + [episode for episode in others if episode.kind == "supplement"]
        self.patients += 1
        self._count(counted, patient.last_note)
        names = {episode.drug for episode in wanted}
        pairs = [pair for pair in self._interactions.find(patient) if pair.supplement in names or pair.drug in names]
        self.pairs.update(pairs)
        return counted, pairs

    def _count(self, episodes: list[Episode], last_note: str) -> None:
        by_drug, by_class = defaultdict(list), defaultdict(list)
        for episode in episodes:
            if episode.kind != "class":
                by_drug[episode.drug].append(episode)
            if episode.kind != "supplement" and episode.drug_class:
                for name in episode.drug_class.split(JOINER):
                    by_class[name].append(episode)
        for drug, own in by_drug.items():
            if drug not in self.drugs:
                self.drugs[drug] = Tally(own[0].kind, own[0].drug_class)
            self.drugs[drug].add(own)
            self.drugs[drug].follow(own[0], last_note)
        for name, own in by_class.items():
            self.classes[name].add(own)
