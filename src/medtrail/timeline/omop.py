"""Write episodes as OMOP's DRUG_EXPOSURE table."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import count
from pathlib import Path

from medtrail.timeline.episodes import HELD, Episode
from medtrail.timeline.observation import BOUND
from medtrail.writing.athena import ConceptIds
from medtrail.writing.columns import Row
from medtrail.writing.crosswalk import Crosswalk, crosswalk_beside
from medtrail.writing.omop import fit
from medtrail.writing.tables import save_table

DRUG_EXPOSURE: dict[str, type] = {
    "drug_exposure_id": int,
    "person_id": int,
    "drug_concept_id": int,
    "drug_exposure_start_date": date,
    "drug_exposure_start_datetime": datetime,
    "drug_exposure_end_date": date,
    "drug_exposure_end_datetime": datetime,
    "verbatim_end_date": date,
    "drug_type_concept_id": int,
    "stop_reason": str,
    "refills": int,
    "quantity": float,
    "days_supply": int,
    "sig": str,
    "route_concept_id": int,
    "lot_number": str,
    "provider_id": int,
    "visit_occurrence_id": int,
    "visit_detail_id": int,
    "drug_source_value": str,
    "drug_source_concept_id": int,
    "route_source_value": str,
    "dose_unit_source_value": str,
}
_NLP_TYPE = 32858


def save_exposures(path: Path, episodes: Iterable[Episode], concepts: ConceptIds) -> int:
    """Write the table at a staged path. Return how many episodes it leaves out for having no date of use at all."""
    undated = 0

    def rows(crosswalk: Crosswalk) -> Iterator[Row]:
        nonlocal undated
        numbers = count(1)
        for episode in episodes:
            if episode.is_undated_history:
                undated += 1
                continue
            for standard, source in concepts.of(episode.rxcui):
                values = _values(episode) | {
                    "drug_exposure_id": next(numbers),
                    "person_id": crosswalk.number(episode.patient_id),
                    "drug_concept_id": standard,
                    "drug_source_concept_id": source,
                }
                yield list(map(values.get, DRUG_EXPOSURE))

    with crosswalk_beside(path, "person_id") as crosswalk:
        save_table(path, DRUG_EXPOSURE, rows(crosswalk))
    return undated


def _values(episode: Episode) -> dict[str, object]:
    end = date.fromisoformat(episode.last_day)
    is_dated = episode.end_basis != BOUND and episode.end_precision == "day"
    return {
        "drug_exposure_start_date": date.fromisoformat(episode.start_date),
        "drug_exposure_end_date": end,
        "verbatim_end_date": end if is_dated else None,
        "drug_type_concept_id": _NLP_TYPE,
        "stop_reason": "held" if episode.status == HELD else episode.reason or None,
        "drug_source_value": fit(episode.drug, 50),
    }
