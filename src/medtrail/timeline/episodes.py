"""Sum up a course of use as one row, from the best of what its notes say."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from medtrail.labels import CATEGORY_OF, ENDINGS
from medtrail.timeline.courses import Course
from medtrail.timeline.observation import BOUND, NEVER, NO_REASON, RELATIVE, STATED, Observation

ONGOING, HELD, DISCONTINUED = "ongoing", "held", "discontinued"
EPISODE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("patient_id", "drug", "rxcui", "start_date", "end_date", "status"), str),
    **dict.fromkeys(("reason", "reason_category", "reason_text", "switched_to"), str),
    "conflict": bool,
    **dict.fromkeys(("note_ids", "start_basis", "end_basis"), str),
}
_ID_SEPARATOR = ";"
_VAGUENESS = {"day": 0, "week": 1, "month": 2, "year": 3}
_note_of = attrgetter("note_date", "note_id")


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
    last_note: str = ""  # the date of the last note that tells of it
    start_event: str = ""  # of the telling that dates the start
    start_precision: str = ""
    end_event: str = ""
    end_precision: str = ""
    latest_end: str = ""  # the last day that an end such as "in March" can mean
    last_use: str = ""  # the last day, up to its end, on which the notes show it in use
    evidence: Sequence[Observation] = ()

    @property
    def last_day(self) -> str:
        """The end, or for an ongoing episode the day of the last note that tells of it."""
        return self.end_date or max(self.start_date, self.last_note)

    @property
    def is_undated_history(self) -> bool:
        """Whether all that is known is that the drug was used at some time in the past."""
        return self.end_basis == BOUND and self.end_event == "past" and not self.last_use


def summarise(course: Course) -> Episode:
    """Return a course's row."""
    first = course.seen[0]
    episode = Episode(first.patient_id, first.drug, first.rxcui, first.day)
    episode.kind, episode.drug_class = first.kind, first.drug_class
    episode.conflict, episode.evidence = course.conflict, course.seen
    if len(course.seen) == 1:
        episode.note_ids, episode.last_note = first.note_id, first.note_date
    else:
        dates, ids = zip(*sorted(map(_note_of, course.seen)), strict=True)
        episode.note_ids, episode.last_note = _ID_SEPARATOR.join(dict.fromkeys(ids)), dates[-1]
    if course.starts:
        _add_start(episode, course)
    if course.stops or course.holds:
        _add_end(episode, course)
        _add_reason(episode, course)
    return episode


def _add_start(episode: Episode, course: Course) -> None:
    # A start that is dated after the drug was already in use is not this episode's start.
    in_use_by = next((one.day for one in course.seen if one.basis == BOUND and not one.repeats), NEVER)
    started = _best_date(episode, course.starts, in_use_by)
    if started and (not course.stops or started.day <= course.stops[0].day):
        episode.start_date, episode.start_basis = min(started.day, in_use_by), started.basis
        episode.start_event, episode.start_precision = started.event, started.precision


def _add_end(episode: Episode, course: Course) -> None:
    tellings = course.stops or course.holds
    ended, end = tellings[0], tellings[0].day
    if len(tellings) > 1:
        over_by = min([max(one.day, one.note_date) for one in tellings if not one.planned] or [NEVER])
        ended = _best_date(episode, tellings, over_by) or ended
        end = min(ended.day, over_by)
    episode.status = DISCONTINUED if course.stops else HELD
    episode.end_date = end = max(end, episode.start_date)
    episode.end_basis, episode.end_event, episode.end_precision = ended.basis, ended.event, ended.precision
    episode.latest_end = max(end, ended.latest)
    for one in course.seen:
        if episode.last_use < one.day <= end and one.event not in ENDINGS:
            episode.last_use = one.day


def _best_date(episode: Episode, tellings: list[Observation], no_later_than: str) -> Observation | None:
    """Choose the telling with the most exact date. Two exact dates for one event are a conflict."""
    dated = [one for one in tellings if one.basis != BOUND and not one.repeats]
    if len(dated) > 1:
        episode.conflict |= len({one.day for one in dated if _is_exact_report(one)}) > 1
        dated.sort(key=_doubt)
    for one in dated:
        if one.earliest <= no_later_than:
            return one
    return None


def _is_exact_report(one: Observation) -> bool:
    return one.is_report and one.basis == STATED and one.precision == "day"


def _doubt(one: Observation) -> tuple[int, bool, bool, str]:
    return _VAGUENESS[one.precision], one.basis == RELATIVE, one.planned, one.note_date


def _add_reason(episode: Episode, course: Course) -> None:
    """The first reason that is given stands. A later one fills it only if it is unknown, or a bare switch."""
    tellings = course.stops or course.holds
    if course.stops and course.holds:
        # A drug held for a rash and then stopped was stopped for the rash; one held for surgery was not.
        tellings = tellings + [one for one in course.holds if one.reason != "procedure"]
    given = [one for one in tellings if one.reason not in NO_REASON]
    if len(given) > 1:
        episode.conflict |= len({one.reason for one in given if one.event != "hold"} - {"switch"}) > 1
        given.sort(key=lambda one: (one.reason == "switch", one.event == "hold", one.note_date))
    episode.reason = given[0].reason if given else "unknown"
    episode.reason_category = CATEGORY_OF[episode.reason]
    for one in given:
        if one.reason == episode.reason:
            episode.reason_text = episode.reason_text or one.reason_text
    for one in tellings:
        episode.switched_to = episode.switched_to or one.switched_to
