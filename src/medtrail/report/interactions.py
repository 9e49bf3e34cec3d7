"""Find supplements and drugs that are known to interact and that a patient used at the same time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

from medtrail.errors import MedtrailError
from medtrail.extraction.filters import DrugFilter
from medtrail.names.lexicon import JOINER, Lexicon
from medtrail.reading.tables import Table, read_table
from medtrail.timeline.episodes import ONGOING, Episode
from medtrail.timeline.observation import BOUND
from medtrail.timeline.patients import Patient

_SUPPLEMENT_NAMES = ("supplement", "supplements", "herb")
_DRUG_NAMES = ("drug", "drugs", "medication", "drug_class", "class")
_EFFECT_NAMES = ("effect", "concern", "interaction", "description", "note")


class Interaction(NamedTuple):
    """A supplement and a drug, with what may happen when they are used together."""

    supplement: str
    drug: str
    effect: str


class Interactions:
    """The built-in pairs and the user's. `warnings` lists the user's names that the vocabulary lacks."""

    def __init__(self, lexicon: Lexicon, paths: Iterable[Path] = ()) -> None:
        self.warnings: list[str] = []
        self._lexicon = lexicon
        self._rules: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        self._filter = cache(lambda names: DrugFilter(names, lexicon))
        self._effect = cache(self._look_up)
        with as_file(files(__package__) / "interactions.csv") as built_in:
            for path in (*paths, built_in):  # the first rule that fits gives the effect
                self._add(read_table(path, expect=_SUPPLEMENT_NAMES + _DRUG_NAMES), is_own=path != built_in)

    def _add(self, table: Table, is_own: bool) -> None:
        supplement_column, drug_column = table.require_column(*_SUPPLEMENT_NAMES), table.require_column(*_DRUG_NAMES)
        effect_column = table.find_column(*_EFFECT_NAMES)
        for row in table:
            supplements, drugs = _names(row.text(supplement_column)), _names(row.text(drug_column))
            if not (supplements and drugs):
                raise MedtrailError(f"{row.place}: a pair needs a supplement and a drug")
            for name in supplements:
                concept = self._lexicon.lookup(name)
                self._rules[concept.drug if concept else name.lower()].append((drugs, row.text(effect_column)))
            if is_own:
                unknown = [name for name in supplements if not self._lexicon.lookup(name)]
                unknown += [name for name in drugs if not self._lexicon.lookup(name) and self._filter((name,)).caveats]
                self.warnings += [f"{row.place}: {name} is not in the vocabulary; see --vocabulary" for name in unknown]

    def find(self, patient: Patient) -> list[Interaction]:
        """Return each pair that a patient used at once."""
        pairs = set()
        for supplement in patient.episodes:
            if next(self._rules_of(supplement.drug), None) is None:
                continue
            for drug in patient.episodes:
                effect = self._effect(supplement.drug, drug.drug, drug.drug_class)
                if (
                    effect is not None
                    and drug.drug != supplement.drug
                    and _overlap(supplement, drug, patient.last_note)
                ):
                    pairs.add(Interaction(supplement.drug, drug.drug, effect))
        return sorted(pairs)

    def _rules_of(self, supplement: str) -> Iterator[tuple[list[str], str]]:
        for name in dict.fromkeys([supplement, *supplement.split(JOINER)]):
            yield from self._rules.get(name, ())

    def _look_up(self, supplement: str, drug: str, drug_class: str) -> str | None:
        rules = self._rules_of(supplement)
        return next((effect for drugs, effect in rules if self._filter(tuple(drugs)).matches(drug, drug_class)), None)


def _names(cell: str) -> list[str]:
    return [name.strip() for name in cell.split(";") if name.strip()]


def _overlap(one: Episode, other: Episode, last_note: str) -> bool:
    first, second = sorted((one, other), key=lambda episode: episode.start_date)
    in_use_until = min(_in_use_until(one, last_note), _in_use_until(other, last_note))
    if second.start_date != in_use_until:
        return second.start_date < in_use_until
    # On the one day that they share, one may have taken the other's place, or have been over already.
    return not any(
        ending.end_date == starting.start_date and (starting.start_basis != BOUND or not _is_seen_in_use(ending))
        for ending, starting in ((first, second), (second, first))
    )


def _in_use_until(episode: Episode, last_note: str) -> str:
    if episode.status == ONGOING:
        return max(last_note, episode.start_date)
    return episode.last_use if episode.end_basis == BOUND and episode.end_event == "past" else episode.end_date


def _is_seen_in_use(episode: Episode) -> bool:
    """A drug that is stopped today was in use this morning; one that "was stopped" may have ended long ago."""
    return episode.last_use == episode.end_date or episode.end_basis != BOUND
