"""Choose the output's format from `--format` and the output's name."""

from collections.abc import Callable
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.writing.athena import ConceptIds
from medtrail.writing.brat import BratCollection
from medtrail.writing.fhir import MedicationStatements
from medtrail.writing.formats import Format, MentionLines, MentionTable, ReadableTable
from medtrail.writing.label_studio import LabelStudioTasks
from medtrail.writing.omop import NoteNlp
from medtrail.writing.tables import TABLE_FORMATS, TEXT_FORMATS, is_table, table_format

_ONLY_TO_FILES = ("parquet", "xlsx", "omop", "brat")
_WHOLE_NOTES = ("brat", "label-studio")
_ENDINGS = {"fhir": (".ndjson", ".jsonl", ".json"), "label-studio": (".json",), "table": (".txt",)}


def format_name(asked: str | None, output: Path | None, quotes: bool = True) -> str:
    """Return the name of the format, or refuse a choice that cannot be met."""
    name = asked or (table_format(output) if output else "table")
    if name in _WHOLE_NOTES and not quotes:
        raise MedtrailError(f"--format {name} holds the whole of each note, so it cannot go with --no-text")
    if output is None:
        if name in _ONLY_TO_FILES:
            raise MedtrailError(f"--format {name} cannot go to standard output: name the output with -o")
    elif name == "omop":
        table_format(output)
    elif name in TABLE_FORMATS and output.suffix and table_format(output) != name:
        raise MedtrailError(f"{output}: the name says {table_format(output)}, and --format says {name}")
    elif name in _ENDINGS and output.suffix.lower() not in ("", *_ENDINGS[name]):
        raise MedtrailError(f"{output}: with --format {name}, the output's name must end in {_ENDINGS[name][0]}")
    elif name == "brat" and is_table(output):
        raise MedtrailError(f"{output}: --format brat writes a folder, and this is a table's name")
    return name


def make_format(name: str, output: Path | None, quotes: bool, concepts: Callable[[], ConceptIds]) -> Format:
    """Return the format that `format_name` named. `concepts` is called only if the format needs them."""
    if name in TABLE_FORMATS:
        return (MentionLines if name in TEXT_FORMATS else MentionTable)(name, quotes)
    if name == "omop" and output:
        return NoteNlp(table_format(output), concepts(), quotes)
    if name in _WHOLE_NOTES:
        return BratCollection() if name == "brat" else LabelStudioTasks()
    return MedicationStatements(quotes) if name == "fhir" else ReadableTable(quotes)
