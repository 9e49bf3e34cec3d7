"""Fold sorted Arrow batches of mentions, on several cores where there are many."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import fields
from itertools import groupby, starmap
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medtrail.errors import MedtrailError
from medtrail.timeline.episodes import Episode
from medtrail.timeline.patients import fold_patient

_MOST_WORKERS = 6  # more would only wait for the process that writes
_BATCHES_A_WORKER = 3
_packed = attrgetter(*(field.name for field in fields(Episode) if field.name != "evidence"))


def fold_batches(batches: Iterable[pa.RecordBatch], workers: int = 1) -> Iterator[Episode]:
    """Yield the episodes of mentions that are sorted by patient. Those folded by workers have no `evidence`."""
    tables = _whole_patients(batches)
    if workers == 1:
        for table in tables:
            yield from _fold(table)
        return
    workers = min(workers, _MOST_WORKERS)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
    pending: deque[Future[list[tuple[Any, ...]]]] = deque()
    try:
        for table in tables:
            pending.append(pool.submit(_fold_and_pack, table))
            if len(pending) >= workers * _BATCHES_A_WORKER:
                yield from starmap(Episode, pending.popleft().result())
        while pending:
            yield from starmap(Episode, pending.popleft().result())
    except BrokenExecutor:
        raise MedtrailError("a worker process died (if memory ran out, use fewer workers)") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _whole_patients(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Cut the stream again, between patients."""
    waiting: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        ids = batch["patient_id"]
        if cut := pc.index(ids, ids[-1]).as_py():
            yield pa.Table.from_batches([*waiting, batch[:cut]]).combine_chunks()
            waiting = []
        waiting.append(batch[cut:])
    if waiting:
        yield pa.Table.from_batches(waiting).combine_chunks()


def _fold(table: pa.Table) -> Iterator[Episode]:
    for _, rows in groupby(zip(*map(_values, table.columns), strict=True), itemgetter(0)):
        yield from fold_patient(rows)


def _values(column: pa.ChunkedArray) -> Any:
    """Make each distinct value once, which is several times as fast as `to_pylist`."""
    encoded = column.combine_chunks().dictionary_encode()
    indices: Any = np.from_dlpack(encoded.indices)
    return np.array(encoded.dictionary.to_pylist(), object)[indices].tolist()


def _fold_and_pack(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(map(_packed, _fold(table)))


def _prepare_worker() -> None:
    gc.disable()  # folding makes no cycles, and the search for them is a fifth of its time
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
