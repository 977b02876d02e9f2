"""Compares Berth with a model in Python, on random programs with tapes."""

import argparse
import itertools
import json
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import LEVELS, attach_values, first_error, parse_levels, parse_seeds, run_in

from tapes.general import General
from tapes.stepping import Stepping
from tapes.writer import Writer

_LEAK = re.compile(r"leaves [\d,]+ bytes? allocated")
_OVER_BUDGET = 3
_BUDGET_SHARES = (0.8, 0.4, 0.15)


class Fault(Exception):
    pass


def generate(seed: int) -> tuple[str, int]:
    """A program and its checksum. An odd seed gives time stepping."""
    rng = random.Random(seed)
    while True:
        writer = Writer(rng)
        total = (Stepping if seed % 2 else General)(writer).program()
        try:
            text, checksum = writer.finish(total)
        except IndexError:
            continue
        return f"// EXPECT: {checksum}\n{text}", checksum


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
        if has_budget and run.returncode == _OVER_BUDGET:
            reason = re.search(r"be replayed\W*(.*)", run.stderr)
            self.budgets[f"refused: {reason[1] if reason else 'it does not fit'}"] += 1
            return 0
        got = run.stdout.strip()
        if got and got != str(checksum):
            raise Fault(f"wrong-value {where}: the checksum is {got}, not {checksum}")
        if leak := _LEAK.search(run.stderr):
            raise Fault(f"leak {where}: it {leak[0]}")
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


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    keep = Path(tempfile.gettempdir()) / "berth-tapes"
    add("--berth", default="berth", metavar="PATH", help="the program to try (berth)")
    add("--seeds", type=parse_seeds, metavar="A:B", help="from A up to B, or one (0:100)")
    add("--seconds", type=float, help="start no seed after this; alone, it tries seeds from 0 on")
    add("--keep", type=Path, default=keep, metavar="DIR", help="for failing programs (%(default)s)")
    add("--levels", type=parse_levels, default=",".join(LEVELS), help="-Oz too (%(default)s)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each command (60)")
    add("--print", type=int, metavar="SEED", help="print a program, and run nothing")
    options = parser.parse_args(attach_values(sys.argv[1:], "--levels"))
    if options.print is None:
        berth = shutil.which(options.berth)
        if not berth:
            parser.error(f"cannot run '{options.berth}'; give its path with --berth")
        options.berth = Path(berth).absolute()
    return options


def main() -> int:
    options = _options()
    if options.print is not None:
        print(generate(options.print)[0], end="")
        return 0
    seeds: Iterable[int] = itertools.count() if options.seconds else range(100)
    if options.seeds is not None:
        seeds = options.seeds
    end = time.monotonic() + (options.seconds or math.inf)
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(options, Path(folder))
        in_time = itertools.takewhile(lambda _: time.monotonic() < end, seeds)
        passed = [trial.attempt(seed) for seed in in_time]
    for outcome, count in trial.budgets.most_common():
        print(f"budgets: {count} {outcome}")
    print(f"programs: {len(passed)}, failed: {passed.count(False)}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
