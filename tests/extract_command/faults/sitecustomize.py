"""Make marked notes go wrong, in the command and in its workers. Python loads this file from PYTHONPATH."""

import os
import signal
import time
from pathlib import Path

from medtrail.extraction.extractor import Extractor

_load, _extract_note = Extractor.__init__, Extractor.extract_note
_ARMED = os.environ["FAULTS"].split()


def load(extractor, *arguments):
    _load(extractor, *arguments)
    if "AWAIT" in _ARMED:
        Path(f"{os.getpid()}.loaded").touch()


def extract_note(extractor, note):
    marks = [mark for mark in _ARMED if mark in note.text]
    if "AWAIT" in marks:  # a worker, which then gets the next batch
        while len(list(Path().glob("*.loaded"))) < 2:
            time.sleep(0.02)
    if {"PAUSE", "AWAIT"} & set(marks):  # long enough for the run to save its work
        time.sleep(0.55)
    if "RAISE" in marks:
        raise IndexError(note.text)
    if "KILL" in marks:
        os.kill(os.getpid(), signal.SIGKILL)
    if {"SIGN", "HANG"} & set(marks):
        Path(f"{os.getpid()}.signed").touch()
    if "HANG" in marks:
        time.sleep(120)
    return _extract_note(extractor, note)


Extractor.__init__, Extractor.extract_note = load, extract_note
