"""Which columns of a table hold a note's text, id, patient, date and state."""

import math

from medtrail.reading.log import well_formed
from medtrail.reading.notes.chunks import UNSURE_VERSION
from medtrail.reading.notes.facts import Facts
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables.dates import DateColumn
from medtrail.reading.tables.rows import Row, Table

# The usual names, best first: ours, then those of OMOP, MIMIC and Clarity, then everyday ones.
TEXT_NAMES = (
    "text note_text report_text document_text note_txt clinical_note note_body note_content full_text "
    "note notes narrative transcription body content"
).split()
ID_NAMES = "note_id row_id document_id doc_id report_id note_key id file_name filename file note_csn_id".split()
PATIENT_NAMES = "patient_id person_id subject_id pat_id mrn pat_mrn_id patient_mrn patient_num pt_id patient".split()
DATE_NAMES = (
    "note_date note_datetime chartdate charttime date_of_servic_dttm date_of_service_dttm date_of_service service_date "
    "crt_inst_local_dttm create_instant_dttm contact_date encounter_date visit_date document_date report_date "
    "note_dttm note_time date datetime"
).split()
LINE_NAMES = "line line_num line_number note_line".split()
VERSION_NAMES = "contact_date_real contact_num note_csn_id".split()  # the highest is the latest

_FLAGS = {"in error": ("iserror", "error_yn", "in_error"), "deleted": ("deleted", "is_deleted", "deleted_yn")}
_DELETION_NAMES = ("delete_instant_dttm", "deleted_at", "delete_date")
_STATUS_NAMES = ("note_status", "note_status_c_name", "doc_status", "status")
_YES = frozenset({"1", "1.0", "y", "yes", "t", "true"})
LEFT_OUT_BY_STATUS = {
    "deleted": "deleted",
    "entered-in-error": "in error",
    "entered in error": "in error",
    "in error": "in error",
    "erroneous": "in error",
    "superseded": "superseded",
}


def expected_names(options: ReadOptions) -> list[str]:
    """Return the names by which the header of a table of notes is known."""
    named = (options.text_column, options.id_column, options.patient_column, options.date_column)
    return [*filter(None, named), *TEXT_NAMES, *ID_NAMES, *PATIENT_NAMES, *DATE_NAMES]


class Layout:
    """The columns of a table of notes, or of facts about notes. A column that the table lacks is None."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        self.text = next(iter(self._find(options.text_column, TEXT_NAMES)), None)
        self.note_id = next(iter(self._find(options.id_column, ID_NAMES, may_come_later=True)), None)
        self.patient = next(iter(self._find(options.patient_column, PATIENT_NAMES, may_come_later=True)), None)
        dates = self._find(options.date_column, DATE_NAMES, may_come_later=True)
        self.dates = [DateColumn(table, column, options.date_order) for column in dates]
        self.line = table.find_column(*LINE_NAMES)
        self.versions = table.find_columns(*VERSION_NAMES)
        contact_date = (
            None if self.versions else table.find_column("contact_date")
        )  # the last means to tell versions by
        self._contact_dates = DateColumn(table, contact_date, options.date_order) if contact_date else None
        self._flags = [(cause, column) for cause, names in _FLAGS.items() for column in table.find_columns(*names)]
        self._deletions = [DateColumn(table, column) for column in table.find_columns(*_DELETION_NAMES)]
        self._statuses = table.find_columns(*_STATUS_NAMES)

    def _find(self, named: str | None, usual: list[str], *, may_come_later: bool = False) -> list[str]:
        found = self.table.find_columns(named)[:1] if named else self.table.find_columns(*usual)
        return found or (usual[:1] if may_come_later and self.table.open_ended and not named else [])

    @property
    def fact_columns(self) -> list[str]:
        """Every column that is read, other than the text."""
        columns = [self.note_id, self.patient, self.line, *self.versions, *self._statuses]
        columns += [self._contact_dates.column] if self._contact_dates else []
        columns += [column for _, column in self._flags] + [dates.column for dates in self.dates + self._deletions]
        return list(filter(None, dict.fromkeys(columns)))

    @property
    def is_in_pieces(self) -> bool:
        """Whether several rows may make up one note, as in Clarity's HNO_NOTE_TEXT."""
        return self.note_id in self.table.columns and bool(self.line or self.versions)

    def id_of(self, row: Row) -> str:
        """Return the row's note id."""
        return well_formed(row.text(self.note_id))

    def facts_of(self, row: Row, *, dated: bool = True) -> Facts:
        """Return the row's facts. Its date is that of the best column that is filled."""
        patient_id, left_out = well_formed(row.text(self.patient)), self.left_out(row)
        for dates in self.dates if dated else ():
            if day := dates.read_or_none(row):
                return Facts(patient_id, day.toordinal(), left_out)
            if dates.is_filled(row):
                return Facts(patient_id, 0, left_out, f"{dates.column} is not a whole date, and was not used")
        return Facts(patient_id, 0, left_out)

    def line_of(self, row: Row) -> float | None:
        """Return the number of the row's chunk."""
        return _number(row.text(self.line))

    def version_of(self, row: Row) -> str:
        """Return a key that sorts the versions of a note, the latest last."""
        if row.fault:
            return UNSURE_VERSION
        if self._contact_dates:
            return str(self._contact_dates.read_or_none(row) or UNSURE_VERSION)
        return " ".join(_sortable(row.text(column)) for column in self.versions)

    def left_out(self, row: Row) -> str:
        """Return why the row's note is to be left out, or the empty string."""
        for cause, column in self._flags:
            if row.text(column).lower() in _YES:
                return cause
        for deletion in self._deletions:
            if deletion.is_filled(row):
                return "deleted"
        for column in self._statuses:
            if status := LEFT_OUT_BY_STATUS.get(row.text(column).lower()):
                return status
        return ""


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _sortable(text: str) -> str:
    number = _number(text)
    return UNSURE_VERSION + well_formed(text).rjust(24) if number is None else f"{number:024.4f}"
