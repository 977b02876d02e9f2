"""Measures the solver against its peers, in one run on one machine."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import problems
import tables
from solvers import BenchError, Solvers

PARTS = ["fit", "least", "scale", "library"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench solver", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="CSV files or folders of them (generated problems)")
    add("--parts", nargs="+", choices=PARTS, help="all, or with paths given: fit and least")
    add("--capacity", type=int, help="what to fit each problem in (its max load)")
    add("--patience", type=float, default=10, help="seconds for each solver to fit it (10)")
    add("--time-limit", type=float, default=2, help="seconds to find the least height (2)")
    add("--buffers", type=int, default=1_000_000, help="the larger size for scale (1000000)")
    add("--minimalloc", type=Path, help="a MiniMalloc binary to compare with")
    add("--no-omnimalloc", action="store_true", help="do not install it from PyPI and run it")
    add("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    return parser.parse_args()


def measure(arguments: argparse.Namespace, scratch: Path) -> None:
    parts = arguments.parts or (PARTS[:2] if arguments.paths else PARTS)
    solvers = Solvers(arguments.build, scratch, arguments.minimalloc)
    if {"fit", "least"} & set(parts):
        given = problems.collect(arguments.paths)
        if not arguments.no_omnimalloc:
            solvers.install_omnimalloc()
        if "fit" in parts:
            puzzles = given or problems.generate_all(solvers, problems.TILINGS)
            tables.fit(solvers, puzzles, arguments.capacity, arguments.patience)
        if "least" in parts:
            hard = given or problems.generate_all(solvers, problems.HARD)
            tables.least(solvers, hard, arguments.time_limit)
    if "scale" in parts:
        tables.scale(solvers, arguments.buffers)
    if "library" in parts:
        print("\n## The library, as the compiler calls it\n", flush=True)
        subprocess.run([solvers.bin / "berth-solver-bench"], check=True)


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            measure(arguments, Path(scratch))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
