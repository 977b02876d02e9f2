"""Stages random loop nests through a scratchpad, and compares with the unplanned programs."""

import argparse
import statistics
import sys
from functools import partial
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import command_line
from schedule import outcomes

from staging.generate import generate
from staging.trial import Fault, Outcome, Trial, choose


def _attempt(options: argparse.Namespace, seed: int, folder: Path) -> Outcome | None:
    text, trial = generate(seed), Trial(options.berth, folder, options.timeout)
    try:
        return trial.attempt(text, choose(seed, options.levels))
    except Fault as fault:
        options.keep.mkdir(parents=True, exist_ok=True)
        command = f"berth run {seed}.mlir {' '.join(fault.words)}"
        (options.keep / f"{seed}.mlir").write_text(f"// {command}\n// {fault}\n{text}")
        print(f"seed {seed}: {fault}", flush=True)
        return None


def main() -> int:
    options = command_line.parse(
        command_line.specialist_parser(__doc__, "staging", "-O0,-O1,-O2,-Oz")
    )
    if options.print is not None:
        words = " ".join(choose(options.print, options.levels).words)
        print(f"// berth run {options.print}.mlir {words} --check")
        print(generate(options.print), end="")
        return 0
    tried = [outcome for _, outcome in outcomes(partial(_attempt, options), options)]
    passed = [outcome for outcome in tried if outcome]
    shares = [outcome.hit_share for outcome in passed if outcome.hit_share is not None]
    print(f"mean hit share: {statistics.fmean(shares or [0]):.0%}")
    print(f"refused, then met at the size named: {sum(each.was_refused for each in passed)}")
    print(f"programs: {len(tried)}, failed: {len(tried) - len(passed)}")
    return 0 if len(passed) == len(tried) else 1


if __name__ == "__main__":
    sys.exit(main())
