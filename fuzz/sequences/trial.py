"""Runs Berth on one program at one level, and says what is wrong."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from commands import first_error, run_in

from .model import checksum
from .print_program import text
from .tree import Program

_LEAK = re.compile(r"leaves [\d,]+ bytes? allocated.*")
_ALLOCATIONS = re.compile(r"^planned .* in (\d+) allocations?\b", re.MULTILINE)
_NOT_FREED = "does not free"
_LAST_ORDERLY_STATUS = 3


@dataclass(frozen=True)
class Settings:
    berth: str
    levels: tuple[str, ...]
    timeout: float


@dataclass(frozen=True)
class Outcome:
    fault: str = ""
    detail: str = ""
    notes: tuple[str, ...] = ()
    """What is counted, but is no fault."""


def attempt(program: Program, level: str, settings: Settings, folder: Path) -> Outcome:
    (folder / "program.mlir").write_text(text(program))

    def berth(command: str, *flags: str) -> subprocess.CompletedProcess[str]:
        words = [settings.berth, command, "program.mlir", level, *flags]
        return run_in(words, folder, settings.timeout)

    try:
        run = berth("run", "--check")
        leak = _LEAK.search(run.stderr)
        excused = leak and program.aliases and _NOT_FREED in berth("compile").stderr
    except subprocess.TimeoutExpired:
        return Outcome("timeout", f"over {settings.timeout} s")

    if leak and not excused:
        return Outcome("leak", f"it {leak[0]}")
    errors = [line for line in run.stderr.splitlines() if "error: " in line]
    only_leaks = excused and all(_LEAK.search(e) or "the check failed" in e for e in errors)
    if run.returncode and not (run.returncode == 1 and only_leaks):
        fault = "exit" if 0 < run.returncode <= _LAST_ORDERLY_STATUS else "crash"
        return Outcome(fault, f"status {run.returncode}: {first_error(run.stderr)}")
    got, wanted = run.stdout.strip(), str(checksum(program))
    if got != wanted:
        return Outcome("wrong-value", f"the checksum is {got or 'missing'}, not {wanted}")
    allocations = _ALLOCATIONS.search(run.stderr)
    notes = {
        "in one allocation": allocations and int(allocations[1]) <= 1,
        "unproven": "unproven" in run.stderr,
        "not freed": excused,
    }
    return Outcome(notes=tuple(note for note, holds in notes.items() if holds))
