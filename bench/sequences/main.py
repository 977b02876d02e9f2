"""Measure how the time of appending to a sequence on the heap grows with its length.

The last column is the time of one append, as a ratio to that at the first count. Linear time keeps
it near 1; copying the list at each append would make it grow as the count does.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def counts(text: str) -> list[int]:
    numbers = [int(word) for word in text.split(",")]
    if min(numbers) < 1:
        raise argparse.ArgumentTypeError("each must be at least 1")
    return numbers


def run(*words: object) -> str:
    try:
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    if done.returncode:
        sys.exit(f"{words[0]} failed:\n{done.stderr}")
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench sequences", description=__doc__)
    add = parser.add_argument
    add("--counts", type=counts, default="100000,200000,400000,800000", help="(%(default)s)")
    add("--berth", default=HERE.parents[1] / "build/bin/berth", metavar="PATH")
    add("--clang", default="clang-22", metavar="PATH")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        code, program = Path(folder, "appends.ll"), Path(folder, "time")
        run(options.berth, "compile", HERE / "appends.mlir", "--emit", "llvm", "-o", code)
        run(options.clang, "-O2", "-w", code, HERE / "time.c", "-o", program)
        first: dict[str, float] = {}
        print(f"{'program':8}{'count':>10}{'ms':>10}{'ratio':>8}")
        for count in options.counts:
            for name, nanoseconds in map(str.split, run(program, count, 5).splitlines()):
                each = int(nanoseconds) / count
                ratio = each / first.setdefault(name, each)
                print(f"{name:8}{count:10,}{int(nanoseconds) / 1e6:10.2f}{ratio:8.2f}")


if __name__ == "__main__":
    main()
