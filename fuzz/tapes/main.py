"""Compares Berth with a model in Python, on random programs with tapes."""

import argparse
import sys
from collections import Counter
from functools import partial
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import command_line
from schedule import outcomes

from tapes.generate import generate
from tapes.trial import Trial


def _attempt(options: argparse.Namespace, seed: int, folder: Path) -> tuple[bool, Counter[str]]:
    trial = Trial(options, folder)
    return trial.attempt(seed), trial.budgets


def main() -> int:
    options = command_line.parse(command_line.specialist_parser(__doc__, "tapes", "-O0,-O1,-O2"))
    if options.print is not None:
        print(generate(options.print)[0], end="")
        return 0
    tried = [outcome for _, outcome in outcomes(partial(_attempt, options), options)]
    budgets: Counter[str] = sum((budgets for _, budgets in tried), Counter())
    for outcome, count in budgets.most_common():
        print(f"budgets: {count} {outcome}")
    failed = sum(not passed for passed, _ in tried)
    print(f"programs: {len(tried)}, failed: {failed}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
