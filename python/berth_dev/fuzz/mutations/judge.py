"""Makes a mutant, asks the checks about it, and a plain run whether its results have changed."""

import functools
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from berth_dev import process
from berth_dev.fuzz.messages import DOES_NOT_FIT, first_error
from berth_dev.fuzz.mutations.kinds import mutate
from berth_dev.fuzz.mutations.late_engine import LateEngine
from berth_dev.fuzz.mutations.listing import Listing
from berth_dev.fuzz.mutations.subjects import MutationSubject, count_arrays, subject_of
from berth_dev.fuzz.trial import PROGRAM
from berth_dev.process import Failure

_ATTEMPTS = 4
# glibc then scribbles on each block as it is freed, so that a later read shows.
_SCRIBBLING = ["env", "MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"]
# Any other error, such as one of parsing or of lowering, says nothing about the plan.
_MISBEHAVES = re.compile(r"error: (the check failed|the (unplanned )?program[ ,]|out of memory)")


@dataclass(frozen=True)
class Planned:
    text: str
    listing: Listing
    arrays: int
    origin: str


@dataclass(frozen=True)
class Mutant:
    kind: str
    text: str
    planned: Planned


@dataclass(frozen=True)
class Verdict:
    caught_by: str | None
    """`verify` or `check`."""
    changed: bool | None
    """Whether a result has changed, or None if the mutant was not run."""

    @property
    def is_miss(self) -> bool:
        return bool(self.changed) and not self.caught_by


@dataclass(frozen=True)
class Ending:
    status: int | None
    """The exit status, or None after a timeout."""
    stderr: str
    results: tuple[bytes, ...]

    def misbehaved(self, step: str) -> bool:
        """Returns whether the program has gone wrong.

        A signal counts, since a program that writes out of bounds can take Berth with it.
        """
        if self.status is not None and self.status > 0 and not _MISBEHAVES.search(self.stderr):
            raise Failure(f"{step} fails for another reason: {first_error(self.stderr)}")
        return bool(self.status)


class Judge:
    """Makes mutants and judges them. A step that gives no verdict raises Failure."""

    def __init__(self, berth: Path, timeout: float, kinds: tuple[str, ...], full: bool) -> None:
        self.berth, self.timeout, self.kinds, self.full = berth, timeout, kinds, full
        self._engine = LateEngine(berth)
        remember = functools.lru_cache(maxsize=64)
        self._planned = remember(self._plan)
        self._baseline = remember(self._run_unmutated)

    def _execute(self, words: process.Command, text: str) -> Ending:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / PROGRAM).write_text(text)
            try:
                run = process.run(words, folder, timeout=self.timeout)
            except subprocess.TimeoutExpired:
                return Ending(None, f"no end after {self.timeout:g} s", ())
            arrays = (file.read_bytes() for file in sorted(folder.glob("*.npy")))
            return Ending(run.returncode, run.stderr, (run.stdout.encode(), *arrays))

    def _run_late(self, text: str) -> Ending:
        lowered = self._execute([*self._engine.lower, PROGRAM], text)
        if lowered.status != 0:
            raise Failure(f"lowering fails: {first_error(lowered.stderr)}")
        run = [*_SCRIBBLING, *self._engine.run, PROGRAM]
        return self._execute(run, lowered.results[0].decode())

    def _ask(self, step: str, text: str, arrays: int) -> Ending:
        if step == "verify":
            return self._execute([self.berth, "verify", PROGRAM], text)
        if step == "run" and "memref.dma_start" in text:
            return self._run_late(text)
        run = [str(self.berth), "run", PROGRAM]
        # A program with only sequences has no mark of a plan, and would be planned afresh.
        text = re.sub(r"^module {", "module attributes {berth.unmanaged} {", text, flags=re.M)
        if step == "check":
            return self._execute([*run, "--check"], text)
        outputs = (f"--output={number}.npy" for number in range(arrays))
        return self._execute([*_SCRIBBLING, *run, *outputs], text)

    def _plan(self, subject: MutationSubject) -> Planned | None:
        """Returns None if the program does not fit its scratchpad."""
        text = subject.text()
        options = subject.options(text)
        origin = f"./dev fuzz {' '.join(subject.words)} | berth compile - {' '.join(options)}"
        compiled = self._execute([self.berth, "compile", PROGRAM, *options], text)
        if compiled.status == DOES_NOT_FIT:
            return None
        if compiled.status != 0:
            raise Failure(f"{origin} fails: {first_error(compiled.stderr)}")
        planned = compiled.results[0].decode()
        return Planned(planned, Listing(planned), count_arrays(text), origin)

    def _run_unmutated(self, step: str, planned: Planned) -> Ending:
        """Takes a step without the mutation, where it must pass.

        A step that fails on any program would seem to catch every mutant.
        """
        ending = self._ask(step, planned.text, planned.arrays)
        if ending.status != 0:
            raise Failure(f"{step} fails without the mutation: {first_error(ending.stderr)}")
        return ending

    def make(self, seed: int) -> Mutant | None:
        for attempt in range(_ATTEMPTS):
            planned = self._planned(subject_of(seed, attempt))
            if planned and (made := mutate(planned.listing, seed, self.kinds)):
                return Mutant(*made, planned)
        return None

    def _catcher(self, mutant: Mutant) -> str | None:
        verified = self._ask("verify", mutant.text, 0)
        # `berth verify` prints its summary only if the mutant is valid MLIR.
        if verified.status not in (0, 1) or not re.search(r"^checked \d", verified.stderr, re.M):
            raise Failure(f"verify gives no verdict: {first_error(verified.stderr)}")
        if verified.status:
            return "verify"
        return "check" if self._ask("check", mutant.text, 0).misbehaved("check") else None

    def _changes(self, mutant: Mutant) -> bool:
        wanted = self._baseline("run", mutant.planned)
        got = self._ask("run", mutant.text, mutant.planned.arrays)
        return got.misbehaved("run") or got.results != wanted.results

    def judge(self, mutant: Mutant) -> Verdict:
        catcher = self._catcher(mutant)
        if catcher:
            self._baseline(catcher, mutant.planned)
        return Verdict(catcher, self._changes(mutant) if self.full or not catcher else None)
