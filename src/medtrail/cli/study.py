"""`medtrail study`."""

import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from medtrail.cli.model_options import add_model_options, settings_from
from medtrail.errors import MedtrailError

if TYPE_CHECKING:
    from medtrail.study.plan import Plan
    from medtrail.study.results import Results

_STUDIES = {
    "discontinuation": "Liu et al.: which sentences tell of a discontinuation, and why",
    "supplements": "Fan and Zhang: the use status of dietary supplements",
}
_FOLDS, _QUICK_FOLDS = range(3, 101), 3
_QUICK = "This is a --quick run, on a sample of the training data: use its figures only to try things out."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the two studies and their options."""
    studies = parser.add_subparsers(required=True, dest="study", metavar="STUDY")
    for name, summary in _STUDIES.items():
        study = studies.add_parser(name, help=summary, description=summary)
        study.add_argument("labelled", nargs="+", metavar="LABELLED", help="labelled notes, as for medtrail evaluate")
        study.add_argument("-o", "--output", required=True, type=Path, metavar="DIR", help="for the page and tables")
        study.add_argument("--test", nargs="+", action="extend", metavar="FILE", help="a separate test set")
        study.set_defaults(unlabelled=[])
        if name == "discontinuation":
            about = "notes to learn word vectors from (default: the training notes)"
            study.add_argument("--unlabelled", nargs="+", action="extend", metavar="NOTES", help=about)
            study.add_argument("--text-column", metavar="NAME", help="the column of their text, if unusual")
        study.add_argument("--quick", action="store_true", help="a sample of the training data, and smaller grids")
        study.add_argument("--folds", type=_folds, metavar="N", help="default: 10, or 3 with --quick")
        study.add_argument("--seed", type=_seed, default=0, metavar="N", help="default: 0")
        add_model_options(study)


def run(options: argparse.Namespace) -> int:
    """Run a study, write its page and tables, and print its headline."""
    from medtrail.study import require_study
    from medtrail.writing.files import check_output

    require_study()
    check_output(options.output, [*options.labelled, *(options.test or ()), *options.unlabelled], folder=True)

    from medtrail.study.page import PAGE, write_results

    results, status = _results(options, _plan(options))
    write_results(options.output, results)
    _print_headline(results)
    print(f"medtrail: wrote {options.output / PAGE} and its tables", file=sys.stderr)
    return status


def _plan(options: argparse.Namespace) -> "Plan":
    from medtrail.extraction.stream import usable_cores
    from medtrail.study.plan import Plan

    started = time.monotonic()

    def progress(line: str) -> None:
        print(f"medtrail: {line} ({time.monotonic() - started:,.0f} s)", file=sys.stderr, flush=True)

    plan = Plan(seed=options.seed, quick=options.quick, workers=options.workers or usable_cores(), progress=progress)
    return replace(plan, folds=options.folds or (_QUICK_FOLDS if options.quick else plan.folds))


def _results(options: argparse.Namespace, plan: "Plan") -> tuple["Results", int]:
    """Read the inputs and run the study. Return its results and the exit status."""
    from medtrail.cli.input_options import report_reading
    from medtrail.extraction.extractor import Extractor
    from medtrail.reading.labelled import read_labelled
    from medtrail.reading.notes import ReadOptions, read_notes
    from medtrail.study.discontinuation import study as discontinuation
    from medtrail.study.splits import apart_from
    from medtrail.study.supplements import study as supplements

    given, test = read_labelled(options.labelled), read_labelled(options.test) if options.test else None
    notes = apart_from(given, test or ())
    if not notes:
        raise MedtrailError("every labelled note is in the test set too: give --test other notes, or leave it out")
    notices = [_QUICK] if options.quick else []
    if shared := len(given) - len(notes):
        notices.append(f"{shared:,} labelled notes are in the test set too, and were left out of training.")
    extractor = Extractor(settings_from(options))
    unlabelled = None
    if options.unlabelled:
        unlabelled = read_notes(options.unlabelled, ReadOptions(text_column=options.text_column))
    if options.study == "supplements":
        results = supplements.run_study(notes, test, extractor, plan)
    else:
        results = discontinuation.run_study(notes, test, unlabelled, extractor, plan)
    return replace(results, notices=[*notices, *results.notices]), report_reading(unlabelled) if unlabelled else 0


def _print_headline(results: "Results") -> None:
    from medtrail.study.results import cell_text
    from medtrail.writing.terminal import print_table

    table = next(results.tables())
    places = [place for place, name in enumerate(table.columns) if not name.startswith("paper")]
    print_table([table.columns[at] for at in places], ([cell_text(row[at]) for at in places] for row in table.rows))
    print("", *results.findings, *results.notices, sep="\n")


def _folds(text: str) -> int:
    if not text.isdecimal() or int(text) not in _FOLDS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {_FOLDS[0]} to {_FOLDS[-1]}")
    return int(text)


def _seed(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at most nine digits")
    return int(text)
