"""How compile time and memory grow with the size of a program, and how they compare with stock.

Each shape is compiled at two sizes. Stock, which is one-shot bufferization and the
deallocation pipeline, gets the smaller one. It is stopped once it has taken both 10 s and
--lead times as long as Berth. Times are processor times, the best of --repeat.
The exit status is 1 if Berth fails on a program.
"""

import argparse
import math
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "compiler"))

import shapes
import stock
from arguments import positive, some_of
from toolchain import Command, Toolchain, llvm_of

ROOT = Path(__file__).resolve().parents[2]
SLOW_SECONDS = 10


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    kibibytes: int
    status: int


def measure(command: Command, limit: int | None = None) -> Cost:
    def restrict() -> None:
        if limit:
            resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))

    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, preexec_fn=restrict) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, process.returncode)


def against_stock(tools: Toolchain, source: Path, ours: Cost, lead: int) -> list[str]:
    limit = max(SLOW_SECONDS, math.ceil(lead * ours.seconds)) + 1
    theirs = measure(stock.command(tools, stock.DEFAULT, source, Path(os.devnull)), limit)
    is_stopped = theirs.seconds > limit - 1
    if theirs.status and not is_stopped:
        return ["fails", ""]
    over = "over " if theirs.status else ""
    return [f"{over}{theirs.seconds:.1f} s", f"{over}{theirs.seconds / ours.seconds:.1f}"]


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
    cells = [name, f"{small.seconds:.2f} s", f"{large.seconds:.1f} s"]
    cells += [f"{large.seconds / small.seconds:.1f}", f"{large.kibibytes / 1024:,.0f} MiB"]
    cells.append(f"{large.kibibytes / small.kibibytes:.1f}")
    if options.no_stock:
        return [*cells, "", ""]
    return cells + against_stock(tools, folder / f"{options.sizes[0]}.mlir", small, options.lead)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "./dev bench scaling",
        description=__doc__,
        epilog="shapes: " + ", ".join(shapes.NAMES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--shapes", metavar="A,B", type=some_of(shapes.NAMES), default=shapes.NAMES)
    add("--sizes", metavar="N", type=positive, nargs=2, default=[10_000, 100_000], help="in ops")
    add("--repeat", metavar="N", type=positive, default=1, help="of Berth's compiles (1)")
    add("--lead", metavar="N", type=positive, default=12, help="when stock is stopped (12)")
    add("--no-stock", action="store_true", help="measure Berth alone")
    add("--flags", type=shlex.split, default=[], help="for berth, as in --flags=-O1")
    add("--print", metavar="SHAPE", choices=shapes.NAMES, help="the smaller program of a shape")
    add("--build", metavar="DIR", type=Path, default=ROOT / "build", help="holds bin/berth")
    add("--llvm", metavar="DIR", type=Path, help="holds mlir-opt (the build's)")
    return parser


def main() -> int:
    options = make_parser().parse_args()
    if options.print:
        print(shapes.program(options.print, options.sizes[0]), end="")
        return 0
    tools = Toolchain(options.build / "bin/berth", options.llvm or llvm_of(options.build))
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


if __name__ == "__main__":
    sys.exit(main())
