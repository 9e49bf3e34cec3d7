"""Start, feed and stop worker processes.

Each is a fresh interpreter, as a loaded ONNX model is not fork-safe, and none imports the caller's script. Each
has its own pipes: where workers share a queue, one that is killed while it writes leaves the others waiting for ever.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.extraction import worker
from medtrail.extraction.batch import Packed
from medtrail.extraction.extractor import Extractor
from medtrail.records import Note

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class WorkerError(MedtrailError):
    """A worker process died or could not start."""


class Pool:
    """Processes that each load the same extractor as the caller's."""

    def __init__(self, extractor: Extractor, size: int) -> None:
        """Start the processes, without waiting for them."""
        self._extractor = extractor
        self._workers = [_Worker() for _ in range(size)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)
        self._loading = [self._threads.submit(self._load, member) for member in self._workers]

    def is_ready(self) -> bool:
        """Tell whether every process has loaded its extractor."""
        while self._loading and self._loading[-1].done():
            self._loading.pop().result()
        return not self._loading

    def submit(self, batch: list[Note]) -> Future[list[Packed]]:
        """Give a batch to the next process that is free."""
        return self._threads.submit(self._extract, batch)

    def close(self) -> None:
        """Stop the processes at once."""
        for member in self._workers:
            member.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for member in self._workers:
            with suppress(OSError), member.process:  # closes the pipes, and waits
                pass

    def _load(self, member: "_Worker") -> None:
        if member.ask(self._extractor.settings) != self._extractor.name:
            raise WorkerError(f"{self._extractor.settings.model}: the model changed while it was in use")
        self._idle.put(member)

    def _extract(self, batch: list[Note]) -> list[Packed]:
        member = self._idle.get()
        try:
            fields = [(note.text, note.note_id, note.patient_id, note.note_date) for note in batch]
            return list(member.ask(fields))
        finally:
            self._idle.put(member)


class _Worker:
    def __init__(self) -> None:
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a crash report could quote a note
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0 if os.name == "posix" else None,  # Ctrl-C is for the parent, which stops its workers
        )

    def ask(self, request: object) -> Any:
        try:
            worker.send(self.process.stdin, request)
            answer = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.process.kill()
            status = self.process.wait()
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise WorkerError(f"a worker process {how}; if memory ran out, use fewer workers") from None
        if isinstance(answer, MedtrailError):
            raise WorkerError(f"in a worker process: {answer}")
        return answer
