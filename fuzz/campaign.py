"""What happens to one seed: generate, try, and on a failure reduce and save."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import options
import tree
from generate import generate
from interpret import checksum_of
from print_program import print_program
from reduce import reduce
from trial import REMARKS, Finding, Trial, write_inputs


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

    def program(self, seed: int) -> tree.Program:
        return generate(seed, self.allowed, self.forced, self.size)

    def trial(self, seed: int) -> Trial:
        return Trial(self.berth, (*options.draw(seed), *self.flags), self.timeout)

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
        trial = replace(self.trial(seed), steps=len(failure.commands))

        def still_fails(candidate: tree.Program) -> bool:
            nonlocal failure
            with tempfile.TemporaryDirectory() as scratch:
                findings = trial.findings(candidate, Path(scratch), name)
                found = next(filter(self.is_fatal, findings), None)
            if not found or found.signature != failure.signature:
                return False
            failure = found
            return True

        reduce(program, still_fails, seconds)
        folder.mkdir(parents=True, exist_ok=True)
        write_inputs(program, folder)
        notes = [f"{failure.kind}: {failure.message}", f"EXPECT: {checksum_of(program)}"]
        path = folder / f"{name}.mlir"
        # The notes go last, so that the lines in Berth's messages stay right.
        footer = "".join(f"// {line}\n" for line in (*notes, *failure.commands))
        path.write_text(print_program(program) + footer)
        return path
