"""Patients and dates from a second table, such as Clarity's HNO_INFO."""

from datetime import date
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.layout import ID_NAMES, Layout, expected_names
from medtrail.reading.options import ReadOptions
from medtrail.reading.spill import Spill
from medtrail.reading.tables import read_table


class Facts(NamedTuple):
    """What is known of a note besides its text."""

    patient_id: str = ""
    note_date: date | None = None
    left_out: str = ""


class Metadata:
    """A table of facts, looked up by note id."""

    def __init__(self, path: str | Path, options: ReadOptions, log: ReadingLog) -> None:
        table = read_table(path, expect=expected_names(options), encoding=options.encoding)
        self.layout = Layout(table, options)
        # The two tables may name their key differently.
        self.layout.note_id = self.layout.note_id or table.require_column(*ID_NAMES, option="--id-column")
        self._log = log
        self._kept = Spill("note_id", "patient_id", "day", "left_out")
        self._load()

    def _load(self) -> None:
        layout = self.layout
        for row in layout.table.scan(layout.fact_columns):
            if row.fault:
                self._log.warn(row.place, "this row of the metadata is damaged, and was not used")
            elif note_id := layout.id_of(row):
                day = layout.date_of(row, self._log)
                self._kept.add(note_id, layout.patient_of(row), day and day.toordinal(), layout.left_out(row))
        self._kept.run("CREATE INDEX by_note ON kept (note_id)")

    def facts(self, note_id: str, place: str, *, is_file: bool = False) -> Facts:
        """Return a note's facts. A file may be listed by its path, its name, or its name without the extension."""
        path = PurePosixPath(note_id) if is_file else None
        keys = [note_id, note_id.removesuffix(path.suffix), path.name, path.stem] if path else [note_id]
        for key in keys:
            query = "SELECT patient_id, day, left_out FROM kept WHERE note_id = ? ORDER BY rowid"
            if rows := self._kept.run(query, key).fetchall():
                return self._merge(rows, place)
        self._log.warn(place, f"the note's id is not in {self.layout.table.name}")
        return Facts()

    def _merge(self, rows: list[tuple[str, int | None, str]], place: str) -> Facts:
        patients, days, causes = ([value for value in column if value] for column in zip(*rows, strict=True))
        if len(set(patients)) > 1:
            self._log.warn(place, f"{self.layout.table.name} gives the note several patients, so it was given none")
            patients = []
        return Facts(
            patients[0] if patients else "", date.fromordinal(days[0]) if days else None, causes[0] if causes else ""
        )
