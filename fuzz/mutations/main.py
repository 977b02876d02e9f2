"""Puts one fault into each of many planned programs. The checks must catch each that matters."""

import argparse
import itertools
import math
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import parse_seeds

from mutations.kinds import KINDS
from mutations.table import Table
from mutations.trial import Broken, Mutant, Trial


def _parse_kinds(text: str) -> tuple[str, ...]:
    starts = tuple(text.split(","))
    if not all(any(kind.startswith(start) for kind in KINDS) for start in starts):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(KINDS)}")
    return tuple(kind for kind in KINDS if kind.startswith(starts))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    keep = Path(tempfile.gettempdir()) / "berth-mutations"
    add("--berth", default="berth", metavar="PATH", help="the program to try (berth)")
    add("--seeds", type=parse_seeds, metavar="A:B", help="from A up to B, or one (0:1000)")
    add("--seconds", type=float, help="start no seed after this; alone, it tries seeds from 0 on")
    add("--jobs", type=int, default=1, metavar="N", help="seeds at a time (1)")
    add("--kinds", type=_parse_kinds, default="", help="only those that start so: wait,free (all)")
    add("--full", action="store_true", help="also run the mutants that are caught")
    add("--keep", type=Path, default=keep, metavar="DIR", help="for what fails (%(default)s)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each command (60)")
    add("--print", type=int, metavar="SEED", help="print a mutant, and check nothing")
    options = parser.parse_args()
    berth = shutil.which(options.berth)
    if not berth:
        parser.error(f"cannot run '{options.berth}'; give its path with --berth")
    if options.jobs < 1:
        parser.error("--jobs takes a positive number")
    options.berth = str(Path(berth).absolute())
    return options


def _described(mutant: Mutant) -> str:
    return f"{mutant.text}// {mutant.kind}, in: {mutant.planned.origin}\n"


class _Campaign:
    def __init__(self, trial: Trial, seeds: Iterable[int], keep: Path) -> None:
        self.trial, self.seeds, self.keep = trial, iter(seeds), keep
        self.table = Table(trial.full)
        self.failures = 0
        self.lock = threading.Lock()

    def _fail(self, seed: int, mutant: Mutant | None, message: str) -> None:
        if mutant:
            self.keep.mkdir(parents=True, exist_ok=True)
            (self.keep / f"{seed}.mlir").write_text(_described(mutant))
            (self.keep / f"{seed}.planned.mlir").write_text(mutant.planned.text)
            message += f": {mutant.kind}, kept as {self.keep / f'{seed}.mlir'}"
        with self.lock:
            self.failures += 1
            print(f"seed {seed}: {message}", flush=True)

    def _next_seed(self) -> int | None:
        with self.lock:
            return next(self.seeds, None)

    def work(self) -> None:
        for seed in iter(self._next_seed, None):
            mutant = None
            try:
                if not (mutant := self.trial.make(seed)):
                    continue
                verdict = self.trial.judge(mutant)
            except Broken as broken:
                self._fail(seed, mutant, str(broken))
                continue
            with self.lock:
                self.table.add(mutant.kind, verdict)
            if verdict.is_miss:
                self._fail(seed, mutant, "missed")


def main() -> int:
    options = _options()
    trial = Trial(options.berth, options.timeout, options.kinds, options.full)
    if options.print is not None:
        try:
            mutant = trial.make(options.print)
        except Broken as broken:
            sys.exit(str(broken))
        if not mutant:
            sys.exit("this seed's programs have no place for such a mutation")
        print(_described(mutant), end="")
        return 0
    seeds: Iterable[int] = itertools.count() if options.seconds else range(1000)
    if options.seeds is not None:
        seeds = options.seeds
    end = time.monotonic() + (options.seconds or math.inf)
    in_time = itertools.takewhile(lambda _: time.monotonic() < end, seeds)
    campaign = _Campaign(trial, in_time, options.keep)
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            for worker in [pool.submit(campaign.work) for _ in range(options.jobs)]:
                worker.result()
        finally:
            # After Ctrl-C, the workers must not take further seeds.
            campaign.seeds = iter(())
    print(campaign.table)
    print(f"mutants: {campaign.table.rows['all']['made']}, failed: {campaign.failures}")
    return 1 if campaign.failures else 0


if __name__ == "__main__":
    sys.exit(main())
