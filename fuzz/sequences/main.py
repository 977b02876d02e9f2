"""Compares Berth with a model in Python, on random programs with sequences."""

import sys
from functools import partial
from pathlib import Path

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import command_line
from schedule import outcomes

from sequences.campaign import Campaign, try_seed
from sequences.generate import generate
from sequences.model import checksum
from sequences.print_program import text
from sequences.trial import Settings


def main() -> int:
    parser = command_line.specialist_parser(__doc__, "sequences", "-O0,-O1,-O2")
    command_line.add_reduce(parser, 30)
    options = command_line.parse(parser)
    if options.print is not None:
        program = generate(options.print)
        print(f"// EXPECT: {checksum(program)}\n{text(program)}", end="")
        return 0
    settings = Settings(options.berth, options.levels, options.timeout)
    campaign = Campaign(settings, options.keep.resolve(), options.reduce)
    for seed, by_level in outcomes(partial(try_seed, settings), options):
        campaign.record(seed, by_level)
    print(campaign.summary())
    return 1 if campaign.counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
