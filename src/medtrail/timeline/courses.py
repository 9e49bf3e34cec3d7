"""Walk through one patient's observations of one drug, and cut them into courses of use."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from medtrail.timeline.observation import BOUND, NO_REASON, STARTS, STOPS, USES, Observation

_YEARS_APART = 2  # between a dated use in the past and a later list, from which the list is not taken as stale
_event_of = attrgetter("event")


@dataclass(slots=True, eq=False)
class Course:
    """An episode's observations. `starts`, `holds` and `stops` each hold the tellings of one event."""

    seen: list[Observation] = field(default_factory=list)
    starts: list[Observation] = field(default_factory=list)
    holds: list[Observation] = field(default_factory=list)
    stops: list[Observation] = field(default_factory=list)
    reasons: set[str] = field(default_factory=set)  # given for the stop
    resumed_hold: Observation | None = None
    conflict: bool = False


def cut_into_courses(ordered: list[Observation]) -> list[Course]:
    """Return the courses, given the observations in time order."""
    if USES.issuperset(map(_event_of, ordered)):  # most drugs only ever stand in lists
        return [Course(ordered)]
    walk, repeats = _Walk(ordered), []
    for one in ordered:
        if one.repeats:
            repeats.append(one)
        else:
            walk.take(one)
    if repeats:
        _attach_repeats(walk.courses, repeats)
        walk.courses[-1].conflict |= _ends_on_contrary_copy(walk.courses[-1], ordered)
    return walk.courses


class _Walk:
    def __init__(self, ordered: list[Observation]) -> None:
        self.courses: list[Course] = []
        self._ordered = ordered
        self._listed_on = {one.note_date for one in ordered if one.event in USES}
        self._last_listed = max(self._listed_on) if self._listed_on else ""

    @cached_property
    def _last_stop_told(self) -> dict[str, int]:
        """By a note's date, the offset of the last stop that it tells after the fact."""
        stops = [(one.note_date, one.start) for one in self._ordered if one.event in STOPS and one.is_report]
        return dict(sorted(stops))

    def take(self, one: Observation) -> None:
        """Give an observation to the course that it belongs to."""
        course = self.courses[-1] if self.courses else None
        if one.event in USES:
            course = self._use(one, course)
        elif one.event in STARTS:
            course = self._start(one, course)
        elif one.event in STOPS:
            course = self._stop(one, course)
        elif one.event == "hold":
            course = self._hold(one, course or self._open())
        elif course and not course.stops and not course.holds and one.day > course.seen[-1].day:
            course.conflict = True  # a denial of a drug in use
        else:
            return
        if course:
            course.seen.append(one)

    def _open(self) -> Course:
        self.courses.append(Course())
        return self.courses[-1]

    def _use(self, one: Observation, course: Course | None) -> Course:
        if course is None:
            return self._open()
        if not course.stops:
            if course.holds and one.note_date > course.holds[-1].note_date:
                _resume(course)
        elif _is_old_history(course, one):
            return self._open()
        elif one.day > course.stops[0].day:
            course.conflict = True
        return course

    def _start(self, one: Observation, course: Course | None) -> Course:
        if course is None:
            course = self._open()
        elif course.stops:
            if _is_change_of_product(course.stops[0], one):
                course.stops, course.reasons = [], set()
                return course
            if self._retells_start(one, course):
                return course
            course = self._open()
        elif course.holds:
            if one.event == "restart" or not one.is_report or one.basis != BOUND:
                _resume(course)
            return course
        elif one.event == "restart":
            return course
        course.starts.append(one)
        return course

    def _retells_start(self, one: Observation, course: Course) -> bool:
        """An undated start, in a note that goes on to the stop, is the story of the course that has ended."""
        if one.basis != BOUND:
            return False
        if one.note_date == course.stops[0].note_date and one.start > course.stops[0].start:
            return False
        if one.event == "restart" and not any(start.event == "restart" for start in course.starts):
            return False
        return self._last_stop_told.get(one.note_date, -1) > one.start

    def _stop(self, one: Observation, course: Course | None) -> Course:
        earlier = self.courses[-2] if len(self.courses) > 1 else None
        if earlier and course and not course.stops and self._retells(one, earlier.reasons):
            course.conflict |= one.note_date > max(self._last_listed, course.seen[-1].note_date)
            course = earlier
        course = course or self._open()
        is_beside_use = one.event == "past" and one.basis == BOUND and one.note_date in self._listed_on
        if course.stops or not is_beside_use:  # "Takes 20 mg, was on 10 mg before" ends nothing
            course.stops.append(one)
            course.reasons.add(one.reason)
        return course

    def _hold(self, one: Observation, course: Course) -> Course:
        if not course.stops and not (course.resumed_hold and self._retells(one, {course.resumed_hold.reason})):
            course.holds.append(one)
        return course

    def _retells(self, one: Observation, reasons: set[str]) -> bool:
        """Tell whether an undated ending, told when use has begun again, is the earlier one with `reasons`."""
        if one.basis != BOUND:
            return False
        is_listed = one.note_date in self._listed_on
        if one.reason in NO_REASON:
            return is_listed or one.event == "past"
        if one.reason not in reasons:  # it may still be the reason that the earlier ending lacked
            return is_listed and one.event == "past" and reasons.issubset(NO_REASON)
        return one.reason != "completed" and (one.event == "past" or self._last_listed >= one.note_date)


def _resume(course: Course) -> None:
    course.resumed_hold = course.holds[0]
    course.holds = []


def _is_old_history(course: Course, use: Observation) -> bool:
    """Tell whether a stop is too old to make a list stale, as in "took it in 2004"."""
    stop = course.stops[0]
    return stop.event == "past" and stop.basis != BOUND and int(use.day[:4]) - int(stop.latest[:4]) >= _YEARS_APART


def _is_change_of_product(stop: Observation, start: Observation) -> bool:
    """Tell whether use goes on unbroken, as in "stop Ozempic, start Rybelsus"."""
    if stop.event != "stop" or (stop.note_date, stop.day) != (start.note_date, start.day):
        return False
    if stop.switched_to:
        return stop.switched_to == stop.drug
    return stop.reason == "switch" or (stop.is_now and start.is_now)


def _attach_repeats(courses: list[Course], repeats: list[Observation]) -> None:
    """File each repeat with its first telling, where it can still give a reason."""
    course_of = {one: course for course in courses for one in course.seen}
    tellings_of = {one: told for course in courses for told in (course.stops, course.holds) for one in told}
    for one in repeats:
        first = one
        while first.repeats:
            first = first.repeats
        course_of[first].seen.append(one)
        if first in tellings_of:
            tellings_of[first].append(one)


def _ends_on_contrary_copy(course: Course, ordered: list[Observation]) -> bool:
    """Tell whether all that the last note says is a repeat that goes against the status: it may be news after all."""
    last_date = max(one.note_date for one in ordered)
    contrary = STARTS if course.stops else STOPS
    last_words = (one for one in ordered if one.note_date == last_date)
    return all(one.repeats and one.event in contrary and one.day > course.seen[0].day for one in last_words)
