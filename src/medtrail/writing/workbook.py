"""Write rows as an Excel workbook in which text is only ever text."""

import tempfile
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from medtrail.errors import MedtrailError
from medtrail.formulas import looks_like_formula
from medtrail.writing.columns import Columns, Row

ROW_LIMIT = 1_048_575  # Excel's, less the header
TOO_MANY_ROWS = f"an Excel sheet holds {ROW_LIMIT:,} rows, and there are more: write .parquet or .csv"
_DATE_STYLES = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
_WIDE = {"sentence": 80, "snippet": 80, "reason_text": 30, "drug": 22, "drug_class": 22}


def save_workbook(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    """Write one sheet, with a header that stays in view and filters."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:  # rows wait here, not in the shared /tmp
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        bold, quoted = book.add_format({"bold": True}), book.add_format({"quote_prefix": True})
        styles = {kind: book.add_format({"num_format": style}) for kind, style in _DATE_STYLES.items()}
        for place, name in enumerate(columns):
            sheet.set_column(place, place, _WIDE.get(name, max(len(name) + 4, 12)))
            sheet.write_string(0, place, name, bold)
        number = 0
        for number, row in enumerate(rows, 1):
            if number > ROW_LIMIT:
                raise MedtrailError(f"{path.name}: {TOO_MANY_ROWS}")
            for place, value in enumerate(row):
                if isinstance(value, str):
                    _write_text(sheet, number, place, value, quoted)
                elif value is not None and value == value:  # NaN is an empty cell too
                    sheet.write(number, place, value, styles.get(type(value)))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(columns) - 1)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_text(sheet: Any, number: int, place: int, text: str, quoted: Any) -> None:
    if text.startswith("<r>"):  # XlsxWriter would take this for its own markup, and not escape it
        sheet.write_rich_string(number, place, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(number, place, text, quoted if looks_like_formula(text) else None)
