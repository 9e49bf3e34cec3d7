"""`medtrail review`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from medtrail.cli.input_options import add_input_options, notes_from, report_reading
from medtrail.cli.model_options import add_model_options, positive, settings_from
from medtrail.cli.progress import with_progress
from medtrail.cli.timeline_inputs import warn
from medtrail.errors import MedtrailError
from medtrail.extraction.settings import DEFAULT_MODEL

if TYPE_CHECKING:
    from medtrail.reading.notes import NoteStream
    from medtrail.review.project import Project

_LAST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.epilog = "The project keeps its notes, so INPUT is needed only the first time."
    parser.add_argument("--project", type=Path, required=True, metavar="DIR", help="a new folder, or one to go on with")
    group = parser.add_argument_group("page")
    group.add_argument("--port", type=_port, default=0, metavar="N", help="on 127.0.0.1 (default: any free one)")
    group.add_argument("--reviewer", type=_name, metavar="NAME", help="default: the last reviewer, or your login")
    group.add_argument("--no-browser", action="store_true", help="only print the page's address")
    group = parser.add_argument_group("sample to validate")
    group.add_argument(
        "--drug", action="append", default=[], metavar="NAME", help="sample patients, to check this drug's episodes"
    )
    group.add_argument("--sample", type=positive, metavar="N", help="default: 100 notes, or 50 patients with --drug")
    group.add_argument("--seed", type=int, metavar="N", help="default: 0")
    group.add_argument(
        "--mark-names", action="store_true", help="show where the model found names: quicker, less blind"
    )
    group = parser.add_argument_group("output, in place of the page")
    group.add_argument("--export", type=Path, metavar="OUT.jsonl", help="the finished notes, as labelled notes")
    group.add_argument(
        "--report", type=Path, metavar="OUT.html", help="the validation report; .csv or .xlsx: its figures"
    )
    add_input_options(parser)
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    """Make or reopen the project, and then serve it or write its outputs."""
    from medtrail.review.server import listen, serve

    if options.export or options.report:
        return _write_outputs(options)
    with listen(options.port) as listener:
        status = _prepare(options)
        serve(options.project, listener, options.reviewer, not options.no_browser)
    return status


def _prepare(options: argparse.Namespace) -> int:
    from medtrail.reading.labelled.review_project import is_review_project
    from medtrail.review.project import make_private, open_project

    notes = _notes(options)
    if is_review_project(options.project):
        make_private(options.project)
        with open_project(options.project) as project:
            _check_same(project, notes, options)
    elif notes:
        _create(notes, options)
    else:
        raise MedtrailError(f"{options.project}: no review project is here: give the notes, as INPUT, to make one")
    status = report_reading(notes) if notes else 0
    with open_project(options.project, write=True) as project:
        _draw_samples(project, options)
    return status


def _notes(options: argparse.Namespace) -> "NoteStream | None":
    if not (options.inputs or options.text is not None or options.database or options.query):
        return None
    notes = notes_from(options)
    notes.ignore(options.project)
    return notes


def _create(notes: "NoteStream", options: argparse.Namespace) -> None:
    from medtrail.extraction.extractor import Extractor
    from medtrail.extraction.stream import extract_notes
    from medtrail.review.creation import create_project

    extractor = Extractor(settings_from(options))
    results = extract_notes(extractor, notes, options.workers, notes.add_failure)
    create_project(options.project, extractor.name, with_progress(results))


def _check_same(project: "Project", notes: "NoteStream | None", options: argparse.Namespace) -> None:
    """A sample stands for one set of notes and one model's answers, so neither may change under it."""
    from medtrail.model.loading import load_model
    from medtrail.review.creation import holds_just

    if options.model != DEFAULT_MODEL and load_model(options.model).name != (model := project.facts["model"]):
        raise MedtrailError(f"{options.project}: holds the answers of {model}: give another model a new --project")
    if notes and not holds_just(project, with_progress(notes)):
        raise MedtrailError(f"{options.project}: holds other notes: give no INPUT to go on with it, or a new --project")


def _draw_samples(project: "Project", options: argparse.Namespace) -> None:
    from medtrail.extraction.filters import DrugFilter
    from medtrail.names.lexicon import Lexicon
    from medtrail.names.user_terms import read_terms
    from medtrail.review.samples import sample_notes, sample_patients, unplaced_notes

    if not options.drug:
        sample_notes(project, options.sample, options.seed, options.mark_names)
        return
    sample_notes(project, marks_names=options.mark_names)
    drugs = DrugFilter(options.drug, Lexicon(read_terms(options.vocabulary)))
    sample_patients(project, options.drug, drugs, options.sample, options.seed)
    warn(drugs.caveats)
    if count := unplaced_notes(project):
        warn([f"the sample of patients leaves out the notes with no patient or no date: {count:,}"])


def _write_outputs(options: argparse.Namespace) -> int:
    from medtrail.reading.labelled.review_project import is_review_project
    from medtrail.review.export import disputed_notes, export_labels, export_report
    from medtrail.review.project import open_project

    if not is_review_project(options.project):
        raise MedtrailError(f"{options.project}: no review project is here")
    inputs = notes.paths if (notes := _notes(options)) else []
    with open_project(options.project) as project:
        if options.report:
            export_report(project, options.report, inputs)
            print(f"medtrail: wrote {options.report}", file=sys.stderr)
        disputed = disputed_notes(project)
    if options.export:
        count = export_labels(options.project, options.export, inputs)
        print(f"medtrail: wrote {count:,} labelled note{'s' * (count > 1)} to {options.export}", file=sys.stderr)
        warn([f"left out the notes on which reviewers differ, until that is settled: {disputed:,}"] if disputed else [])
    return 0


def _name(text: str) -> str:
    from medtrail.review.queues import tidy_name

    try:
        return tidy_name(text)
    except MedtrailError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _LAST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to {_LAST_PORT}")
    return int(text)
