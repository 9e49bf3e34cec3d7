"""How a study is run: its size, its seed and its processes."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """`quick` runs each step on less data and smaller grids. `progress` gets a line as each step ends."""

    folds: int = 10
    seed: int = 0
    quick: bool = False
    workers: int = 1
    progress: Callable[[str], None] = lambda line: None

    def run(self, step: str, function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """Call a function on each job's arguments, in the plan's processes, and return the results in order."""
        # With no max_nbytes, joblib keeps the arguments off the disk.
        parallel = Parallel(min(self.workers, len(jobs)), return_as="generator", max_nbytes=None)
        results = []
        for result in parallel(delayed(_steadily)(function, *job) for job in jobs):
            results.append(result)
            self.progress(f"{step} {len(results)} of {len(jobs)}")
        return results


@contextmanager
def steady() -> Iterator[None]:
    """Compute in one thread, so that sums do not depend on the number of cores, and without scikit-learn's advice.

    The advice is about what is meant: capped iterations, and folds with fewer rows or features than a setting asks for.
    """
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=UserWarning, module="sklearn")
        yield


def _steadily(function: Callable[..., Result], *arguments: Any) -> Result:
    with steady():
        return function(*arguments)
