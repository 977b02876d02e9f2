"""Compare Berth's planned memory with IREE's, XLA's and ExecuTorch's.

A figure is the bytes of temporaries and results in one call, without arguments and constants.
A ratio below 1 favours Berth. Each rival gets the best of several flags; see docs/rivals.md.

IREE compiles the file itself. XLA and ExecuTorch compile the architecture that
berth_dev.bench.rivals.architectures lists under the file's stem. Their figures are cached.
A level that this Berth lacks stays blank. The exit status is 1 if Berth fails on a program.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from berth_dev import arguments
from berth_dev.bench.rivals import report
from berth_dev.bench.rivals.cache import Cache
from berth_dev.bench.rivals.installs import PINS, Installs
from berth_dev.bench.rivals.network import RivalSettings, RivalSubject
from berth_dev.process import Failure


def rival_names(text: str) -> list[str]:
    names = text.lower().split(",")
    for name in names:
        if name not in map(str.lower, PINS):
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(PINS)}")
    return [rival for rival in PINS if rival.lower() in names]


def parser_of_options() -> argparse.ArgumentParser:
    parser = arguments.make_parser("bench rivals", __doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="*", help="programs or folders (examples/)")
    add("-O", metavar="LEVEL", dest="levels", action="append", help="Berth's, repeatable (2 and z)")
    add("--rivals", metavar="A,B", type=rival_names, default=list(PINS), help="which rivals (all)")
    add("--install", action="store_true", help="install those that are missing, with pip (6.5 GB)")
    add("--refresh", action="store_true", help="measure the rivals again")
    add("--details", action="store_true", help="also the best flags, and what the figures omit")
    arguments.add_toolchain(parser)
    add("--store", metavar="DIR", type=Path, help="holds rivals and cache (the build's rivals/)")
    return parser


def measure(network: RivalSubject, levels: list[str], rivals: list[str]) -> report.NetworkFigures:
    outcome = report.NetworkFigures()
    for title in [*levels, *rivals]:
        try:
            if title in levels:
                outcome.berth[title] = network.berth(title)
            else:
                outcome.rivals[title] = network.rival(title)
        except Failure as failure:
            outcome.reasons[title] = str(failure)
    return outcome


def main(words: list[str]) -> int:
    parser = parser_of_options()
    options = parser.parse_intermixed_args(words)
    tools = arguments.toolchain_of(parser, options)
    files = arguments.find_programs(parser, options.paths)

    store = options.store or options.build / "rivals"
    settings = RivalSettings(tools, Installs(store), Cache(store / "cache", options.refresh))
    for rival in options.rivals if options.install else []:
        try:
            settings.installs.install(rival)
        except Failure as failure:
            print(failure, file=sys.stderr)

    levels = [f"-O{level}" for level in dict.fromkeys(options.levels or ["2", "z"])]
    outcomes: dict[str, report.NetworkFigures] = {}
    for file in files:
        name = str(file) if file.stem in outcomes else file.stem
        print(f"measuring {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            outcomes[name] = measure(
                RivalSubject(file, settings, Path(folder)), levels, options.rivals
            )

    sections = {
        "Planned memory, in bytes": [report.table(outcomes, levels, options.rivals)],
        "Berth is above a rival:": report.losses(outcomes),
        "Not measured:": report.reasons(outcomes),
    }
    if options.details:
        sections["Best flags:"] = report.flags(outcomes)
        sections["Lower plans that do not count:"] = report.flawed(outcomes)
        sections["Left out of the figures:"] = report.omitted(outcomes)
    print("\n\n".join("\n".join([title, "", *lines]) for title, lines in sections.items() if lines))
    return int(any(len(outcome.berth) < len(levels) for outcome in outcomes.values()))
