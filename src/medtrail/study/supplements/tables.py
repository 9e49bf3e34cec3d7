"""The tables of the supplement study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from sklearn.metrics import precision_recall_fscore_support

from medtrail.labels import STATUSES
from medtrail.model.published.rules import Rules
from medtrail.study.results import OTHER_NOTES, Chart, Section, Table, settings_text
from medtrail.study.supplements.learners import FEATURE_SETS, LEARNERS, MAXENT, PAPER_SET, Tuned
from medtrail.study.supplements.mentions import OTHERS, PAPER_SUPPLEMENTS, Example
from medtrail.study.supplements.rule_analysis import ERROR_KINDS, error_kind

Answers = Mapping[str, Sequence[str]]  # each method's status for each test mention

RULES = "rules"
MEAN = "mean"
_PAPER_STATUSES = ("continuing", "discontinued", "started", "unclassified")
_PAPER_F = {RULES: (0.90, 0.85, 0.90, 0.86), f"{MAXENT}, set {PAPER_SET}": (0.90, 0.92, 0.91, 0.88)}
_AGREEMENTS = {
    (True, True): "both",
    (True, False): "rules only",
    (False, True): "learner only",
    (False, False): "neither",
}


def status_figures(test: Sequence[Example], answers: Sequence[str]) -> dict[str, tuple[float, float, float, int]]:
    """Return precision, recall, F and the number of mentions for each labelled status, and under `MEAN` their mean."""
    truth = [row.status for row in test]
    present = [status for status in STATUSES if status in truth]
    *ratios, counts = precision_recall_fscore_support(truth, answers, labels=present, zero_division=0)
    precision, recall, f = (column.tolist() for column in ratios)
    figures = dict(zip(present, zip(precision, recall, f, map(int, counts), strict=True), strict=True))
    return {**figures, MEAN: (fmean(precision), fmean(recall), fmean(f), len(test))}


def mean_f(test: Sequence[Example], answers: Sequence[str]) -> float:
    """Return the mean F of the labelled statuses."""
    return status_figures(test, answers)[MEAN][2]


def status_table(name: str, title: str, test: Sequence[Example], answers: Answers) -> Table:
    """Return each method's figures for each status, beside the paper's."""
    rows = []
    for method, statuses in answers.items():
        paper = dict(zip(_PAPER_STATUSES, _PAPER_F.get(method, ()), strict=False))
        rows += [(method, status, *row, paper.get(status)) for status, row in status_figures(test, statuses).items()]
    hint = (
        "The rules and the learners are given the labelled names. medtrail's model must find them itself, and a name "
        f"that it misses counts as a wrong answer. {OTHER_NOTES}"
    )
    columns = ("method", "status", "precision", "recall", "F", "mentions", "paper's F (other notes)")
    return Table(name, title, hint, columns, rows)


def supplement_table(train: Sequence[Example], test: Sequence[Example], answers: Answers) -> Table:
    """Return each method's F for each supplement."""
    trained = Counter(row.name for row in train)
    others = sorted({row.name for row in (*train, *test)} - {*PAPER_SUPPLEMENTS, OTHERS})
    rows = []
    for name in (*PAPER_SUPPLEMENTS, *others, OTHERS):
        own = [at for at, row in enumerate(test) if row.name == name]
        scores = (
            _weighted_f([test[at] for at in own], [statuses[at] for at in own]) if own else None
            for statuses in answers.values()
        )
        rows.append((name, trained[name], len(own), *scores))
    hint = "F, with each status weighted by its mentions. The paper's 25 supplements come first."
    columns = ("supplement", "training mentions", "test mentions", *answers)
    return Table("supplements", "Supplement by supplement", hint, columns, rows)


def sweep_section(scores: Mapping[int, Sequence[float]], window: int) -> Section:
    """Return the window sweep as a table and a chart."""
    names = (*STATUSES, MEAN)
    rows = [(size, *row, fmean(row)) for size, row in scores.items()]
    lines = {name: [(row[0], row[place]) for row in rows] for place, name in enumerate(names, 1)}
    hint = f"F on the training mentions. The best mean is at {window}, which the test uses; the paper chose 7."
    return Section(
        "The rules' window",
        [Table("window_sweep", "Window sweep", hint, ("window", *names), rows)],
        [Chart("F of the rules on the training mentions", "words on each side of the name", lines)],
    )


def grid_tables(test: Sequence[Example], grid: Mapping[tuple[str, int], Tuned]) -> list[Table]:
    """Return the five by nine grid on the test mentions, and what tuning chose for each of its cells."""
    labels = {number: f"{number} {name}" for number, (name, _) in FEATURE_SETS.items()}
    tested = [(labels[at], *(mean_f(test, grid[name, at].answers) for name in LEARNERS)) for at in FEATURE_SETS]
    tuned = [(labels[row.feature_set], row.learner, row.tuning_f, settings_text(row.settings)) for row in grid.values()]
    hint = "Mean F in cross-validation on the training mentions. It chose the settings, so it flatters them a little."
    return [
        Table("grid", "Five learners by nine feature sets", "Mean F on the test.", ("features", *LEARNERS), tested),
        Table("tuning", "What tuning chose", hint, ("features", "learner", "tuning F", "settings"), tuned),
    ]


def agreement(test: Sequence[Example], by_rules: Sequence[str], by_learner: Sequence[str]) -> dict[str, int]:
    """Count the mentions that both, either or neither get right."""
    pairs = zip(test, by_rules, by_learner, strict=True)
    counts = Counter((row.status == one, row.status == other) for row, one, other in pairs)
    return {name: counts[key] for key, name in _AGREEMENTS.items()}


def agreement_table(counts: Mapping[str, int], learner: Tuned) -> Table:
    """Return the rules against the learner."""
    rows = [(name, count, count / sum(counts.values())) for name, count in counts.items()]
    hint = f"The learner is the one that did best in cross-validation: {learner}."
    return Table("rules_against_learner", "Rules against learner", hint, ("right", "mentions", "share"), rows)


def rule_error_tables(rules: Rules, window: int, test: Sequence[Example]) -> list[Table]:
    """Return the rules' errors on the test mentions, and their counts by kind."""
    rows = []
    for row in test:
        if (status := rules.status(row.context, window)) != row.status:
            pattern = next((rule.pattern for rule in rules.matching(row.context, window)), "")
            note, kind = row.source.note, error_kind(rules, row, window)
            name = note.text[row.label.start : row.label.end]
            rows.append((kind, note.note_id, name, row.status, status, pattern, row.sentence))
    found = Counter(row[0] for row in rows)
    counts = [(kind, found[kind], found[kind] / len(rows) if rows else None) for kind in ERROR_KINDS]
    hint = (
        "Competing indicators: a rule for the right status matched, but an earlier one won. Distance: another window "
        "would have let an indicator give the right status. Missing pattern: the rest."
    )
    columns = ("kind", "note_id", "name", "labelled", "predicted", "rule", "sentence")
    return [
        Table("rule_error_kinds", "Rule errors by kind", hint, ("kind", "errors", "share"), counts),
        Table("rule_errors", "Rule errors", "With the rule that decided, if one did.", columns, rows, shown=50),
    ]


def _weighted_f(test: Sequence[Example], answers: Sequence[str]) -> float:
    figures = status_figures(test, answers)
    return sum(f * count for status, (_, _, f, count) in figures.items() if status != MEAN) / len(test)
