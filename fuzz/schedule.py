"""Tries seeds, several at a time, and decides which failures are worth reducing."""

import argparse
import math
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

MAX_REDUCED_ALIKE = 3
# So that one slow seed does not leave the other jobs idle.
QUEUED_PER_JOB = 8


def in_folder(attempt: Callable[[int, Path], T], seed: int) -> tuple[int, T]:
    with tempfile.TemporaryDirectory(prefix="berth-fuzz-") as folder:
        return seed, attempt(seed, Path(folder))


def outcomes(
    attempt: Callable[[int, Path], T], options: argparse.Namespace
) -> Iterator[tuple[int, T]]:
    """Gives each attempt a seed and an empty folder. The outcomes come in the order of the seeds,
    so that the report does not depend on the jobs."""
    deadline = time.monotonic() + (options.seconds or math.inf)
    seeds = takewhile(lambda _: time.monotonic() < deadline, options.seeds)
    if options.jobs == 1:
        yield from (in_folder(attempt, seed) for seed in seeds)
        return
    with ProcessPoolExecutor(options.jobs) as pool:
        pending: deque[Future[tuple[int, T]]] = deque()
        for seed in seeds:
            pending.append(pool.submit(in_folder, attempt, seed))
            if len(pending) >= QUEUED_PER_JOB * options.jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class Failures:
    """Counts those that read alike. They mostly have one cause, and reduction is slow."""

    def __init__(self, reduce_seconds: float) -> None:
        self.reduce_seconds = reduce_seconds
        self.counts: Counter[str] = Counter()

    def add(self, signature: str) -> float:
        """Returns the seconds to spend on reducing this one."""
        self.counts[signature] += 1
        return self.reduce_seconds if self.counts[signature] <= MAX_REDUCED_ALIKE else 0

    def lines(self) -> list[str]:
        return [f"{count:6} {signature}" for signature, count in self.counts.most_common()]
