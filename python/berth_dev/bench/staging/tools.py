"""The programs that the benchmark runs, and its folder for files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from berth_dev.process import Command, output

HERE = Path(__file__).resolve().parent
# A wrongly transformed program may never end.
TIMEOUT = 600


@dataclass(frozen=True)
class Tools:
    berth: Path
    engine: Path
    llvm: Path
    folder: Path

    def check(self, source: Path, capacity: int, *flags: str | Path) -> dict[str, Any]:
        """Stages and runs a program, and returns its plan with the traffic."""
        plan = self.folder / "plan.json"
        checked: Command = ["--scratchpad", capacity, "--check", "--json", plan]
        output([self.berth, "run", source, *checked, *flags], timeout=TIMEOUT)
        return dict(json.loads(plan.read_text()))
