"""Turn exact counts into what the report may show. The page and the CSV files see only the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from medtrail.names.lexicon import JOINER
from medtrail.report.counting import CohortCounts, Tally
from medtrail.report.disclosure import Split, Threshold
from medtrail.report.statistics import Share, Step, kaplan_meier


@dataclass(frozen=True, slots=True)
class Curve:
    """Time to discontinuation. `new_users` is None, and `excluded` empty, where they are withheld."""

    new_users: int | None = None
    excluded: Split = field(default_factory=Split)
    steps: Sequence[Step] = ()

    @property
    def around_median(self) -> tuple[int, int] | None:
        """The days of the last step above one half and of the next. If no step is left out, that is the median."""
        days = [0, *(step.day for step in self.steps)]
        return next(((days[at], step.day) for at, step in enumerate(self.steps) if step.survival <= 0.5), None)


@dataclass(frozen=True, slots=True)
class Group:
    """What is shown of one drug, supplement or class."""

    name: str
    kind: str
    drug_class: str
    outcome: Split  # of the users: those who stopped
    reasons: Split
    phrases: Split
    switches: Split
    curve: Curve = Curve()
    in_use: Share | None = None

    @property
    def users(self) -> int:
        """The patients who used it."""
        return self.outcome.total

    @property
    def stopped(self) -> Share | None:
        """The users who stopped it at least once."""
        return self.outcome.share("stopped")

    @property
    def has_details(self) -> bool:
        """Whether there is more to show than the numbers who used and stopped it."""
        return bool(self.reasons.shown or self.switches.shown or self.curve.steps)


@dataclass(frozen=True, slots=True)
class Pair:
    """A supplement and a drug that interact, and how many patients used both at once."""

    supplement: str
    drug: str
    effect: str
    patients: int
    of_drug: Share | None


@dataclass(frozen=True, slots=True)
class Findings:
    """All figures of a report, the commonest first. `patients` is None where it is withheld."""

    patients: int | None
    drugs: list[Group]
    classes: list[Group]
    supplements: list[Group]
    pairs: list[Pair]

    @property
    def is_empty(self) -> bool:
        """Whether nothing has enough users to be shown."""
        return not (self.drugs or self.classes or self.supplements)


def release(counts: CohortCounts, threshold: Threshold) -> Findings:
    """Choose what to show. Drugs come first; a class, a pair or the cohort's size gives way to them."""
    tallies = _commonest(counts.drugs, threshold)
    if counts.is_narrowed:  # the supplements are counted among the drugs' users
        sizes = [tally.users for tally in tallies.values() if tally.kind == "drug"]
        tallies = {
            name: tally
            for name, tally in tallies.items()
            if tally.kind == "drug" or threshold.allows(tally.users, sizes)
        }
    users = Counter({name: tally.users for name, tally in tallies.items()})
    not_from_switch = users.copy()
    groups = []
    for name, tally in tallies.items():
        group = _group(name, tally, threshold, [], [users, not_from_switch])
        not_from_switch -= Counter(group.switches.shown)
        in_use = _in_use(group, tally, threshold) if tally.kind == "supplement" else None
        groups.append(replace(group, curve=_curve(group, tally, threshold), in_use=in_use))
    drugs, supplements = ([group for group in groups if group.kind == kind] for kind in ("drug", "supplement"))
    classes = _classes(counts, drugs, users, threshold)
    sizes = [group.users for group in groups + classes]
    sizes += [sum(group.users for group in table) for table in (drugs, supplements, groups, classes)]
    patients = counts.patients if threshold.allows(counts.patients, sizes) else None
    return Findings(patients, drugs, classes, supplements, _pairs(counts, users, threshold))


def _commonest(tallies: dict[str, Tally], threshold: Threshold) -> dict[str, Tally]:
    ordered = sorted(tallies.items(), key=lambda item: (-item[1].users, item[0]))
    return {name: tally for name, tally in ordered if threshold.allows(tally.users)}


def _group(name: str, tally: Tally, threshold: Threshold, members: list[Group], targets: list[Counter[str]]) -> Group:
    """`targets` are counts of other drugs' users, which hold those who switched to them."""
    stops = Counter(stopped=tally.reasons.total())
    outcome = threshold.split(tally.users, stops, [member.outcome for member in members])
    among = outcome.shown.get("stopped", tally.users)
    reasons = threshold.split(among, tally.reasons, [member.reasons for member in members])
    phrases = Split(complements=frozenset(tally.phrases))
    if harmed := reasons.shown.get("adverse_event"):
        phrases = threshold.split(harmed, tally.phrases, [member.phrases for member in members])
    bare_switches = reasons.shown.get("switch")
    switches = threshold.split(
        among,
        tally.switches,
        [member.switches for member in members],
        related=lambda drug: [bare_switches, *(target[drug] for target in targets)],
        related_to_sum=[bare_switches],
    )
    return Group(name, tally.kind, tally.drug_class, outcome, reasons, phrases, switches)


def _in_use(group: Group, tally: Tally, threshold: Threshold) -> Share | None:
    related = [group.users, group.outcome.rest, group.users - sum(group.reasons.shown.values())]
    return Share(tally.in_use, tally.users) if threshold.allows(tally.in_use, related) else None


def _curve(group: Group, tally: Tally, threshold: Threshold) -> Curve:
    excluded = tally.excluded.total()
    new_users = tally.users - excluded
    if threshold.is_small(new_users):
        return Curve()
    stopped = group.stopped.count if group.stopped else sum(group.reasons.shown.values())
    related = [stopped, stopped - group.reasons.shown.get("completed", 0), max(stopped - excluded, 0)]
    steps = threshold.coarsen(kaplan_meier(tally.stop_days, tally.censored_days), new_users, related)
    if not threshold.is_small(excluded):
        return Curve(new_users, threshold.split(excluded, tally.excluded), steps)
    # The curve's counts, or its exact heights, would give the number of new users, and so the few excluded.
    return Curve(
        steps=[Step(s.day, None, None, round(s.survival, 2), round(s.low, 2), round(s.high, 2)) for s in steps]
    )


def _classes(counts: CohortCounts, drugs: list[Group], users: Counter[str], threshold: Threshold) -> list[Group]:
    classes = []
    for name, tally in _commonest(counts.classes, threshold).items():
        members = [drug for drug in drugs if name in drug.drug_class.split(JOINER)]
        sizes = [member.users for member in members]
        if name not in counts.partial_classes and threshold.allows(tally.users, [sum(sizes), *sizes]):
            classes.append(_group(name, tally, threshold, members, [users]))
    return classes


def _pairs(counts: CohortCounts, users: Counter[str], threshold: Threshold) -> list[Pair]:
    pairs = []
    unpaired = users.copy()
    for (supplement, drug, effect), count in sorted(counts.pairs.items(), key=lambda item: (-item[1], item[0])):
        if threshold.allows(count, [users[supplement], users[drug], unpaired[supplement], unpaired[drug]]):
            unpaired -= Counter({supplement: count, drug: count})
            pairs.append(Pair(supplement, drug, effect, count, Share(count, users[drug]) if users[drug] else None))
    return pairs
