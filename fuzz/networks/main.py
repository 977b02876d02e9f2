"""Compares Berth's levels and budgets with -O0 on random tensor networks."""

import shlex
import sys
from functools import partial
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import command_line
from schedule import outcomes

from networks.campaign import Campaign, try_seed
from networks.generate import generate
from networks.trial import BUDGET, LEVELS, Settings


def main() -> int:
    parser = command_line.specialist_parser(
        __doc__, "networks", "-O2,-Oz,budget", (*LEVELS, BUDGET)
    )
    command_line.add_reduce(parser, 30)
    parser.add_argument("--flags", default="", help="more for each command, such as '--align 4'")
    options = command_line.parse(parser)
    if options.print is not None:
        network = generate(options.print)
        print(f"{network.text()}\n// flags: {shlex.join(network.flags()) or 'none'}")
        return 0
    flags = tuple(shlex.split(options.flags))
    settings = Settings(options.berth, options.levels, flags, options.timeout)
    campaign = Campaign(settings, options.keep.resolve(), options.reduce)
    for seed, outcome in outcomes(partial(try_seed, settings), options):
        campaign.record(seed, outcome)
    print(campaign.summary())
    return 1 if campaign.counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
