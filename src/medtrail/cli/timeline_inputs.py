"""What `timeline` and `report` share: each takes notes, or the output of `extract`, or both."""

import argparse
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from medtrail.cli.input_options import SOME_UNREADABLE, add_input_options, notes_from, report_reading
from medtrail.cli.model_options import add_model_options, settings_from
from medtrail.cli.progress import with_progress
from medtrail.reading.notes import read_notes
from medtrail.reading.pipes import STANDARD_INPUT, as_regular_file
from medtrail.records import Mention, Note

if TYPE_CHECKING:
    from medtrail.extraction.filters import DrugFilter
    from medtrail.names.lexicon import Lexicon
    from medtrail.timeline.loading import Loader


def add_timeline_options(parser: argparse.ArgumentParser) -> None:
    """Add `--drug`, the inputs and the model."""
    parser.epilog = "An INPUT may also be a table that medtrail extract wrote, which saves running the model again."
    parser.add_argument(
        "--drug", action="append", default=[], metavar="NAME", help="only this ingredient, brand or class; may repeat"
    )
    add_input_options(parser)
    add_model_options(parser)


def warn(messages: Iterable[str]) -> None:
    """Print warnings on standard error."""
    for message in messages:
        print(f"medtrail: warning: {message}", file=sys.stderr)


class Inputs:
    """The inputs that a command line names. `other_files` are those of its own options, which hold no notes."""

    def __init__(self, options: argparse.Namespace, other_files: Iterable[Path | None] = ()) -> None:
        self._options = options
        self._notes = notes_from(options)
        self._others = [path for path in other_files if path]
        self.read_options = self._notes.options
        self.paths = [*self._notes.paths, *self._others, *map(Path, options.vocabulary)]
        self.exit_status = 0

    @cached_property
    def lexicon(self) -> "Lexicon":
        """The vocabulary, with the user's terms."""
        from medtrail.names.lexicon import Lexicon
        from medtrail.names.user_terms import read_terms

        return Lexicon(read_terms(self._options.vocabulary))

    def drug_filter(self) -> "DrugFilter | None":
        """Return the filter of `--drug`, if that was given."""
        from medtrail.extraction.filters import DrugFilter

        if not self._options.drug:
            return None
        drugs = DrugFilter(self._options.drug, self.lexicon)
        warn(drugs.caveats)
        return drugs

    @contextmanager
    def load(self, cohort: Collection[str] | None = None, all_sentences: bool = False) -> Iterator["Loader"]:
        """Read everything, run the model on what is notes, and yield the loader with its full store."""
        from medtrail.timeline.loading import Loader, mention_files_at
        from medtrail.timeline.store import open_store

        with ExitStack() as stack:
            loader = Loader(stack.enter_context(open_store(all_sentences, cohort)), self.read_options)
            note_sources = []
            for source in self._notes.sources:
                if isinstance(source, str) and (source == STANDARD_INPUT or not Path(source).is_dir()):
                    source = stack.enter_context(as_regular_file(source))
                is_path = isinstance(source, str | Path)
                files = mention_files_at(Path(str(source)), self.read_options, self._not_notes()) if is_path else None
                if files is None:
                    note_sources.append(source)
                for file in files or ():
                    loader.add_mention_file(file)
            self._notes = read_notes(note_sources, self.read_options)
            if note_sources:
                self._notes.ignore(*self._not_notes())
                loader.add_notes(self._notes, self._extract)
                loader.coverage.has_skipped_notes |= bool(report_reading(self._notes))
            loader.finish()
            warn(loader.warnings)
            self.exit_status = SOME_UNREADABLE if loader.coverage.has_skipped_notes else 0
            yield loader

    def _not_notes(self) -> list[Path]:
        return [self._options.output, *self._others]

    def _extract(self, notes: Iterable[Note]) -> Iterator[tuple[Note, list[Mention]]]:
        from medtrail.extraction.extractor import Extractor
        from medtrail.extraction.stream import extract_notes

        extractor = Extractor(settings_from(self._options))
        return with_progress(extract_notes(extractor, notes, self._options.workers, self._notes.add_failure))
