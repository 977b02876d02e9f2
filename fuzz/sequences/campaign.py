"""Tries many seeds, saves and reduces the programs that fail, and counts what happened."""

import re
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .generate import generate
from .model import checksum
from .print_program import text
from .reduce import reduce
from .tree import Program
from .trial import Outcome, Settings, attempt

_MOST_REDUCED_ALIKE = 3


def _likeness(outcome: Outcome) -> tuple[str, str]:
    """What stays the same while a program is reduced."""
    has_message = outcome.fault in ("exit", "crash")
    return outcome.fault, re.sub(r"<.*>|\d+", "", outcome.detail)[:60] if has_message else ""


class Campaign:
    def __init__(self, settings: Settings, keep: Path, reduce_seconds: float) -> None:
        self.counts: Counter[str] = Counter()
        self._settings, self._keep, self._reduce_seconds = settings, keep, reduce_seconds
        self._alike: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def run(self, seeds: Iterable[int], seconds: float, jobs: int) -> None:
        deadline, remaining = time.monotonic() + seconds, iter(seeds)
        stop = threading.Event()

        def work() -> None:
            with tempfile.TemporaryDirectory(prefix="berth-sequences-") as folder:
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
        lines = [f"programs: {counts['programs']}, failed: {counts['failed']}"]
        for level in self._settings.levels:
            notes = ("passed", "in one allocation", "unproven", "not freed")
            lines.append(f"{level}: " + ", ".join(f"{n}: {counts[f'{level} {n}']}" for n in notes))
        lines += [f"{count} {' '.join(like)}".rstrip() for like, count in self._alike.most_common()]
        return "\n".join(lines)

    def _try(self, seed: int, folder: Path) -> None:
        """A fault of one level mostly shows at the later ones too, so the first ends the seed."""
        program = generate(seed)
        with self._lock:
            self.counts["programs"] += 1
        for level in self._settings.levels:
            outcome = attempt(program, level, self._settings, folder)
            if outcome.fault:
                self._report(seed, program, level, outcome, folder)
                return
            with self._lock:
                self.counts.update(f"{level} {note}" for note in ("passed", *outcome.notes))

    def _report(
        self, seed: int, original: Program, level: str, outcome: Outcome, folder: Path
    ) -> None:
        likeness = _likeness(outcome)
        with self._lock:
            self.counts["failed"] += 1
            self._alike[likeness] += 1
            reduces = self._alike[likeness] <= _MOST_REDUCED_ALIKE

        def fails(candidate: Program) -> bool:
            nonlocal outcome
            found = attempt(candidate, level, self._settings, folder)
            if _likeness(found) == likeness:
                outcome = found
            return outcome is found

        program = reduce(original, fails, self._reduce_seconds) if reduces else original
        self._keep.mkdir(parents=True, exist_ok=True)
        file = self._keep / f"seed{seed}-{outcome.fault}.mlir"
        finding = f"{outcome.fault} at {level}: {outcome.detail}"
        heading = f"// berth run {file.name} {level} --check: {finding}"
        file.write_text(f"{heading}\n// EXPECT: {checksum(program)}\n{text(program)}")
        with self._lock:
            size = f"{program.weight} of {original.weight} statements"
            print(f"seed {seed}: {finding} ({size}): {file}", flush=True)
