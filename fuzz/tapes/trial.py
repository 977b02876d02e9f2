"""Runs Berth on one program at each level and under budgets, and says what is wrong."""

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

from commands import DOES_NOT_FIT, first_error, leak_in, run_in

from .generate import generate

_BUDGET_SHARES = (0.8, 0.4, 0.15)


class Fault(Exception):
    pass


class Trial:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.budgets: Counter[str] = Counter()

    def run(self, checksum: int, *flags: str) -> int:
        """Returns the size of the arena, or 0 if the program misses its budget."""
        words = [self.options.berth, "run", "program.mlir", *flags, "--check", "--json=plan.json"]
        where = f"at {' '.join(flags)}"
        try:
            run = run_in(words, self.folder, self.options.timeout)
        except subprocess.TimeoutExpired:
            raise Fault(f"timeout {where}") from None
        has_budget = "--budget" in flags
        if has_budget and run.returncode == DOES_NOT_FIT:
            reason = re.search(r"be replayed\W*(.*)", run.stderr)
            self.budgets[f"refused: {reason[1] if reason else 'it does not fit'}"] += 1
            return 0
        got = run.stdout.strip()
        if got and got != str(checksum):
            raise Fault(f"wrong-value {where}: the checksum is {got}, not {checksum}")
        if leak := leak_in(run.stderr):
            raise Fault(f"leak {where}: it {leak}")
        if run.returncode or not got:
            raise Fault(f"exit {where}: status {run.returncode}: {first_error(run.stderr)}")
        plan = json.loads((self.folder / "plan.json").read_text())
        if has_budget:
            self.budgets["met by checkpoints" if plan.get("checkpoints") else "met otherwise"] += 1
        return int(plan["arena_bytes"] or 0)

    def attempt(self, seed: int) -> bool:
        text, checksum = generate(seed)
        (self.folder / "program.mlir").write_text(text)
        try:
            arenas = {level: self.run(checksum, level) for level in self.options.levels}
            planned = [level for level in arenas if level != "-O0"]
            if seed % 2 and planned:
                level = random.Random(seed).choice(planned)
                for share in _BUDGET_SHARES:
                    # A tape whose length is not known is outside the arena's fixed size.
                    budget = int(share * (arenas[level] or 16384))
                    if not self.run(checksum, level, "--budget", str(max(budget, 1))):
                        break
        except Fault as fault:
            self.options.keep.mkdir(parents=True, exist_ok=True)
            (self.options.keep / f"{seed}.mlir").write_text(f"// {fault}\n{text}")
            print(f"seed {seed}: {fault}", flush=True)
            return False
        return True
