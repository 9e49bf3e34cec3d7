"""Parse the command line, run a subcommand, and turn its failure into one line and an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from medtrail import __version__
from medtrail.errors import MedtrailError
from medtrail.reading.passwords import without_password

COMMANDS = {
    "extract": "notes in, one row per mention out",
    "timeline": "one row per patient, drug and episode of use",
    "report": "the cohort's picture, in one self-contained page",
    "review": "a local web page to check and correct labels",
    "train": "a model adapted to your own labels",
    "evaluate": "a model's accuracy on labelled notes",
    "study": "the two published experiments, on any labelled notes",
    "examples": "copy out fictional notes to try the other commands on",
}
FAILED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(FAILED, f"{self.prog}: error: {without_password(message)} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    try:
        options = _parse(sys.argv[1:] if arguments is None else list(arguments))
        status: int = options.run(options)
        sys.stdout.flush()
    except MedtrailError as error:
        return _fail(str(error))
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        return _fail(": ".join(str(part) for part in (error.filename, error.strerror or type(error).__name__) if part))
    except KeyboardInterrupt:
        print("medtrail: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="medtrail", description="Find drug starts, stops and their reasons in clinical notes.")
    parser.add_argument("--version", action="version", version=f"medtrail {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:  # the other commands' modules stay unloaded
            module = import_module(f"medtrail.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def _fail(message: str) -> int:
    print(f"medtrail: error: {message}", file=sys.stderr)
    return FAILED
