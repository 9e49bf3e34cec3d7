"""Keep text from being run as a formula when a spreadsheet opens a CSV file."""

import re

# Apostrophes already in front count too, which makes the guard reversible. A negative whole number is left
# alone: it runs nothing, and some warehouses' ids look like that.
FORMULA = r"['\s]*[=+\-@]|'*[\t\r]"
_FORMULA = re.compile(rf"(?!-[0-9]+\Z)(?:{FORMULA})")


def looks_like_formula(text: str) -> bool:
    """Tell whether a spreadsheet might run this text."""
    return _FORMULA.match(text) is not None


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet might run."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    """Return the text that `guard` was given. Only CSV cells need this."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
