"""Measure the time of sequences and tapes.

sequences  appends on the heap. The ratio is of the time of one append to that at the first count:
           linear time keeps it near 1
tapes      pushes and then pops. The ratio is to a doubling array in C, at the same count
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = {"sequences": "appends", "tapes": "tapes"}
COUNTS = {"sequences": [100_000, 200_000, 400_000, 800_000], "tapes": [10**3, 10**5, 10**6, 10**7]}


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
    parser = argparse.ArgumentParser(
        "./dev bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("kind", choices=PROGRAMS)
    add("--counts", type=counts, metavar="A,B")
    add("--berth", default=HERE.parents[1] / "build/bin/berth", metavar="PATH")
    add("--clang", default="clang-22", metavar="PATH")
    options = parser.parse_args()
    source = HERE / PROGRAMS[options.kind]

    with tempfile.TemporaryDirectory() as folder:
        code, program = Path(folder, "code.ll"), Path(folder, "program")
        run(options.berth, "compile", source.with_suffix(".mlir"), "--emit", "llvm", "-o", code)
        run(options.clang, "-O2", "-w", code, source.with_suffix(".c"), "-o", program)
        first: dict[str | int, float] = {}
        print(f"{'program':8}{'count':>12}{'ms':>10}{'ratio':>8}")
        for count in options.counts or COUNTS[options.kind]:
            for name, nanoseconds in map(str.split, run(program, count, 7).splitlines()):
                each = int(nanoseconds) / count
                ratio = each / first.setdefault(count if options.kind == "tapes" else name, each)
                print(f"{name:8}{count:12,}{int(nanoseconds) / 1e6:10.3f}{ratio:8.2f}")


if __name__ == "__main__":
    main()
