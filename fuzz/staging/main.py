"""Stages random loop nests through a scratchpad, and compares with the unplanned programs."""

import argparse
import itertools
import math
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import LEVELS, attach_values, parse_levels, parse_seeds

from staging.generate import generate
from staging.trial import Fault, Outcome, Trial, choose


def _attempt(seed: int, trial: Trial, options: argparse.Namespace) -> Outcome | None:
    text = generate(seed)
    try:
        return trial.attempt(text, choose(seed, options.levels))
    except Fault as fault:
        options.keep.mkdir(parents=True, exist_ok=True)
        command = f"berth run {seed}.mlir {' '.join(fault.words)}"
        (options.keep / f"{seed}.mlir").write_text(f"// {command}\n// {fault}\n{text}")
        print(f"seed {seed}: {fault}", flush=True)
        return None


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    keep = Path(tempfile.gettempdir()) / "berth-staging"
    levels = ",".join((*LEVELS, "-Oz"))
    add("--berth", default="berth", metavar="PATH", help="the program to try (berth)")
    add("--seeds", type=parse_seeds, metavar="A:B", help="from A up to B, or one (0:100)")
    add("--seconds", type=float, help="start no seed after this; alone, it tries seeds from 0 on")
    add("--keep", type=Path, default=keep, metavar="DIR", help="for failing programs (%(default)s)")
    add("--levels", type=parse_levels, default=levels, help="to draw from (%(default)s)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each command (60)")
    add("--print", type=int, metavar="SEED", help="print a program, and run nothing")
    options = parser.parse_args(attach_values(sys.argv[1:], "--levels"))
    if options.print is None:
        berth = shutil.which(options.berth)
        if not berth:
            parser.error(f"cannot run '{options.berth}'; give its path with --berth")
        options.berth = str(Path(berth).absolute())
    return options


def main() -> int:
    options = _options()
    if options.print is not None:
        words = " ".join(choose(options.print, options.levels).words)
        print(f"// berth run {options.print}.mlir {words} --check")
        print(generate(options.print), end="")
        return 0
    seeds: Iterable[int] = itertools.count() if options.seconds else range(100)
    if options.seeds is not None:
        seeds = options.seeds
    end = time.monotonic() + (options.seconds or math.inf)
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(options.berth, Path(folder), options.timeout)
        in_time = itertools.takewhile(lambda _: time.monotonic() < end, seeds)
        outcomes = [_attempt(seed, trial, options) for seed in in_time]
    passed = [outcome for outcome in outcomes if outcome]
    shares = [outcome.hit_share for outcome in passed if outcome.hit_share is not None]
    print(f"mean hit share: {statistics.fmean(shares or [0]):.0%}")
    print(f"refused, then met at the size named: {sum(each.was_refused for each in passed)}")
    print(f"programs: {len(outcomes)}, failed: {len(outcomes) - len(passed)}")
    return 0 if len(passed) == len(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
