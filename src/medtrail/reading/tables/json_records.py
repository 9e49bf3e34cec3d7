"""JSON Lines files, and JSON files that hold an object or a list of objects."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.files import WHOLE_FILE_LIMIT, open_bytes, read_lines, read_within
from medtrail.reading.tables.rows import Row, Table

_KEY_SEARCH = 1000  # records whose keys are taken as the columns
_NO_RECORD = re.compile(r"\s*+(?://.*+|```\w*)?\s*")
_parse = json.JSONDecoder(strict=False).decode  # not strict: exports leave tabs in strings


def read_json(path: Path, encoding: str) -> Table:
    """Return a table with one row for each object."""
    whole = None if _has_record_on_each_line(path, encoding) else _whole_file(path, encoding)

    def scan(_: Collection[str]) -> Iterator[Row]:
        if whole is None:
            return _line_rows(path, encoding)
        return (_row(value, f"{path}, record", number) for number, value in enumerate(whole, 1))

    first = list(islice(scan(()), 1))
    columns = tuple(dict.fromkeys(key for row in islice(scan(()), _KEY_SEARCH) for key in row.values))
    if first and first[0].fault and not columns:
        raise MedtrailError(f"{first[0].place}: {first[0].fault}")
    return Table(str(path), columns, scan, open_ended=True, has_known_header=True)


def _has_record_on_each_line(path: Path, encoding: str) -> bool:
    """Tell JSON Lines, perhaps with a damaged first line, from one value that is spread over the file."""
    lines = (line for line in read_lines(path, encoding) if not _NO_RECORD.fullmatch(line))
    first, second = next(lines, ""), next(lines, "")
    if first.lstrip().startswith("[") or first.strip() == "{":
        return False
    return not second or second.startswith("{") or not _parse_line(first, "", 1).fault


def _line_rows(path: Path, encoding: str) -> Iterator[Row]:
    source = f"{path}, line"
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not _NO_RECORD.fullmatch(line):
            yield _parse_line(line, source, number)


def _parse_line(line: str, source: str, number: int) -> Row:
    try:
        return _row(_parse(line.rstrip(",\r\n")), source, number)
    except (ValueError, RecursionError) as error:
        return Row({}, source, number, _fault(error))


def _whole_file(path: Path, encoding: str) -> list[Any]:
    with open_bytes(path) as file:
        if (data := read_within(file, WHOLE_FILE_LIMIT)) is None:
            raise MedtrailError(f"{path}: a JSON value is limited to {WHOLE_FILE_LIMIT:,} bytes; use JSON Lines")
    try:
        value = _parse(data.decode(encoding, "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise MedtrailError(f"{path}, line {getattr(error, 'lineno', 1)}: {_fault(error)}") from None
    return value if isinstance(value, list) else [value]


def _row(value: Any, source: str, number: int) -> Row:
    return Row(value, source, number) if isinstance(value, dict) else Row({}, source, number, "not a JSON object")


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at').removesuffix(' starting')})"
    return "not valid JSON (nested too deeply, or a number is too long)"
