"""The whole study, from notes to results."""

from collections.abc import Sequence
from itertools import compress
from statistics import fmean

from scipy.stats import binomtest

from medtrail.errors import MedtrailError
from medtrail.evaluation.matching import match_spans
from medtrail.extraction.extractor import Extractor
from medtrail.labels import STATUSES
from medtrail.model.published.rules import built_in_rules
from medtrail.names.finder import NameFinder
from medtrail.records import LabelledNote
from medtrail.study.own_model import OwnAnswers, own_answers
from medtrail.study.plan import Plan
from medtrail.study.results import Results, Section, Table, cell_text, verdict
from medtrail.study.splits import Deal, require_classes
from medtrail.study.supplements import tables
from medtrail.study.supplements.learners import MAXENT, PAPER_SET, run_grid
from medtrail.study.supplements.mentions import Example, examples_of, pool_rare_names
from medtrail.study.supplements.rule_analysis import sweep

_PAPER = (
    "Fan and Zhang, “Using natural language processing methods to classify use status of dietary supplements in "
    "clinical notes”"
)
_TEST_SHARE = 0.3
_QUICK_MENTIONS = 600


def run_study(
    notes: Sequence[LabelledNote], test_notes: Sequence[LabelledNote] | None, extractor: Extractor, plan: Plan
) -> Results:
    """Run every comparison of the paper. With no `test_notes`, hold out 30% of each supplement's notes."""
    train, test = _divide(notes, test_notes, extractor.finder, plan)
    plan.progress(f"{len(train):,} supplement mentions to train on, {len(test):,} to test on")
    rules = built_in_rules()
    swept = sweep(rules, train)
    window = max(swept, key=lambda size: fmean(swept[size]))
    grid = run_grid(train, test, plan)
    best, papers = max(grid.values(), key=lambda tuned: tuned.tuning_f), grid[MAXENT, PAPER_SET]
    own = own_answers(extractor, (row.source for row in test), is_separate=test_notes is not None, workers=plan.workers)

    by_rules = [rules.status(row.context, window) for row in test]
    answers = {tables.RULES: by_rules, str(papers): papers.answers, str(best): best.answers}
    agreement = tables.agreement(test, by_rules, best.answers)
    sections = [
        Section("Held-out test", _test_tables(train, test, answers, own)),
        tables.sweep_section(swept, window),
        Section("Learners", tables.grid_tables(test, grid)),
        Section("Errors", [tables.agreement_table(agreement, best), *tables.rule_error_tables(rules, window, test)]),
    ]
    gained, lost = agreement["learner only"], agreement["rules only"]
    p = float(binomtest(gained, gained + lost).pvalue) if gained + lost else None
    findings = [
        f"Cross-validation chose {best}. Its mean F on the test is {tables.mean_f(test, best.answers):.3f}, and that "
        f"of the {len(rules.rules)} rules, with a window of {window}, is {tables.mean_f(test, by_rules):.3f}.",
        f"In right answers, the learner {verdict(gained - lost, p)} the rules: it alone is right on {gained} "
        f"mentions, and they alone on {lost} (McNemar's exact p {cell_text(p)}).",
    ]
    tested_on = "30% of each supplement's notes, held out" if test_notes is None else "the separate test set"
    protocol = (
        f"The test is on {tested_on}: {len(test):,} mentions. The learners are tuned on the other {len(train):,}, in "
        f"{plan.folds} folds by note, with seed {plan.seed}."
    )
    return Results("Use status of dietary supplements", _PAPER, findings, [protocol, own.notice], sections)


def _divide(
    notes: Sequence[LabelledNote], test_notes: Sequence[LabelledNote] | None, finder: NameFinder, plan: Plan
) -> tuple[list[Example], list[Example]]:
    train, test = (examples_of(part, ("supplement",), finder) for part in (notes, test_notes or ()))
    named = pool_rare_names([*train, *test])
    train, test = named[: len(train)], named[len(train) :]
    if test_notes is None:
        held = Deal((row.note for row in train), (row.name for row in train), plan.seed).share(_TEST_SHARE)
        train, test = list(compress(train, ~held)), list(compress(train, held))
    require_classes(((row.note, row.status) for row in train), STATUSES, plan.folds, "status of a supplement")
    if not test:
        raise MedtrailError("too few examples: there is no labelled supplement to test on")
    if plan.quick:
        deal = Deal((row.note for row in train), (row.status for row in train), plan.seed)
        train = list(compress(train, deal.sample(_QUICK_MENTIONS, plan.folds)))
    return train, test


def _test_tables(train: list[Example], test: list[Example], answers: tables.Answers, own: OwnAnswers) -> list[Table]:
    """medtrail's model is among the methods only for mentions that it has not seen."""
    found = {
        (item, label): mention.status
        for item, mentions in own.mentions.items()
        for label, mention in match_spans(item.labels, mentions)
        if label and mention
    }
    with_own = {**answers, own.name: [found.get((row.source, row.label), "") for row in test]}
    unseen = [row.source in own.mentions for row in test]
    if all(unseen):
        answers = with_own
    made = [tables.status_table("statuses", f"All {len(test):,} test mentions", test, answers)]
    if any(unseen) and not all(unseen):
        title = f"The {sum(unseen):,} test mentions that {own.name} has not seen"
        subset = {method: list(compress(statuses, unseen)) for method, statuses in with_own.items()}
        made.append(tables.status_table("statuses_unseen", title, list(compress(test, unseen)), subset))
    return [*made, tables.supplement_table(train, test, answers)]
