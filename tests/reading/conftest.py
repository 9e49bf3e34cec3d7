import gzip
import json

import pytest

from medtrail.reading.notes import ReadOptions, read_notes


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a list of JSON records to a file, gzipped if its name says so."""

    def write(name, content, encoding="utf-8"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        data = content.encode(encoding) if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def read():
    """Read sources to the end, and give their notes and the log."""

    def read_all(*sources, **options):
        stream = read_notes(sources, ReadOptions(**options))
        return list(stream), stream.log

    return read_all
