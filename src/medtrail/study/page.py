"""Write a study's results: one HTML page that loads nothing, and a CSV file for each table."""

from pathlib import Path

from medtrail import __version__
from medtrail.report.templating import page_environment
from medtrail.study.results import Results, Table, cell_text
from medtrail.writing.files import staged
from medtrail.writing.tables import open_text, save_table

PAGE = "report.html"


def write_results(folder: Path, results: Results) -> None:
    """Write the page and the tables into a folder, all or none. Other files there are left alone."""
    environment = page_environment(__package__)
    environment.filters["cell"] = cell_text
    folder.mkdir(exist_ok=True)
    with staged(folder / PAGE) as private:
        with open_text(private) as file:
            file.write(environment.get_template("study.html").render(results=results, version=__version__))
        for table in results.tables():
            _save(private.with_name(f"{table.name}.csv"), table)


def _save(path: Path, table: Table) -> None:
    columns = {name: str if is_text else float for name, is_text in zip(table.columns, table.is_text, strict=True)}
    rows = ([float(f"{cell:.4g}") if isinstance(cell, float) else cell for cell in row] for row in table.rows)
    save_table(path, columns, rows)
