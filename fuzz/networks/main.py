"""Compares Berth's levels and budgets with -O0 on random tensor networks."""

import argparse
import itertools
import math
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from commands import attach_values, parse_seeds

from networks.campaign import Campaign
from networks.generate import generate
from networks.trial import BUDGET, LEVELS, Settings


def _levels(text: str) -> tuple[str, ...]:
    levels = tuple(word if word[:1] != "O" else f"-{word}" for word in text.split(","))
    if not set(levels) <= {*LEVELS, BUDGET}:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(LEVELS)} and {BUDGET}")
    return levels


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
        default=Path(tempfile.gettempdir()) / "berth-networks",
        metavar="DIR",
        help="where failing networks go (%(default)s)",
    )
    add("--levels", type=_levels, default="-O2,-Oz,budget", help="-O1 too (%(default)s)")
    add("--flags", default="", help="more flags for each command, such as '--align 4'")
    add("--reduce", type=float, default=30, metavar="SECONDS", help="for each failure (30)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each command (60)")
    add("--print", type=int, metavar="SEED", help="print a network, and run nothing")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args(attach_values(sys.argv[1:], "--levels", "--flags"))
    if options.print is not None:
        network = generate(options.print)
        print(f"{network.text()}\n// flags: {shlex.join(network.flags()) or 'none'}")
        return 0
    berth = shutil.which(options.berth)
    if not berth:
        parser.error(f"cannot run '{options.berth}'; give its path with --berth")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")

    flags = tuple(shlex.split(options.flags))
    settings = Settings(os.path.abspath(berth), options.levels, flags, options.timeout)
    campaign = Campaign(settings, options.keep.resolve(), options.reduce)
    seeds = options.seeds
    if seeds is None:
        seeds = itertools.count() if options.seconds else range(100)
    campaign.run(seeds, options.seconds or math.inf, options.jobs)
    print(campaign.summary())
    return 1 if campaign.counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
