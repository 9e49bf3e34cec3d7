"""The program of a worker process: load an extractor, then answer batches of notes until the parent goes.

Requests come pickled on standard input, and answers go pickled to standard output.
"""

import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import IO, Any

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import attempt
from medtrail.extraction.extractor import Extractor
from medtrail.records import Note


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _listen(requests: SimpleQueue[Any]) -> None:
    """Read ahead, and end the process as soon as the parent's pipe closes, even in the middle of a long note."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


def _serve(requests: SimpleQueue[Any], answers: IO[bytes]) -> None:
    """Answer the first request with the model's name, and each batch with its notes' results."""
    settings, make_job = requests.get()
    try:
        extractor = Extractor(settings)
        job = make_job(extractor)
    except MedtrailError as error:
        return _send(answers, error)
    _send(answers, extractor.name)
    while True:
        _send(answers, [attempt(job, Note(*fields)) for fields in requests.get()])


def _main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    try:
        _serve(requests, answers)
    finally:
        os._exit(1)  # an ordinary exit would abort on the thread that still holds standard input


if __name__ == "__main__":
    _main()
