"""What one drug's mentions say about another's: switches, and class words that stand for a named drug."""

from collections import defaultdict

from medtrail.names.lexicon import JOINER
from medtrail.timeline.observation import BOUND, STARTS, USES, Observation


def link_switches(seen: list[Observation]) -> None:
    """Name the new drug of a switch where its note starts only one, and give both halves the date that either has."""
    switches = [one for one in seen if one.event == "stop" and (one.switched_to or one.reason == "switch")]
    if not switches:
        return
    starts_in = defaultdict(list)
    for one in seen:
        if one.event in STARTS:
            starts_in[one.note_date, one.note_id].append(one)
    for stop in switches:
        starts = starts_in[stop.note_date, stop.note_id]
        if not stop.switched_to and len({start.drug for start in starts}) == 1:
            stop.switched_to = starts[0].drug
        for start in starts:
            if start.drug == stop.switched_to and stop.sentence and start.sentence == stop.sentence:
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
    members = defaultdict(list)
    for one in seen:
        if one.kind != "class" and one.event != "not_taken":
            for drug_class in one.drug_class.split(JOINER):
                members[drug_class].append(one)
    kept = []
    for one in seen:
        if one.kind != "class" or not one.drug_class or one.drug_class not in members:
            kept.append(one)
        elif one.event in ("stop", "hold") and (meant := _drug_meant(one, members[one.drug_class])):
            one.drug, one.rxcui, one.kind, one.drug_class = meant.drug, meant.rxcui, meant.kind, meant.drug_class
            kept.append(one)
    return kept


def _drug_meant(ending: Observation, named: list[Observation]) -> Observation | None:
    before = [one for one in named if one.note_date < ending.note_date or (one.event in USES and one.day == ending.day)]
    if len({one.drug for one in before}) != 1 or ending.day < before[0].day:
        return None
    drug = before[0].drug
    after = next((one for one in named if one.drug == drug and one.note_date > ending.note_date), None)
    # If the drug simply goes on, the class word was about another one.
    return None if ending.event == "stop" and after and after.event in USES else before[0]
