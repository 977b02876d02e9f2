"""Runs Berth on one program at one level, and says what is wrong."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from commands import allocations_in, exit_kind, first_error, leak_in, only_leaks, run_in

from .model import checksum
from .print_program import text
from .tree import Program

_NOT_FREED = "does not free"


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
        leak = leak_in(run.stderr)
        excused = leak and program.aliases and _NOT_FREED in berth("compile").stderr
    except subprocess.TimeoutExpired:
        return Outcome("timeout", f"over {settings.timeout} s")

    if leak and not excused:
        return Outcome("leak", f"it {leak}")
    if run.returncode and not (excused and only_leaks(run)):
        fault = exit_kind(run.returncode)
        return Outcome(fault, f"status {run.returncode}: {first_error(run.stderr)}")
    got, wanted = run.stdout.strip(), str(checksum(program))
    if got != wanted:
        return Outcome("wrong-value", f"the checksum is {got or 'missing'}, not {wanted}")
    notes = {
        "in one allocation": allocations_in(run.stderr) in (0, 1),
        "unproven": "unproven" in run.stderr,
        "not freed": excused,
    }
    return Outcome(notes=tuple(note for note, holds in notes.items() if holds))
