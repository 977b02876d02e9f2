"""Measure Berth against stock MLIR, as ratios in one run. A ratio below 1 favours Berth.

builds:
  berth    berth compile; where it is run, with --emit llvm
  baseline the same, with the flags of --baseline
  naive    Berth's MLIR under stock lowering, which cannot tell the arena's views apart
  stock    one-shot bufferization and buffer-deallocation-pipeline
  tight    the same, then optimize-allocation-liveness

parts:
  plan     arena + results, and max load
  heap     heap peak and allocation count of one call
  compile  compile time
  run      run time
  trade    arena and run time against the baseline; only if it is asked for

'heap', 'run' and 'trade' build with clang -O3 -march=native, give arguments and elided weights
seeded values, and require bit-identical outputs. The other parts run no program.
The exit status is 1 if anything could not be measured.
"""

import argparse
import os
import shlex
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from berth_dev import arguments
from berth_dev.arguments import positive, some_of
from berth_dev.bench.compiler.parts import PARTS
from berth_dev.bench.compiler.subject import CompilerSettings, Subject
from berth_dev.bench.table import Row, render
from berth_dev.process import Failure


def parser_of_options() -> argparse.ArgumentParser:
    parser = arguments.make_parser("bench", __doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="*", help="programs or folders (examples/)")
    usual = [name for name in PARTS if name != "trade"]
    add("--parts", metavar="A,B", type=some_of(PARTS), default=usual, help="which parts")
    add("--repeat", metavar="N", type=positive, default=5, help="a time is the best of N (5)")
    add("--size", metavar="N", type=positive, default=1, help="dynamic sizes and scalars (1)")
    add("--flags", type=shlex.split, default=[], help="for berth, as in --flags='-O0 --entry f'")
    add("--baseline", type=shlex.split, default=["-O2"], help="the flags to compare with (-O2)")
    arguments.add_toolchain(parser)
    return parser


def by_name(files: list[Path]) -> dict[str, Path]:
    """Names the files by their stems, unless two have the same."""
    by_stem = {file.stem: file for file in files}
    return by_stem if len(by_stem) == len(files) else {os.path.relpath(f): f for f in files}


def main(words: list[str]) -> int:
    parser = parser_of_options()
    options = parser.parse_args(words)
    tools = arguments.toolchain_of(parser, options)
    programs = by_name(arguments.find_programs(parser, options.paths))

    settings = CompilerSettings(
        tools, options.flags, options.baseline, options.repeat, options.size
    )
    rows: dict[str, dict[str, Row]] = {part: {} for part in options.parts}
    failures: dict[str, list[str]] = {part: [] for part in options.parts}
    for name, source in programs.items():
        print(f"measuring {name}", file=sys.stderr)
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Subject(source, settings, Path(folder))) as subject,
        ):
            for part in options.parts:
                try:
                    rows[part][name] = PARTS[part].measure(subject)
                except Failure as failure:
                    failures[part].append(f"Not measured: {name}: {failure}")

    for part in options.parts:
        print(PARTS[part].title, render(PARTS[part].columns, rows[part]), sep="\n\n", end="\n\n")
        for line in failures[part]:
            print(line, end="\n\n")
    return int(any(failures.values()))
