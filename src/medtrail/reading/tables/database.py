"""The rows of a SQL query."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from medtrail.errors import MedtrailError, require_extra
from medtrail.reading.tables.rows import Row, Table, column_names

_BATCH = 500  # rows
_URL_PASSWORD = re.compile(r"(://[^:/]*:)(.*)(@)", re.DOTALL)
_KEY_PASSWORD = re.compile(r"((?:password|passwd|pwd|secret|token)(?:=|%3D))(.*)()", re.IGNORECASE | re.DOTALL)


def without_password(text: str) -> str:
    """Return a database URL, or an argument that holds one, with any password masked."""
    return _URL_PASSWORD.sub(r"\1***\3", _KEY_PASSWORD.sub(r"\1***", text))


@dataclass(frozen=True)
class Query:
    """A query and the SQLAlchemy URL of the database that answers it."""

    url: str = field(repr=False)
    sql: str


def read_query(query: Query) -> Table:
    """Run a query, read-only where the database allows, and return a table that streams its rows."""
    name = without_password(query.url)
    unused = [_results(query)]  # the run that tells the columns also serves the first scan
    columns = column_names(next(unused[0]))

    def scan(_: Collection[str]) -> Iterator[Row]:
        if not unused:
            unused.append(_results(query))
            next(unused[0])
        source = f"{name}, row"
        for number, cells in enumerate(unused.pop(), 1):
            yield Row(dict(zip(columns, cells, strict=True)), source, number)

    return Table(name, columns, scan)


def _results(query: Query) -> Iterator[Any]:
    """Yield the names of the columns, and then each row."""
    import sqlalchemy

    try:
        engine = sqlalchemy.create_engine(_engine_url(query.url), poolclass=sqlalchemy.NullPool)
        with engine.connect() as connection:
            connection.execution_options(stream_results=True, max_row_buffer=_BATCH, no_parameters=True)
            if engine.name == "postgresql":
                connection.execution_options(postgresql_readonly=True)
            with connection.exec_driver_sql(query.sql.strip().rstrip(";")) as result:
                yield list(result.keys())
                yield from result
    except MedtrailError:
        raise
    except (sqlalchemy.exc.SQLAlchemyError, ImportError, ValueError) as error:
        raise MedtrailError(f"{without_password(query.url)}: {_cause(error, query.url)}") from None


def _engine_url(text: str) -> Any:
    from sqlalchemy import make_url

    # An @ in a password would otherwise end it, and the rest would be taken for the host.
    url = make_url(_URL_PASSWORD.sub(lambda match: f"{match[1]}{match[2].replace('@', '%40')}@", text))
    if url.drivername in ("postgres", "postgresql"):
        require_extra("postgres", "psycopg")
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and "uri" not in url.query:
        if not Path(url.database or "").is_file():
            raise MedtrailError(f"{url.database}: no such SQLite file")
        return url.set(database=f"file:{quote(url.database or '')}", query={"mode": "ro", "uri": "true"})
    return url


def _cause(error: Exception, url: str) -> str:
    from sqlalchemy import exc

    if isinstance(error, ImportError):
        return f"this database needs its driver: install {error.name}"
    if isinstance(error, exc.ArgumentError | ValueError):
        return "not a database URL that is known, such as postgresql://USER@HOST/NAME or sqlite:///notes.db"
    original = getattr(error, "orig", error)
    message = str(original).strip().partition("\n")[0]
    if isinstance(error, exc.DataError) or message.startswith("Could not decode"):  # these quote the value
        return f"the query failed on a value ({type(original).__name__})"
    for pattern in (_URL_PASSWORD, _KEY_PASSWORD):
        if (match := pattern.search(url)) and match[2]:
            message = message.replace(match[2], "***").replace(unquote(match[2]), "***")
    return message
