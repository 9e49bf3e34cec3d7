"""The whole study, from notes to results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from medtrail.extraction.extractor import Extractor
from medtrail.records import LabelledNote, Note
from medtrail.study.discontinuation.experiment import Experiment, run_experiment
from medtrail.study.discontinuation.figures import t_test
from medtrail.study.discontinuation.held_out_tables import error_tables, held_out_tables
from medtrail.study.discontinuation.methods import CLASSIFIER_METHODS, PLAIN_SEVR, Method
from medtrail.study.discontinuation.sentences import BINARY, CLASSES, REASONS
from medtrail.study.discontinuation.validation_tables import fold_table, validation_sections
from medtrail.study.plan import Plan
from medtrail.study.results import Results, Section, Table, cell_text, verdict

_PAPER = "Liu et al., “Learning to detect and understand drug discontinuation events from clinical narratives”"


def run_study(
    notes: Sequence[LabelledNote],
    test: Sequence[LabelledNote] | None,
    unlabelled: Iterable[Note] | None,
    extractor: Extractor,
    plan: Plan,
) -> Results:
    """Run every comparison of the paper. `test` must hold none of `notes`."""
    experiment = run_experiment(notes, test, unlabelled, extractor, plan)
    tested_on = "a tenth of the labelled notes, held out" if test is None else "the separate test set"
    source = "the training notes" if unlabelled is None else "the unlabelled notes"
    protocol = (
        f"The test is on {tested_on}. The training notes are cross-validated in {len(experiment.folds)} folds, with "
        f"seed {plan.seed}. Word vectors come from {experiment.vector_words:,} words of {source}, without the test's."
    )
    sections = [
        Section("Held-out test", held_out_tables(experiment)),
        *validation_sections(experiment),
        Section("Errors", error_tables(experiment)),
        Section("Data", [_data(experiment), fold_table(experiment)]),
    ]
    title = "Drug discontinuation in sentences"
    return Results(title, _PAPER, list(_findings(experiment)), [protocol, experiment.own.notice], sections)


def _findings(experiment: Experiment) -> Iterator[str]:
    def merit(method: Method) -> float:
        return experiment.mean(BINARY, method).balanced_accuracy or 0.0

    def compared(task: str, first: Method, second: Method) -> str:
        test = t_test(experiment.per_fold(task, first), experiment.per_fold(task, second))
        one, other = (cell_text(experiment.mean(task, method).balanced_accuracy) for method in (first, second))
        return (
            f"{task.capitalize()}: {first} {verdict(test.difference, test.corrected_p)} {second} in cross-validation "
            f"(balanced accuracy {one} against {other}; corrected p {cell_text(test.corrected_p)})."
        )

    for task in CLASSES:
        yield compared(task, PLAIN_SEVR, Method("NGram"))
    best = max(CLASSIFIER_METHODS, key=merit)
    yield f"Binary: the best classifier on NGram is {best.classifier} (balanced accuracy {merit(best):.3f})."
    remedied = (method for task, method in experiment.tested if task == BINARY and method.remedy.kind)
    yield compared(BINARY, max(remedied, key=merit), PLAIN_SEVR)


def _data(experiment: Experiment) -> Table:
    rows = []
    for part, sentences in (("training", experiment.train), ("test", experiment.test)):
        counts = Counter(row.category for row in sentences)
        rows.append(
            (part, len({row.note for row in sentences}), len(sentences), *map(counts.__getitem__, CLASSES[REASONS]))
        )
    hint = "Sentences of four words or more. Excerpts of one note, and copies of one text, count as one note."
    return Table("data", "Notes and sentences", hint, ("part", "notes", "sentences", *CLASSES[REASONS]), rows)
