"""How compile time and memory grow with the size of a program, and how they compare with stock.

Each shape is compiled at two sizes. Stock, which is one-shot bufferization and the
deallocation pipeline, gets the smaller one. It is stopped once it has taken both 10 s and
--lead times as long as Berth. Times are processor times, the best of --repeat.
The exit status is 1 if Berth fails on a program.
"""

import argparse
import math
import os
import shlex
import tempfile
from pathlib import Path

from berth_dev import arguments
from berth_dev.arguments import positive, some_of
from berth_dev.bench import stock
from berth_dev.bench.scaling import shapes
from berth_dev.process import Command, Usage, measure
from berth_dev.toolchain import Toolchain

SLOW_SECONDS = 10


def against_stock(tools: Toolchain, source: Path, ours: Usage, lead: int) -> list[str]:
    limit = max(SLOW_SECONDS, math.ceil(lead * ours.cpu_seconds)) + 1
    theirs = measure(stock.command(tools, stock.DEFAULT, source, Path(os.devnull)), cpu_limit=limit)
    is_stopped = theirs.cpu_seconds > limit - 1
    if theirs.status and not is_stopped:
        return ["fails", ""]
    over = "over " if theirs.status else ""
    return [
        f"{over}{theirs.cpu_seconds:.1f} s",
        f"{over}{theirs.cpu_seconds / ours.cpu_seconds:.1f}",
    ]


def row(name: str, options: argparse.Namespace, tools: Toolchain, folder: Path) -> list[str] | None:
    costs = []
    for size in options.sizes:
        source = folder / f"{size}.mlir"
        source.write_text(shapes.program(name, size))
        command: Command = [tools.berth, "compile", source, "-o", os.devnull, *options.flags]
        costs.append(min(measure(command) for _ in range(options.repeat)))
        if costs[-1].status:
            return None
    small, large = costs
    cells = [name, f"{small.cpu_seconds:.2f} s", f"{large.cpu_seconds:.1f} s"]
    cells += [
        f"{large.cpu_seconds / small.cpu_seconds:.1f}",
        f"{large.peak_bytes / 2**20:,.0f} MiB",
    ]
    cells.append(f"{large.peak_bytes / small.peak_bytes:.1f}")
    if options.no_stock:
        return [*cells, "", ""]
    return cells + against_stock(tools, folder / f"{options.sizes[0]}.mlir", small, options.lead)


def parser_of_options() -> argparse.ArgumentParser:
    parser = arguments.make_parser("bench scaling", __doc__)
    parser.epilog = "shapes: " + ", ".join(shapes.NAMES)
    add = parser.add_argument
    add("--shapes", metavar="A,B", type=some_of(shapes.NAMES), default=shapes.NAMES)
    add("--sizes", metavar="N", type=positive, nargs=2, default=[10_000, 100_000], help="in ops")
    add("--repeat", metavar="N", type=positive, default=1, help="of Berth's compiles (1)")
    add("--lead", metavar="N", type=positive, default=12, help="when stock is stopped (12)")
    add("--no-stock", action="store_true", help="measure Berth alone")
    add("--flags", type=shlex.split, default=[], help="for berth, as in --flags=-O1")
    add("--print", metavar="SHAPE", choices=shapes.NAMES, help="the smaller program of a shape")
    arguments.add_toolchain(parser)
    return parser


def main(words: list[str]) -> int:
    parser = parser_of_options()
    options = parser.parse_args(words)
    if options.print:
        print(shapes.program(options.print, options.sizes[0]), end="")
        return 0
    tools = arguments.toolchain_of(parser, options)
    small, large = (f"{size:,} ops" for size in options.sizes)
    print(f"| Shape | {small} | {large} | Growth | Memory | Growth | Stock, {small} | Lead |")
    print("|---" + "|--:" * 7 + "|")
    failed = False
    for name in options.shapes:
        with tempfile.TemporaryDirectory() as folder:
            cells = row(name, options, tools, Path(folder))
        failed |= cells is None
        print("|", " | ".join(cells or [name, "Berth fails"]), "|", flush=True)
    return int(failed)
