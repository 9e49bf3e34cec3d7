"""Go once through a cohort's patients, and gather all that the page may show."""

from collections.abc import Iterable
from dataclasses import dataclass

from medtrail.errors import MedtrailError
from medtrail.examples import FICTIONAL
from medtrail.extraction.filters import DrugFilter
from medtrail.report.counting import CohortCounts
from medtrail.report.disclosure import Threshold
from medtrail.report.findings import Findings, release
from medtrail.report.histories import History
from medtrail.report.interactions import Interactions
from medtrail.timeline.patients import Patient

# Of a confidential page: a browser is slow on a longer one.
PATIENT_LIMIT = 5_000
EVENT_LIMIT = 250_000


@dataclass(frozen=True, slots=True)
class Survey:
    """`histories` is None unless the page is confidential. `patients_read` is exact, and not for the page."""

    findings: Findings
    histories: list[History] | None
    is_fictional: bool
    patients_read: int


def survey(
    patients: Iterable[Patient], interactions: Interactions, drugs: DrugFilter | None = None, confidential: bool = False
) -> Survey:
    """Count the patients, or with `drugs` those who used one. A confidential survey withholds nothing."""
    counts = CohortCounts(interactions, drugs)
    histories: list[History] = []
    read = fictional = events = 0
    for patient in patients:
        read += 1
        fictional += patient.patient_id.startswith(FICTIONAL)
        episodes, pairs = counts.add(patient)
        if confidential and episodes:
            histories.append(History(patient, episodes, pairs))
            events += sum(len(episode.evidence) for episode in episodes)
            if len(histories) > PATIENT_LIMIT or events > EVENT_LIMIT:
                raise MedtrailError(
                    f"--patients draws at most {PATIENT_LIMIT:,} patients and {EVENT_LIMIT:,} mentions:"
                    " narrow the report with --cohort or --drug"
                )
    findings = release(counts, Threshold(0) if confidential else Threshold())
    return Survey(findings, histories if confidential else None, 0 < fictional == read, read)
