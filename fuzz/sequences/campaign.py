"""Tries a seed, saves and reduces the programs that fail, and counts what happened."""

import tempfile
from collections import Counter
from pathlib import Path

from commands import signature_of
from schedule import Failures

from .generate import generate
from .model import checksum
from .print_program import text
from .reduce import reduce
from .tree import Program
from .trial import Outcome, Settings, attempt


def try_seed(settings: Settings, seed: int, folder: Path) -> dict[str, Outcome]:
    """A fault of one level mostly shows at the later ones too, so the first ends the seed."""
    program, by_level = generate(seed), {}
    for level in settings.levels:
        by_level[level] = attempt(program, level, settings, folder)
        if by_level[level].fault:
            break
    return by_level


class Campaign:
    def __init__(self, settings: Settings, keep: Path, reduce_seconds: float) -> None:
        self.counts: Counter[str] = Counter()
        self._settings, self._keep, self._failures = settings, keep, Failures(reduce_seconds)

    def record(self, seed: int, by_level: dict[str, Outcome]) -> None:
        self.counts["programs"] += 1
        for level, outcome in by_level.items():
            if not outcome.fault:
                self.counts.update(f"{level} {note}" for note in ("passed", *outcome.notes))
                continue
            self.counts["failed"] += 1
            with tempfile.TemporaryDirectory() as folder:
                self._report(seed, level, outcome, Path(folder))

    def summary(self) -> str:
        counts = self.counts
        lines = [f"programs: {counts['programs']}, failed: {counts['failed']}"]
        for level in self._settings.levels:
            notes = ("passed", "in one allocation", "unproven", "not freed")
            lines.append(f"{level}: " + ", ".join(f"{n}: {counts[f'{level} {n}']}" for n in notes))
        return "\n".join(lines + self._failures.lines())

    def _report(self, seed: int, level: str, outcome: Outcome, folder: Path) -> None:
        signature, original = signature_of(outcome.fault, outcome.detail), generate(seed)

        def fails(candidate: Program) -> bool:
            nonlocal outcome
            found = attempt(candidate, level, self._settings, folder)
            if signature_of(found.fault, found.detail) == signature:
                outcome = found
            return outcome is found

        seconds = self._failures.add(signature)
        program = reduce(original, fails, seconds) if seconds else original
        self._keep.mkdir(parents=True, exist_ok=True)
        file = self._keep / f"seed{seed}-{outcome.fault}.mlir"
        finding = f"{outcome.fault} at {level}: {outcome.detail}"
        heading = f"// berth run {file.name} {level} --check: {finding}"
        file.write_text(f"{heading}\n// EXPECT: {checksum(program)}\n{text(program)}")
        size = f"{program.weight} of {original.weight} statements"
        print(f"seed {seed}: {finding} ({size}): {file}", flush=True)
