"""What happens to one seed: generate, try, and on a failure reduce and save."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import options
import promises
import tree
from generate import generate
from interpret import Answer, answer_of
from reduce import reduce
from trial import REMARKS, Finding, Trial, write_files

# A run compiles and verifies too, so few seeds go on to the steps that start from its output.
RECOMPILE_PERIOD = 16
RERUN_PERIOD = 64
# Of programs with tasks, which are all verified.
REPLAN_PERIOD = 8


@dataclass(frozen=True)
class Outcome:
    remarks: frozenset[str]
    exercised: frozenset[str]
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

    def generate(self, seed: int) -> tuple[tree.Program, Answer]:
        return generate(seed, self.allowed, self.forced, self.size)

    def steps(self, seed: int, program: tree.Program) -> list[str]:
        if self.only == "stock":
            return ["stock"]
        if self.only == "compile":
            return ["compile", "verify", "recompile"]
        if promises.has_tasks(program):
            steps = ["compile", "threads"]
            later = ["verify"] + ["recompile", "rethreads"] * (seed % REPLAN_PERIOD == 0)
        else:
            steps = ["run"]
            later = ["verify", "recompile"] * (seed % RECOMPILE_PERIOD == 0)
            later += ["rerun"] * (seed % RERUN_PERIOD == 0)
        return steps if self.only else steps + later

    def trial(self, seed: int, program: tree.Program) -> Trial:
        words = (*options.draw(seed, program), *self.flags)
        return Trial(self.berth, words, tuple(self.steps(seed, program)), self.timeout)

    def is_fatal(self, finding: Finding) -> bool:
        return finding.kind not in REMARKS or finding.kind in self.fatal_remarks

    def try_seed(self, seed: int, folder: Path) -> Outcome:
        program, answer = self.generate(seed)
        trial, remarks, failure = self.trial(seed, program), set(), None
        for finding in trial.findings(program, answer, folder, f"seed{seed}"):
            if self.is_fatal(finding):
                failure = finding
                break
            remarks.add(finding.kind)
        return Outcome(frozenset(remarks), frozenset(trial.exercised), failure)

    def save(self, seed: int, failure: Finding, folder: Path, seconds: float) -> Path:
        """Reduces the program for at most that long, and writes it with the commands that fail."""
        program, name = self.generate(seed)[0], f"seed{seed}"
        trial = self.trial(seed, program)
        trial = replace(trial, steps=trial.steps[: len(failure.commands)])

        def still_fails(candidate: tree.Program, answer: Answer) -> bool:
            nonlocal failure
            with tempfile.TemporaryDirectory() as scratch:
                findings = trial.findings(candidate, answer, Path(scratch), name)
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
