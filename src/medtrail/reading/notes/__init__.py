"""Read notes from files, folders, standard input, a query or rows in memory."""

from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.assembly import notes_in
from medtrail.reading.notes.stream import NoteStream, Source, read_notes
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables.database import Query

__all__ = ["NoteStream", "Query", "ReadOptions", "ReadingLog", "Source", "notes_in", "read_notes"]
