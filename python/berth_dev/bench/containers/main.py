"""Measure the time of sequences and tapes.

sequences  appends on the heap. The ratio is of the time of one append to that at the first count:
           linear time keeps it near 1
tapes      pushes and then pops. The ratio is to a doubling array in C, at the same count
"""

import argparse
import tempfile
from pathlib import Path

from berth_dev import arguments
from berth_dev.process import output

HERE = Path(__file__).resolve().parent
PROGRAMS = {"sequences": "appends", "tapes": "tapes"}
REPEAT = 7
COUNTS = {"sequences": [100_000, 200_000, 400_000, 800_000], "tapes": [10**3, 10**5, 10**6, 10**7]}


def counts(text: str) -> list[int]:
    numbers = [int(word) for word in text.split(",")]
    if min(numbers) < 1:
        raise argparse.ArgumentTypeError("each must be at least 1")
    return numbers


def main(words: list[str]) -> int:
    parser = arguments.make_parser("bench", __doc__)
    add = parser.add_argument
    add("kind", choices=PROGRAMS)
    add("--counts", type=counts, metavar="A,B")
    arguments.add_toolchain(parser)
    options = parser.parse_args(words)
    tools = arguments.toolchain_of(parser, options)
    source = HERE / PROGRAMS[options.kind]

    with tempfile.TemporaryDirectory() as folder:
        code, program = Path(folder, "code.ll"), Path(folder, "program")
        output([tools.berth, "compile", source.with_suffix(".mlir"), "--emit", "llvm", "-o", code])
        output([tools.llvm / "clang", "-O2", "-w", code, source.with_suffix(".c"), "-o", program])
        first: dict[str | int, float] = {}
        print(f"{'program':8}{'count':>12}{'ms':>10}{'ratio':>8}")
        for count in options.counts or COUNTS[options.kind]:
            for name, nanoseconds in map(str.split, output([program, count, REPEAT]).splitlines()):
                each = int(nanoseconds) / count
                ratio = each / first.setdefault(count if options.kind == "tapes" else name, each)
                print(f"{name:8}{count:12,}{int(nanoseconds) / 1e6:10.3f}{ratio:8.2f}")
    return 0
