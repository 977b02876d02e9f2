"""What happens to one seed: generate, try, and on a failure reduce and save."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import options
import tree
from generate import generate
from interpret import answer_of
from reduce import reduce
from trial import REMARKS, STEPS, Finding, Trial, write_files

RERUN_PERIOD = 8


@dataclass(frozen=True)
class Outcome:
    seed: int
    remarks: frozenset[str]
    failure: Finding | None


@dataclass(frozen=True)
class Campaign:
    berth: Path
    allowed: frozenset[str]
    forced: frozenset[str]
    size: int
    flags: tuple[str, ...]
    fatal_remarks: frozenset[str]
    timeout: float
    only: str | None

    def program(self, seed: int) -> tree.Program:
        return generate(seed, self.allowed, self.forced, self.size)

    def trial(self, seed: int) -> Trial:
        # A run costs more than the three other steps together, so few seeds get the second one.
        steps: tuple[str, ...] = STEPS if seed % RERUN_PERIOD == 0 else STEPS[:-1]
        if self.only:
            steps = STEPS[:1] if self.only == "run" else STEPS[1:-1]
        return Trial(self.berth, (*options.draw(seed), *self.flags), steps, self.timeout)

    def is_fatal(self, finding: Finding) -> bool:
        return finding.kind not in REMARKS or finding.kind in self.fatal_remarks

    def try_seed(self, seed: int) -> Outcome:
        remarks: set[str] = set()
        with tempfile.TemporaryDirectory() as folder:
            for finding in self.trial(seed).findings(
                self.program(seed), Path(folder), f"seed{seed}"
            ):
                if self.is_fatal(finding):
                    return Outcome(seed, frozenset(remarks), finding)
                remarks.add(finding.kind)
        return Outcome(seed, frozenset(remarks), None)

    def save(self, seed: int, failure: Finding, folder: Path, seconds: float) -> Path:
        """Reduces the program for at most that long, and writes it with the commands that fail."""
        program, name = self.program(seed), f"seed{seed}"
        trial = self.trial(seed)
        trial = replace(trial, steps=trial.steps[: len(failure.commands)])

        def still_fails(candidate: tree.Program) -> bool:
            nonlocal failure
            with tempfile.TemporaryDirectory() as scratch:
                findings = trial.findings(candidate, Path(scratch), name)
                found = next(filter(self.is_fatal, findings), None)
            if not found or found.signature != failure.signature:
                return False
            failure = found
            return True

        # An interrupted reduction still leaves the program behind.
        write_failure(program, failure, folder, name)
        reduce(program, still_fails, seconds)
        return write_failure(program, failure, folder, name)


def write_failure(program: tree.Program, failure: Finding, folder: Path, name: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob(f"{name}.in*.npy"):
        stale.unlink()
    write_files(program, folder, name)
    notes = [f"{failure.kind}: {failure.message}", f"EXPECT: {answer_of(program).checksum}"]
    path = folder / f"{name}.mlir"
    # The notes go last, so that the lines in Berth's messages stay right.
    with path.open("a") as file:
        file.writelines(f"// {line}\n" for line in (*notes, *failure.commands))
    return path
