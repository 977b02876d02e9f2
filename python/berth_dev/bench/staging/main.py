"""Measure staging through a scratchpad, as ratios in one run.

parts:
  traffic  the bytes that a matmul moves, written in several ways, over the lower bound. The target
           is at most 2
  overlap  the share of transfer time that double buffering hides. The target is 80%. The control
           waits after each start, and should hide nothing
  stock    the bytes moved in each FILE, over those of the best valid result of stock's
           affine-data-copy-generate. The target is at most 1. The entry function must take no
           arguments and return its results

With files, the default is 'stock'; without, the other two.
The exit status is 1 if anything could not be measured.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from berth_dev import arguments
from berth_dev.arguments import positive, some_of
from berth_dev.bench.staging import overlap, traffic, versus
from berth_dev.bench.staging.tools import Tools
from berth_dev.bench.table import Column, Row, render
from berth_dev.process import Failure


class Report:
    def __init__(self, title: str, columns: list[Column]) -> None:
        self.title, self.columns = title, columns
        self.rows: dict[str, Row] = {}
        self.notes: list[str] = []
        self.failures: list[str] = []

    @contextmanager
    def measuring(self, name: str) -> Iterator[str]:
        print(f"measuring {name}", file=sys.stderr)
        try:
            yield name
        except Failure as failure:
            self.failures.append(f"Not measured: {name}: {failure}")

    def __str__(self) -> str:
        return "\n\n".join(
            [self.title, render(self.columns, self.rows), *self.notes, *self.failures]
        )


def size(capacity: int) -> str:
    return f"{capacity} B" if capacity % 1024 else f"{capacity // 1024} KiB"


def report_traffic(tools: Tools, options: argparse.Namespace) -> Report:
    report = Report(traffic.TITLE, traffic.COLUMNS)
    for source in traffic.SOURCES:
        with report.measuring(source.stem) as name:
            report.rows[name] = traffic.measure(tools, source)
    return report


def report_overlap(tools: Tools, options: argparse.Namespace) -> Report:
    report = Report(overlap.TITLE, overlap.COLUMNS)
    for source in overlap.SOURCES:
        for capacity in overlap.CAPACITIES:
            with report.measuring(f"{source.stem}, {size(capacity)}") as name:
                report.rows[name] = overlap.measure(tools, source, capacity, options.repeat)
    return report


def report_stock(tools: Tools, options: argparse.Namespace) -> Report:
    report = Report(versus.TITLE, versus.COLUMNS)
    stems_differ = len({source.stem for source in options.files}) == len(options.files)
    for source in options.files:
        with report.measuring(source.stem if stems_differ else str(source)) as program:
            comparison = versus.Comparison(tools, source, options.entry)
            if comparison.rejected:
                reasons = "; ".join(f"{why}: {n}" for why, n in comparison.rejected.most_common())
                valid = len(comparison.valid)
                report.notes.append(f"Stock on {program}: right: {valid}; {reasons}")
            for capacity in versus.CAPACITIES:
                with report.measuring(f"{program}, {size(capacity)}") as name:
                    report.rows[name], better = comparison.measure(capacity)
                    if better:
                        report.notes.append(
                            f"Stock moves less: {name}, of which it uses {better.peak_bytes:,}"
                            f" bytes: mlir-opt {better.flags}"
                        )
    return report


PARTS = {"traffic": report_traffic, "overlap": report_overlap, "stock": report_stock}


def parser_of_options() -> argparse.ArgumentParser:
    parser = arguments.make_parser("bench staging", __doc__)
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="*", help="programs with affine loops")
    add("--parts", metavar="A,B", type=some_of(PARTS), help="which parts")
    add("--entry", metavar="NAME", default="main", help="the entry function of the files (main)")
    add("--repeat", metavar="N", type=positive, default=25, help="a time is the best of N (25)")
    arguments.add_toolchain(parser)
    return parser


def main(words: list[str]) -> int:
    parser = parser_of_options()
    options = parser.parse_args(words)
    parts = options.parts or (["stock"] if options.files else ["traffic", "overlap"])
    if ("stock" in parts) != bool(options.files):
        parser.error("the part 'stock' needs files, and no other part takes any")
    built = arguments.toolchain_of(parser, options)
    engine = built.build / "runtime" / "libBerthDma.a"
    arguments.require_files(parser, *options.files, *([engine] if "overlap" in parts else []))

    failed = False
    with tempfile.TemporaryDirectory() as folder:
        tools = Tools(built.berth, engine, built.llvm, Path(folder))
        for part in parts:
            report = PARTS[part](tools, options)
            print(report, end="\n\n", flush=True)
            failed |= bool(report.failures)
    return int(failed)
