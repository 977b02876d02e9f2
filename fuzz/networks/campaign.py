"""Tries many seeds, saves and reduces the networks that fail, and counts what happened."""

import re
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import npy
from .generate import generate
from .graph import Network
from .reduce import reduce
from .trial import BUDGET, DOES_NOT_FIT, LEVELS, REFERENCE, Failure, Settings, Trial, steps_for

_MOST_REDUCED_ALIKE = 3


def _likeness(failure: Failure) -> tuple[str, str]:
    """What stays the same while a network is reduced."""
    has_message = failure.kind in ("exit", "crash")
    return failure.kind, re.sub(r"<.*>|\d+", "", failure.detail)[:50] if has_message else ""


class Campaign:
    def __init__(self, settings: Settings, keep: Path, reduce_seconds: float) -> None:
        self.counts: Counter[str] = Counter()
        self._settings, self._keep, self._reduce_seconds = settings, keep, reduce_seconds
        self._failures: Counter[str] = Counter()
        self._alike: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def run(self, seeds: Iterable[int], seconds: float, jobs: int) -> None:
        deadline, remaining = time.monotonic() + seconds, iter(seeds)
        stop = threading.Event()

        def work() -> None:
            with tempfile.TemporaryDirectory(prefix="berth-networks-") as folder:
                while time.monotonic() < deadline and not stop.is_set():
                    with self._lock:
                        seed = next(remaining, None)
                    if seed is None:
                        return
                    self._try(seed, Path(folder))

        with ThreadPoolExecutor(jobs) as pool:
            try:
                for worker in [pool.submit(work) for _ in range(jobs)]:
                    worker.result()
            finally:
                stop.set()

    def summary(self) -> str:
        counts = self.counts
        lines = [
            f"networks: {counts['networks']}, failed: {counts['failed']}, dull: {counts['dull']}"
        ]
        lines += [
            f"{level}: ran: {counts[f'{level} ran']}, smaller than at -O1:"
            f" {counts[f'{level} smaller']}, with loops: {counts[f'{level} loops']}"
            + (f", refused: {counts['refused']}" if level == BUDGET else "")
            for level in self._settings.levels
        ]
        lines += [f"{kind} faults: {count}" for kind, count in sorted(self._failures.items())]
        return "\n".join(lines)

    def _try(self, seed: int, folder: Path) -> None:
        trial = Trial(generate(seed), self._settings, folder)
        # A fault of one level often shows at the later ones too, so each kind is reported once.
        failures: dict[str, Failure] = {}
        for step in steps_for(seed, self._settings.levels):
            for failure in trial.check(step):
                failures.setdefault(failure.kind, failure)
            if failures and step == REFERENCE:
                break
        with self._lock:
            self._count(trial, list(failures.values()))
        for failure in failures.values():
            self._report(seed, trial, failure)

    def _count(self, trial: Trial, failures: list[Failure]) -> None:
        self._failures.update(failure.kind for failure in failures)
        self.counts["networks"] += 1
        self.counts["failed"] += bool(failures)
        self.counts["dull"] += any(map(npy.is_dull, trial.launches[REFERENCE].outputs))
        plain = trial.launches["-O1"].total if "-O1" in trial.launches else None
        for options, launch in trial.launches.items():
            level = options if options in (REFERENCE, *LEVELS) else BUDGET
            self.counts["refused"] += launch.status == DOES_NOT_FIT
            self.counts[f"{level} ran"] += launch.status == 0
            self.counts[f"{level} loops"] += launch.loops > 0
            if plain is not None and launch.total is not None:
                self.counts[f"{level} smaller"] += launch.total < plain

    def _report(self, seed: int, trial: Trial, failure: Failure) -> None:
        likeness, original = _likeness(failure), trial.network
        with self._lock:
            self._alike[likeness] += 1
            reduces = self._alike[likeness] <= _MOST_REDUCED_ALIKE

        def fails(network: Network) -> bool:
            nonlocal trial, failure
            attempt = Trial(network, self._settings, trial.folder)
            for found in attempt.check(failure.step):
                if _likeness(found) == likeness:
                    trial, failure = attempt, found
                    return True
            return False

        if reduces:
            reduce(original, fails, self._reduce_seconds)
        self._keep.mkdir(parents=True, exist_ok=True)
        file = self._keep / f"seed{seed}-{failure.kind}.mlir"
        command = trial.command(str(file), failure.options)
        finding = f"seed {seed}: {failure.kind} at {failure.options}: {failure.detail}"
        file.write_text(f"{trial.network.text()}\n// {finding}\n// {command}\n")
        with self._lock:
            ops = f"{trial.network.weight} of {original.weight} ops"
            print(f"{finding} ({ops}): {command}", flush=True)
