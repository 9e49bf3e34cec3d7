"""Start, feed and stop worker processes.

Each is a fresh interpreter, as a loaded ONNX model is not fork-safe, and none imports the caller's script. Each
has its own pipes: where workers share a queue, one that is killed while it writes leaves the others waiting for ever.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.extraction import worker
from medtrail.extraction.batch import JobMaker
from medtrail.extraction.extractor import Extractor
from medtrail.records import Note

_BACKLOG = 3  # batches that a worker holds: enough to keep it busy while the parent does one itself
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class WorkerError(MedtrailError):
    """A worker process died or could not start."""


class Pool:
    """Processes that each load the same extractor as the caller's, and do the same job with it."""

    def __init__(self, extractor: Extractor, make_job: JobMaker[Any], size: int) -> None:
        """Start the processes, without waiting for them."""
        self._workers = [_Worker(extractor, make_job) for _ in range(size)]

    def offer(self, batch: list[Note]) -> Future[list[Any]] | None:
        """Give a batch to the least busy worker, unless all are still loading or have enough to do."""
        free = min(self._workers, key=_Worker.backlog)
        if free.backlog() >= _BACKLOG:
            return None
        return free.ask([(note.text, note.note_id, note.patient_id, note.note_date) for note in batch])

    def close(self) -> None:
        """Stop the processes at once."""
        for member in self._workers:
            member.kill()
        for member in self._workers:
            member.close()


class _Worker:
    """One process, with a thread for each of its pipes so that the parent never waits on either."""

    def __init__(self, extractor: Extractor, make_job: JobMaker[Any]) -> None:
        greeting = pickle.dumps((extractor.settings, make_job))
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a crash report could quote a note
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0 if os.name == "posix" else None,  # Ctrl-C is for the parent, which stops its workers
        )
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._asked: deque[Future[Any]] = deque()
        self._sender.submit(self._send, greeting)
        self._loaded = self._receiver.submit(self._check_model, extractor)

    def backlog(self) -> int:
        """Return the number of batches not yet answered. One that is still loading counts as fully busy."""
        if not self._loaded.done():
            return _BACKLOG
        self._loaded.result()
        while self._asked and self._asked[0].done():
            self._asked.popleft()
        return len(self._asked)

    def ask(self, request: object) -> Future[Any]:
        self._sender.submit(self._send, pickle.dumps(request))
        self._asked.append(self._receiver.submit(self._receive))
        return self._asked[-1]

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown(cancel_futures=True)
        with suppress(OSError):
            self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()

    def _check_model(self, extractor: Extractor) -> None:
        if self._receive() != extractor.name:
            raise WorkerError(f"{extractor.settings.model}: the model changed while it was in use")

    def _send(self, message: bytes) -> None:
        """An error here needs no handling: the pipe breaks only when the process dies, which `_receive` reports."""
        self._process.stdin.write(message)
        self._process.stdin.flush()

    def _receive(self) -> Any:
        try:
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.kill()
            status = self._process.wait()
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise WorkerError(f"a worker process {how} (if memory ran out, use fewer workers)") from None
        if isinstance(answer, MedtrailError):
            raise WorkerError(f"in a worker process: {answer}")
        return answer
