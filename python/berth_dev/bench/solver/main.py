"""Measures the solver against its peers, in one run on one machine."""

import argparse
import tempfile
from pathlib import Path

from berth_dev import arguments
from berth_dev.bench.solver import problems, tables
from berth_dev.bench.solver.solvers import Solvers
from berth_dev.process import output
from berth_dev.toolchain import BUILD

PARTS = ["fit", "least", "scale", "library"]


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = arguments.make_parser("bench solver", __doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="CSV files or folders of them (generated problems)")
    add("--parts", nargs="+", choices=PARTS, help="all, or with paths given: fit and least")
    add("--capacity", type=int, help="what to fit each problem in (its max load)")
    add("--patience", type=float, default=10, help="seconds for each solver to fit it (10)")
    add("--time-limit", type=float, default=2, help="seconds to find the least height (2)")
    add("--buffers", type=int, default=1_000_000, help="the larger size for scale (1000000)")
    add("--minimalloc", type=Path, help="a MiniMalloc binary to compare with")
    add("--no-omnimalloc", action="store_true", help="do not install it from PyPI and run it")
    add("--build", type=Path, default=BUILD)
    return parser.parse_args(words)


def measure(options: argparse.Namespace, scratch: Path) -> None:
    parts = options.parts or (PARTS[:2] if options.paths else PARTS)
    solvers = Solvers(options.build, scratch, options.minimalloc)
    if {"fit", "least"} & set(parts):
        given = problems.collect(options.paths)
        if not options.no_omnimalloc:
            solvers.install_omnimalloc()
        if "fit" in parts:
            puzzles = given or problems.generate_all(solvers, problems.TILINGS)
            tables.fit(solvers, puzzles, options.capacity, options.patience)
        if "least" in parts:
            hard = given or problems.generate_all(solvers, problems.HARD)
            tables.least(solvers, hard, options.time_limit)
    if "scale" in parts:
        tables.scale(solvers, options.buffers)
    if "library" in parts:
        print("\n## The library, as the compiler calls it\n", flush=True)
        print(output([solvers.bin / "berth-solver-bench"]), end="")


def main(words: list[str]) -> int:
    options = parse_arguments(words)
    with tempfile.TemporaryDirectory() as scratch:
        measure(options, Path(scratch))
    return 0
