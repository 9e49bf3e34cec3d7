"""Make marked notes go wrong, in the command and in its workers. Python loads this file from PYTHONPATH."""

import os
import signal
import time
from pathlib import Path

from medtrail.extraction.extractor import Extractor

_extract_note = Extractor.extract_note
_ARMED = os.environ["FAULTS"].split()


def extract_note(extractor, note):
    marks = [mark for mark in _ARMED if mark in note.text]
    if "SLOW" in _ARMED:
        time.sleep(0.005)
    if "PAUSE" in marks:  # long enough for the run to save its work
        time.sleep(0.55)
    if "RAISE" in marks:
        raise IndexError(note.text)
    if "KILL" in marks:
        os.kill(os.getpid(), signal.SIGKILL)
    if "HANG" in marks:
        Path("hanging").touch()
        time.sleep(60)
    if "SIGN" in _ARMED:
        Path(f"{os.getpid()}.pid").touch()
    return _extract_note(extractor, note)


Extractor.extract_note = extract_note
