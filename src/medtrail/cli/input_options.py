"""The options of every command that reads notes."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.files import decode
from medtrail.reading.log import well_formed
from medtrail.reading.notes import NoteStream, Query, ReadOptions, Source, read_notes
from medtrail.reading.passwords import without_password
from medtrail.reading.tables.dates import DATE_ORDERS
from medtrail.records import Note

SOME_UNREADABLE = 1


class _DatabaseUrl:
    """Prints without its password, so that a record of the options cannot leak it."""

    def __init__(self, url: str) -> None:
        self.with_password = url

    def __repr__(self) -> str:
        return without_password(self.with_password)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add INPUT..., `--text`, `--database` and `--query`, and the options that say how to read them."""
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files or folders of notes; - is standard input")
    group = parser.add_argument_group("input")
    group.add_argument("--text", metavar="NOTE", help="one note, given here")
    group.add_argument("--database", type=_DatabaseUrl, metavar="URL", help="such as postgresql://USER@HOST/NAME")
    group.add_argument("--query", metavar="SQL", help="the query that selects the notes, or a .sql file")
    group.add_argument("--metadata", metavar="FILE", help="a second table with each note's patient and date")
    for name, holds in (("text", "text"), ("id", "id"), ("patient", "patient"), ("date", "date")):
        group.add_argument(f"--{name}-column", metavar="NAME", help=f"the column of the note's {holds}, if unusual")
    group.add_argument("--date-order", type=str.lower, choices=DATE_ORDERS, help="how to read 03/04/2024")
    group.add_argument("--encoding", type=_encoding, metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")


def notes_from(options: argparse.Namespace) -> NoteStream:
    """Return the notes that the options name."""
    sources: list[Source] = list(options.inputs)
    if url := next((source for source in options.inputs if "://" in source), None):
        raise MedtrailError(f"{without_password(url)}: an input is a file or folder; a database needs --database")
    if options.text is not None:
        sources.insert(0, Note(well_formed(options.text), "text"))
    if (options.database is None) != (options.query is None):
        raise MedtrailError("--database and --query go together")
    if options.database:
        is_file = options.query.lower().endswith(".sql")
        sql = decode(Path(options.query).read_bytes()) if is_file else options.query
        sources.append(Query(options.database.with_password, sql))
    if not sources:
        raise MedtrailError("no notes: give files or folders, --text, - for standard input, or --database and --query")
    return read_notes(
        sources, ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})
    )


def report_reading(notes: NoteStream) -> int:
    """Print what the reading has to tell, once it is over, and return the command's exit status."""
    for line in notes.log.summary():
        print(f"medtrail: {line}", file=sys.stderr)
    return SOME_UNREADABLE if notes.log.unreadable_count else 0


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a known encoding") from None
    return name
