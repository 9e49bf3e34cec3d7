"""`medtrail extract`."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medtrail.cli.input_options import add_input_options, notes_from, report_reading
from medtrail.cli.model_options import add_model_options, settings_from
from medtrail.cli.progress import with_progress
from medtrail.errors import MedtrailError
from medtrail.labels import STATUSES
from medtrail.text.sections import SECTIONS

if TYPE_CHECKING:
    from medtrail.reading.notes import NoteStream
    from medtrail.writing.run import Run

FORMATS = ("table", "jsonl", "csv", "tsv", "parquet", "xlsx", "omop", "fhir", "brat", "label-studio")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="OUT", help=".jsonl, .csv, .parquet or .xlsx (default: print a table)")
    group.add_argument("--format", type=str.lower, choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    group.add_argument("--athena", metavar="DIR", help="a download from Athena, for the concept ids of --format omop")
    group.add_argument("--no-text", action="store_true", help="leave out every column that quotes the note")
    group.add_argument("--restart", action="store_true", help="discard an unfinished run's work, and start afresh")
    group = parser.add_argument_group("filters (each may be repeated, or list several values with commas)")
    group.add_argument("--drug", action="append", default=[], metavar="NAME_OR_CLASS", help="such as Lasix or statins")
    for option, values in (("--status", STATUSES), ("--section", [name for name in SECTIONS if name])):
        group.add_argument(option, action="extend", default=[], type=_some_of(values), help=", ".join(values))
    add_input_options(parser)
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    """Extract from the notes, and print or save the rows."""
    from medtrail.writing.choice import format_name
    from medtrail.writing.run import claim_output

    output = None if options.output in (None, "-") else Path(options.output)
    name = format_name(options.format, output, not options.no_text)
    if options.athena and name != "omop":
        raise MedtrailError("--athena gives OMOP's concept ids, so it needs --format omop")
    notes = notes_from(options)
    if output is None:
        return _print(_prepare(options, notes, name, None))
    claim_output(output, notes, _other_inputs(options), is_brat=name == "brat")
    return _save(_prepare(options, notes, name, output), options, name, output)


def _prepare(options: argparse.Namespace, notes: "NoteStream", name: str, output: Path | None) -> "Run":
    from medtrail.extraction.extractor import Extractor
    from medtrail.extraction.filters import DrugFilter, Filters
    from medtrail.writing.athena import concept_ids_from
    from medtrail.writing.choice import make_format
    from medtrail.writing.run import Run

    extractor = Extractor(settings_from(options))
    lexicon = extractor.finder.lexicon
    for caveat in DrugFilter(options.drug, lexicon).caveats:
        _tell(f"warning: {caveat}")
    rxcuis = {code.strip() for concept in lexicon.concepts.values() for code in concept.rxcui.split("/")}
    concepts = partial(concept_ids_from, options.athena, options.vocabulary, rxcuis)
    output_format = make_format(name, output, not options.no_text, concepts)
    if name == "omop" and not output_format.resources:
        _tell("warning: every concept id is 0: give a download from Athena with --athena")
    filters = Filters(*(sorted(set(values)) for values in (options.drug, options.status, options.section)))
    rows_show_progress = output is None and sys.stdout.isatty()
    return Run(
        notes, extractor, output_format, filters, options.workers, iter if rows_show_progress else with_progress, _tell
    )


def _print(job: "Run") -> int:
    from medtrail.writing.formats import ReadableTable
    from medtrail.writing.terminal import printable

    if isinstance(sys.stdout, io.TextIOWrapper) and not isinstance(job.format, ReadableTable):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # the same bytes as in a file, whatever the locale
    job.show(sys.stdout)
    sys.stdout.flush()
    status = report_reading(job.notes)
    if job.notes.log.unreadable_count > 1:  # there is no output to list them beside
        for note in job.notes.log.unreadable():
            _tell(printable(f"not read: {note.place}: {note.cause}"))
    return status


def _save(job: "Run", options: argparse.Namespace, name: str, output: Path) -> int:
    from medtrail.writing.identity import identity_of, versions_of
    from medtrail.writing.journal import open_journal
    from medtrail.writing.record import UNREADABLE, RunRecord

    versions = versions_of(job.extractor)
    record = RunRecord(versions, _recorded(options) | {"format": name}, job.filters.given(), options.no_text)
    choices = [name, record.filters, options.no_text, options.device, job.format.resources]
    with open_journal(output) as journal:
        journal.begin(identity_of(versions, job.notes, choices), options.restart)
        try:
            counts = job.save(output, journal, record).counts
        except KeyboardInterrupt:
            if journal.saved_notes():
                _tell(f"the work so far is in {journal.folder.name}; the same command goes on from here")
            raise
    status = report_reading(job.notes)
    if counts["unreadable"]:
        _tell(f"each unreadable note is listed in {output}{UNREADABLE}")
    _tell(f"read {_count(counts['notes'], 'note')}, wrote {_count(counts['rows'], job.format.unit)} to {output}")
    return status


def _other_inputs(options: argparse.Namespace) -> list[str]:
    """Return whatever else may name a file that the run reads."""
    names = [*options.vocabulary, options.model, options.athena]
    if options.database:
        is_file = options.query.lower().endswith(".sql")
        names += [options.database.with_password.partition(":///")[2], options.query if is_file else None]
    if "-" in options.inputs:
        names.append("/dev/stdin")
    return list(filter(None, names))


def _recorded(options: argparse.Namespace) -> dict[str, Any]:
    """Return the options that were given, without a note's text or a password."""
    shown = {"run": None, "text": options.text is not None, "database": options.database and repr(options.database)}
    return {name: value for name, value in (vars(options) | shown).items() if value}


def _some_of(allowed: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        values = ["_".join(part.lower().replace("-", " ").split()) for part in text.split(",")]
        if unknown := [value for value in values if value not in allowed]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(allowed)}")
        return values

    return parse


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _tell(line: str) -> None:
    print(f"medtrail: {line}", file=sys.stderr)
