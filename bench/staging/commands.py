"""The programs that the benchmark runs."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compiler.toolchain import Failure

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Tools:
    berth: Path
    engine: Path
    llvm: Path
    folder: Path

    def check(self, source: Path, capacity: int, *flags: object) -> dict[str, Any]:
        """Stages and runs a program, and returns its plan with the traffic."""
        plan = self.folder / "plan.json"
        output(
            self.berth, "run", source, "--scratchpad", capacity, "--check", "--json", plan, *flags
        )
        return dict(json.loads(plan.read_text()))


def output(*command: object, given: str = "", seconds: int = 600) -> str:
    """A wrongly transformed program may never end, hence the limit."""
    words = list(map(str, command))
    name = Path(words[0]).name
    try:
        done = subprocess.run(
            words, input=given, capture_output=True, text=True, errors="replace", timeout=seconds
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{name}: no end after {seconds} s") from error
    except OSError as error:
        raise Failure(f"cannot run {name}: {error}") from error
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "error" in line]
        raise Failure(f"{name}: {errors[0][:300] if errors else f'status {done.returncode}'}")
    return done.stdout
