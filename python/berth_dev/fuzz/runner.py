"""Tries a fuzzer's seeds, several at a time, and reduces, saves and counts what fails."""

import argparse
import math
import multiprocessing
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any, Generic, NamedTuple

from berth_dev.fuzz.fuzzer import Case, Fuzzer, Program
from berth_dev.fuzz.reducer import reduce
from berth_dev.fuzz.trial import PROGRAM, Fault, Trial, TrialEnded

# Faults with one signature mostly have one cause, and reduction is slow.
_MAX_REDUCED_ALIKE = 3
# So that one slow seed does not leave the other jobs idle.
_QUEUED_PER_JOB = 8


class Outcome(NamedTuple):
    faults: list[Fault]
    counts: Counter[str]


class Runner(Generic[Program]):
    def __init__(self, fuzzer: Fuzzer[Program], options: argparse.Namespace) -> None:
        self.fuzzer, self.options = fuzzer, options

    def run(self) -> int:
        """Prints each fault and a summary, and returns the exit status."""
        start, tried, failed = time.monotonic(), 0, 0
        counts: Counter[str] = Counter()
        signatures: Counter[str] = Counter()
        for seed, outcome in self._outcomes():
            tried += 1
            failed += bool(outcome.faults)
            counts.update(outcome.counts)
            for number, fault in enumerate(outcome.faults):
                signatures[fault.signature] += 1
                folder = self.options.keep / (f"seed{seed}-{number}" if number else f"seed{seed}")
                print(f"seed {seed}: {fault}", flush=True)
                # The fault is saved first, in case the reduction is interrupted.
                _save(fault, folder)
                if self.options.reduce and signatures[fault.signature] <= _MAX_REDUCED_ALIKE:
                    _save(self._reduced(seed, fault), folder)
                print(f"  saved in {folder}", flush=True)
        for signature, count in signatures.most_common():
            print(f"{count:6} {signature}")
        for line in self.fuzzer.summarize(counts):
            print(line)
        print(f"programs: {tried}, failed: {failed}, in {time.monotonic() - start:.0f} s")
        return 1 if failed else 0

    def try_seed(self, seed: int) -> tuple[int, Outcome]:
        return seed, self._try(self.fuzzer.generate(seed))

    def _try(self, case: Case[Program]) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="berth-fuzz-") as folder:
            trial = Trial(self.options.berth, Path(folder), self.options.timeout)
            try:
                self.fuzzer.check(case, trial)
            except subprocess.TimeoutExpired:
                trial.report("timeout", f"no end after {trial.timeout:g} s")
            except TrialEnded:
                pass
            return Outcome(trial.faults, trial.counts)

    def _outcomes(self) -> Iterator[tuple[int, Outcome]]:
        """Yields in the order of the seeds, so that the report does not depend on the jobs."""
        deadline = time.monotonic() + (self.options.seconds or math.inf)
        seeds = takewhile(lambda _: time.monotonic() < deadline, self.options.seeds)
        jobs = self.options.jobs
        if jobs == 1:
            yield from map(self.try_seed, seeds)
            return
        # A forked worker inherits the fuzzer, which may keep what it has computed between seeds.
        fork = multiprocessing.get_context("fork")
        with ProcessPoolExecutor(jobs, fork, _start_worker, (self,)) as pool:
            pending: deque[Future[tuple[int, Outcome]]] = deque()
            for seed in seeds:
                pending.append(pool.submit(_try_in_worker, seed))
                if len(pending) >= _QUEUED_PER_JOB * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _reduced(self, seed: int, fault: Fault) -> Fault:
        """Returns the fault as the smallest program found shows it."""
        if not (simplifications := self.fuzzer.simplifications()):
            return fault
        case = self.fuzzer.generate(seed)
        case = replace(case, steps=fault.steps or case.steps)
        shown = [fault]

        def text_of(program: Program) -> str:
            return self.fuzzer.text(replace(case, program=program))

        def still_fails(program: Program) -> bool:
            faults = self._try(replace(case, program=program)).faults
            alike = [each for each in faults if each.signature == fault.signature]
            shown.extend(alike[:1])
            return bool(alike)

        smallest = reduce(case.program, simplifications, text_of, still_fails, self.options.reduce)
        before, after = (text_of(program).count("\n") for program in (case.program, smallest))
        print(f"  reduced from {before} lines to {after}", flush=True)
        return shown[-1]


_worker: Runner[Any]


def _start_worker(runner: Runner[Any]) -> None:
    global _worker
    _worker = runner


def _try_in_worker(seed: int) -> tuple[int, Outcome]:
    return _worker.try_seed(seed)


def _save(fault: Fault, folder: Path) -> None:
    """Replaces the folder with the fault's files."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, content in fault.files.items():
        (folder / name).write_bytes(content)
    # The notes go last, so that the lines in Berth's messages stay right.
    with (folder / PROGRAM).open("a") as program:
        notes = "\n".join([str(fault), *fault.commands])
        program.write(re.sub(r"^", "// ", notes, flags=re.M) + "\n")
