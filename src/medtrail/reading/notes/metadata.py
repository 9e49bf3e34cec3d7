"""Patients and dates from a second table, such as Clarity's HNO_INFO."""

from pathlib import Path, PurePosixPath

from medtrail.errors import MedtrailError
from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.facts import Facts, first_known
from medtrail.reading.notes.layout import ID_NAMES, PATIENT_NAMES, Layout, expected_names
from medtrail.reading.options import ReadOptions
from medtrail.reading.spill import Spill
from medtrail.reading.tables import read_table


class Metadata:
    """A table of facts, looked up by note id."""

    def __init__(self, path: str | Path, options: ReadOptions, log: ReadingLog) -> None:
        table = read_table(path, expect=expected_names(options), needs=PATIENT_NAMES, encoding=options.encoding)
        self.layout = layout = Layout(table, options)
        # The two tables may name their key differently.
        layout.note_id = layout.note_id or table.require_column(*ID_NAMES, option="--id-column")
        if layout.fact_columns == [layout.note_id]:
            raise MedtrailError(f"{path}: no patient or date column; name one with --patient-column or --date-column")
        self._kept = Spill("note_id", *Facts._fields)
        for row in table.scan(layout.fact_columns):
            if row.fault:
                log.warn(row.place, "this row of the metadata is damaged, and was not used")
            elif note_id := layout.id_of(row):
                self._kept.add(_key(note_id), *layout.facts_of(row))
        self._kept.run("CREATE INDEX by_note ON kept (note_id)")

    def of_note(self, *ids: str) -> Facts:
        """Return the facts under the first of a note's possible ids that the table has."""
        for note_id in ids:
            rows = self._kept.run("SELECT * FROM kept WHERE note_id = ? ORDER BY rowid", _key(note_id))
            if found := [Facts(*row[1:]) for row in rows]:
                return found[0] if len(found) == 1 else self._merge(found)
        return Facts(doubt=f"the note's id is not in {self.layout.table.name}")

    def of_file(self, name: str) -> Facts:
        """Return the facts of a file, which may be listed by its path or name, with or without the extension."""
        path = PurePosixPath(name)
        return self.of_note(name, name.removesuffix(path.suffix), path.name, path.stem)

    def _merge(self, found: list[Facts]) -> Facts:
        merged = first_known(*found)
        if len({facts.patient_id for facts in found} - {""}) <= 1:
            return merged
        return merged._replace(patient_id="", doubt=f"{self.layout.table.name} gives the note several patients")


def _key(note_id: str) -> str:
    """pandas writes 12 as 12.0 in a column that has gaps, and perhaps in only one of the two tables."""
    return note_id.removesuffix(".0")
