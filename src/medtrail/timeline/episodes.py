"""Sum up a course of use as one row, from the best of what its notes say."""

from dataclasses import dataclass, field

from medtrail.labels import CATEGORY_OF
from medtrail.timeline.courses import Course
from medtrail.timeline.observation import BOUND, NO_REASON, RELATIVE, STATED, Observation

ONGOING, HELD, DISCONTINUED = "ongoing", "held", "discontinued"
EPISODE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("patient_id", "drug", "rxcui", "start_date", "end_date", "status"), str),
    **dict.fromkeys(("reason", "reason_category", "reason_text", "switched_to"), str),
    "conflict": bool,
    **dict.fromkeys(("note_ids", "start_basis", "end_basis"), str),
}
_ID_SEPARATOR = ";"
_VAGUENESS = {"day": 0, "week": 1, "month": 2, "year": 3}


@dataclass(slots=True)
class Episode:
    """One patient's unbroken use of one drug. The fields after `end_basis` are not columns of the table."""

    patient_id: str
    drug: str
    rxcui: str
    start_date: str
    end_date: str = ""
    status: str = ONGOING
    reason: str = ""
    reason_category: str = ""
    reason_text: str = ""
    switched_to: str = ""
    conflict: bool = False
    note_ids: str = ""
    start_basis: str = BOUND
    end_basis: str = ""

    kind: str = "drug"
    drug_class: str = ""
    started: Observation | None = None  # the tellings that gave the two dates
    ended: Observation | None = None
    evidence: list[Observation] = field(default_factory=list)

    @property
    def last_day(self) -> str:
        """The end, or for an ongoing episode the day of the last note that tells of it."""
        return self.end_date or max(self.start_date, *(one.note_date for one in self.evidence))

    @property
    def is_undated_history(self) -> bool:
        """Whether all that is known is that the drug was used at some time in the past."""
        return self.end_basis == BOUND and all(one.event == "past" for one in self.evidence)


def summarise(course: Course) -> Episode:
    """Return a course's row."""
    first = course.seen[0]
    episode = Episode(first.patient_id, first.drug, first.rxcui, first.day)
    episode.kind, episode.drug_class = first.kind, first.drug_class
    episode.conflict, episode.evidence = course.conflict, course.seen
    notes = sorted({(one.note_date, one.note_id) for one in course.seen})
    episode.note_ids = _ID_SEPARATOR.join(dict.fromkeys([note_id for _, note_id in notes]))
    if course.starts:
        _add_start(episode, course)
    if course.stops or course.holds:
        _add_end(episode, course.stops or course.holds)
        episode.status = DISCONTINUED if course.stops else HELD
        # A drug held for a rash and then stopped was stopped for the rash; one held for surgery was not.
        holds = [one for one in course.holds if not course.stops or one.reason != "procedure"]
        _add_reason(episode, course.stops, holds)
    return episode


def _add_start(episode: Episode, course: Course) -> None:
    # A start that is dated after the drug was already in use is not this episode's start.
    in_use_by = min((one.day for one in course.seen if one.basis == BOUND and not one.repeats), default="9")
    started = _best_date(episode, course.starts, in_use_by)
    if started and (not course.stops or started.day <= course.stops[0].day):
        episode.start_date, episode.start_basis, episode.started = min(started.day, in_use_by), started.basis, started


def _add_end(episode: Episode, tellings: list[Observation]) -> None:
    over_by = min((max(one.day, one.note_date) for one in tellings if not one.planned), default="9")
    ended = _best_date(episode, tellings, over_by) or tellings[0]
    episode.end_date = max(min(ended.day, over_by), episode.start_date)
    episode.end_basis, episode.ended = ended.basis, ended


def _best_date(episode: Episode, tellings: list[Observation], no_later_than: str) -> Observation | None:
    """Choose the telling with the most exact date. Two exact dates for one event are a conflict."""
    dated = [one for one in tellings if one.basis != BOUND and not one.repeats]
    if len(dated) > 1 and len({one.day for one in dated if _is_exact_report(one)}) > 1:
        episode.conflict = True
    return min((one for one in dated if one.earliest <= no_later_than), key=_doubt, default=None)


def _is_exact_report(one: Observation) -> bool:
    return one.is_report and one.basis == STATED and one.precision == "day"


def _doubt(one: Observation) -> tuple[int, bool, bool, str]:
    return _VAGUENESS[one.precision], one.basis == RELATIVE, one.planned, one.note_date


def _add_reason(episode: Episode, stops: list[Observation], holds: list[Observation]) -> None:
    """The first reason that is given stands. A later one fills it only if it is unknown, or a bare switch."""
    given = [one for one in stops if one.reason not in NO_REASON]
    episode.conflict |= len({one.reason for one in given} - {"switch"}) > 1
    given += [one for one in holds if one.reason not in NO_REASON]
    episode.switched_to = next((one.switched_to for one in stops + holds if one.switched_to), "")
    if given:
        episode.reason = min(given, key=lambda one: (one.reason == "switch", one.event == "hold", one.note_date)).reason
        words = (one.reason_text for one in given if one.reason == episode.reason and one.reason_text)
        episode.reason_text = next(words, "")
    else:
        episode.reason = "unknown"
    episode.reason_category = CATEGORY_OF[episode.reason]
