"""The program of a worker process: load an extractor, then answer batches of notes until the parent goes.

Requests come pickled on standard input, and answers go pickled to standard output.
"""

import os
import pickle
import sys
import threading
import time
from typing import Any, BinaryIO

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import attempt, pack
from medtrail.extraction.extractor import Extractor
from medtrail.records import Note


def send(pipe: Any, message: object) -> None:
    """Write one message."""
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    """Answer the settings with the model's name, and each batch with its notes' outcomes."""
    try:
        extractor = Extractor(pickle.load(requests))
        send(answers, extractor.name)
        while True:
            send(answers, [pack(attempt(extractor, Note(*fields))) for fields in pickle.load(requests)])
    except MedtrailError as error:
        send(answers, error)
    except EOFError:
        return


def _follow(parent: int) -> None:
    """End with the parent even in the middle of a long note, when the closed pipe would go unseen."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_follow, args=(os.getppid(),), daemon=True).start()
    with os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # what a library prints must not get among the answers
        serve(sys.stdin.buffer, channel)
