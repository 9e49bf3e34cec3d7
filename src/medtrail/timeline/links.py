"""What one drug's mentions say about another's: switches, and class words that stand for a named drug."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from medtrail.names.lexicon import JOINER
from medtrail.timeline.observation import BOUND, STARTS, USES, Observation


def link_switches(seen: list[Observation]) -> None:
    """Name the new drug of a switch where its note starts only one, and give both halves the date that either has."""
    switches = [one for one in seen if one.event == "stop" and (one.switched_to or one.reason == "switch")]
    if not switches:
        return
    started_in, starts = defaultdict(set), {}
    for one in seen:
        if one.event in STARTS:
            started_in[one.note_date, one.note_id].add(one.drug)
            starts[one.note_date, one.note_id, one.sentence, one.drug] = one
    for stop in switches:
        if not stop.switched_to and len(started := started_in[stop.note_date, stop.note_id]) == 1:
            (stop.switched_to,) = started
        if stop.sentence and (start := starts.get((stop.note_date, stop.note_id, stop.sentence, stop.switched_to))):
            _share_date(stop, start)
            _share_date(start, stop)


def _share_date(source: Observation, target: Observation) -> None:
    if target.basis == BOUND:
        target.day, target.earliest, target.latest = source.day, source.earliest, source.latest
        target.basis, target.precision = source.basis, source.precision


def resolve_classes(seen: list[Observation]) -> list[Observation]:
    """Take "stopped her statin" for the one statin in use, and drop other class words that named drugs cover."""
    if not any(one.kind == "class" for one in seen):
        return seen
    members: dict[str, dict[str, list[Observation]]] = defaultdict(lambda: defaultdict(list))
    for one in seen:
        if one.kind != "class" and one.event != "not_taken":
            for drug_class in one.drug_class.split(JOINER):
                members[drug_class][one.drug].append(one)
    kept = []
    for one in seen:
        if one.kind != "class" or not one.drug_class or one.drug_class not in members:
            kept.append(one)
        elif one.event in ("stop", "hold") and (meant := _drug_meant(one, members[one.drug_class].values())):
            one.drug, one.rxcui, one.kind, one.drug_class = meant.drug, meant.rxcui, meant.kind, meant.drug_class
            kept.append(one)
    return kept


def _drug_meant(ending: Observation, drugs: Iterable[list[Observation]]) -> Observation | None:
    """Given each drug of the class as its observations, return the first of the only one that was used by then."""
    used = [
        named
        for named in drugs
        if named[0].note_date < ending.note_date or (named[0].event in USES and named[0].day == ending.day)
    ]
    if len(used) != 1 or ending.day < used[0][0].day:
        return None
    (named,) = used
    after = bisect_right(named, ending.note_date, key=attrgetter("note_date"))
    # If the drug simply goes on, the class word was about another one.
    return None if ending.event == "stop" and after < len(named) and named[after].event in USES else named[0]
