"""`medtrail examples`."""

import argparse
from pathlib import Path

from medtrail.examples import FILES, copy_examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to put them; made if it is not there")


def run(options: argparse.Namespace) -> int:
    """Copy out the examples, and say what each file is."""
    copy_examples(options.folder)
    for name, description in FILES.items():
        print(f"{options.folder / name}: {description}")
    return 0
