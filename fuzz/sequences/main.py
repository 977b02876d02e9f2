"""Compares Berth with a model in Python, on random programs with sequences."""

import argparse
import itertools
import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import LEVELS, attach_values, parse_levels, parse_seeds

from sequences.campaign import Campaign
from sequences.generate import generate
from sequences.model import checksum
from sequences.print_program import text
from sequences.trial import Settings


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--berth", default="berth", metavar="PATH", help="the program to try (berth)")
    add("--seeds", type=parse_seeds, metavar="A:B", help="from A up to B, or one (0:100)")
    add("--seconds", type=float, help="start no seed after this; alone, it tries seeds from 0 on")
    add("--jobs", type=int, default=1, help="how many seeds to try at a time (1)")
    add(
        "--keep",
        type=Path,
        default=Path(tempfile.gettempdir()) / "berth-sequences",
        metavar="DIR",
        help="where failing programs go (%(default)s)",
    )
    add("--levels", type=parse_levels, default=",".join(LEVELS), help="-Oz too (%(default)s)")
    add("--reduce", type=float, default=30, metavar="SECONDS", help="for each failure (30)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each command (60)")
    add("--print", type=int, metavar="SEED", help="print a program, and run nothing")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args(attach_values(sys.argv[1:], "--levels"))
    if options.print is not None:
        program = generate(options.print)
        print(f"// EXPECT: {checksum(program)}\n{text(program)}", end="")
        return 0
    berth = shutil.which(options.berth)
    if not berth:
        parser.error(f"cannot run '{options.berth}'; give its path with --berth")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")

    settings = Settings(os.path.abspath(berth), options.levels, options.timeout)
    campaign = Campaign(settings, options.keep.resolve(), options.reduce)
    seeds = options.seeds
    if seeds is None:
        seeds = itertools.count() if options.seconds else range(100)
    campaign.run(seeds, options.seconds or math.inf, options.jobs)
    print(campaign.summary())
    return 1 if campaign.counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
