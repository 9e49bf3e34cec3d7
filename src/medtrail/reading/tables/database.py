"""The rows of a SQL query."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from medtrail.errors import MedtrailError, require_extra
from medtrail.reading.passwords import with_password_escaped, without_password, without_password_of
from medtrail.reading.tables.rows import Row, Table, column_names

_BATCH = 500  # rows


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

    return Table(name, columns, scan, has_known_header=True)


def _results(query: Query) -> Iterator[Any]:
    """Yield the names of the columns, and then each row."""
    from sqlalchemy.exc import SQLAlchemyError

    engine = _engine(query.url)
    try:
        with engine.connect() as connection:
            connection.execution_options(stream_results=True, max_row_buffer=_BATCH, no_parameters=True)
            if engine.name == "postgresql":
                connection.execution_options(postgresql_readonly=True)
            elif engine.name == "sqlite":  # which stores any bytes as text; one bad note must not end the run
                connection.connection.driver_connection.text_factory = lambda data: data.decode("utf-8", "replace")
            with connection.exec_driver_sql(query.sql.strip().rstrip(";")) as result:
                yield list(result.keys())
                yield from result
    except (SQLAlchemyError, ValueError) as error:
        raise MedtrailError(f"{without_password(query.url)}: {without_password_of(query.url, _cause(error))}") from None


def _engine(text: str) -> Any:
    import sqlalchemy

    try:
        url = sqlalchemy.make_url(with_password_escaped(text))
        if url.drivername in ("postgres", "postgresql"):
            require_extra("postgres", "psycopg")
            url = url.set(drivername="postgresql+psycopg")
        elif url.drivername == "sqlite" and "uri" not in url.query:
            if not Path(url.database or "").is_file():
                raise MedtrailError(f"{url.database}: no such SQLite file")
            url = url.set(database=f"file:{quote(url.database or '')}", query={"mode": "ro", "uri": "true"})
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except MedtrailError:
        raise
    except ImportError as error:
        raise MedtrailError(f"--database: this kind of database needs its driver: install {error.name}") from None
    except (sqlalchemy.exc.ArgumentError, ValueError):
        # It is not repeated, since there is no telling which part of a malformed URL is the password.
        raise MedtrailError(
            "--database: not the URL of a known database, such as postgresql://USER@HOST/NAME or sqlite:///notes.db"
        ) from None


def _cause(error: Exception) -> str:
    from sqlalchemy.exc import DataError

    original = getattr(error, "orig", error)
    if isinstance(error, DataError | ValueError):  # their messages quote the value
        return f"the query failed on a value ({type(original).__name__})"
    return str(original).strip().partition("\n")[0]
