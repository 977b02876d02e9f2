"""Runs a program with a probe at each access, transfer, allocation and free, without Berth.

Stock MLIR cannot lower DMA ops, and its copies may be out of bounds, so meter.c does the transfers
and checks each index. The probes go into the printed text, where each of these ops is one line.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from berth_dev.bench.staging.tools import HERE, TIMEOUT, Tools
from berth_dev.process import Failure, output

ARITIES = {
    "limit": 1,
    "bound": 2,
    "access": 3,
    "alloc": 3,
    "dealloc": 3,
    "transfer": 11,
    "digest": 2,
    "report": 1,
}
TO_LLVM = [
    "--convert-scf-to-cf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
PLACE = r"(%[\w#]+)\[(.*?)\]"
MEMREF = r"memref<[^<>]*>"
FAULTS = ["out of bounds", "far too much traffic"]


class Wrong(Failure):
    """A fault of the program. Any other failure may be the meter's, and proves nothing."""


@dataclass(frozen=True)
class Reading:
    digest: int
    # The most bytes live in memory space 1, without padding. Stock keeps its tags in space 0.
    peak_bytes: int
    dma_bytes: int
    accessed_bytes: int
    # By function.
    accesses: dict[str, int]
    fast_accesses: dict[str, int]


@dataclass(frozen=True)
class Memref:
    value: str
    type: str
    rank: int
    width: int
    space: int


def parse_memref(value: str, type: str) -> Memref:
    found = re.fullmatch(r"memref<((?:[\d?]+x)*)(?:index|b?[fi](\d+))(?:, (\d+))?>", type)
    if not found:
        raise Failure(f"cannot meter {type}")
    return Memref(
        value, type, found[1].count("x"), (int(found[2] or 64) + 7) // 8, int(found[3] or 0)
    )


class Probes:
    """Collects the lines of the new program. Every operand of a probe is an `index`."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.functions: list[str] = []

    def emit(self, op: str) -> str:
        name = f"%meter{len(self.lines)}"
        self.lines.append(f"{name} = {op}")
        return name

    def index(self, value: str | int) -> str:
        return value if isinstance(value, str) else self.emit(f"arith.constant {value} : index")

    def call(self, name: str, *operands: str | int) -> None:
        values, types = ", ".join(map(self.index, operands)), ", ".join(["index"] * len(operands))
        self.lines.append(f"func.call @meter_{name}({values}) : ({types}) -> ()")

    def sizes(self, memref: Memref) -> list[str]:
        dimensions = map(self.index, range(memref.rank))
        return [self.emit(f"memref.dim {memref.value}, {d} : {memref.type}") for d in dimensions]

    def product(self, memref: Memref, first: int) -> str:
        total = self.index(first)
        for size in self.sizes(memref):
            total = self.emit(f"arith.muli {total}, {size} : index")
        return total

    def base(self, memref: Memref) -> str:
        return self.emit(
            f"memref.extract_aligned_pointer_as_index {memref.value} : {memref.type} -> index"
        )

    def extent(self, memref: Memref) -> tuple[str, str]:
        return self.base(memref), self.product(memref, memref.width)

    def end(self, memref: Memref, indices: str) -> tuple[str, str, str]:
        offset = self.index(0)
        for index, size in zip(re.findall(r"[^, ]+", indices), self.sizes(memref), strict=True):
            scaled = self.emit(f"arith.muli {offset}, {size} : index")
            offset = self.emit(f"arith.addi {scaled}, {index} : index")
        return self.base(memref), offset, self.product(memref, 1)

    def access(self, memref: Memref, indices: str) -> None:
        for index, size in zip(re.findall(r"[^, ]+", indices), self.sizes(memref), strict=True):
            self.call("bound", index, size)
        self.call("access", len(self.functions) - 1, memref.space, memref.width)

    def transfer(self, line: str) -> None:
        operands = rf"{PLACE}, {PLACE}, ([^,]+), {PLACE}(?:, (\S+), (\S+))?"
        found = re.search(rf"{operands} : ({MEMREF}), ({MEMREF})", line)
        if not found:
            raise Failure(f"cannot meter {line.strip()}")
        source, target = parse_memref(found[1], found[10]), parse_memref(found[3], found[11])
        count = found[5]
        stride, run = found[8] or count, found[9] or count
        steps = (run, stride) if target.space < source.space else (stride, run)
        ends = [*self.end(source, found[2]), steps[0], *self.end(target, found[4]), steps[1]]
        self.call("transfer", *ends, count, run, source.width)

    def add(self, line: str) -> None:
        if "memref.dma_start" in line:
            return self.transfer(line)
        if "memref.dma_wait" in line:
            return None
        if found := re.search(r"func\.func .*?@([\w.$]+)", line):
            self.functions.append(found[1])
        elif found := re.search(rf"memref\.(?:load|store \S+) {PLACE}.* : (.*)", line):
            self.access(parse_memref(found[1], found[3]), found[2])
        elif found := re.search(r"memref\.dealloc (\S+) : (.*)", line):
            freed = parse_memref(found[1], found[2])
            self.call("dealloc", *self.extent(freed), freed.space)
        self.lines.append(line)
        if found := re.search(r"(\S+) = memref\.alloca?\(.* : (.*)", line):
            fresh = parse_memref(found[1], found[2])
            self.call("alloc", *self.extent(fresh), fresh.space)
        return None

    def add_main(self, entry: str, results: list[str], limit: int) -> None:
        names = [f"%result{i}" for i in range(len(results))]
        self.lines.append("func.func @meter_main() {")
        self.call("limit", limit)
        self.lines.append(
            f"{', '.join(names)} = func.call @{entry}() : () -> ({', '.join(results)})"
        )
        for name, type in zip(names, results, strict=True):
            if not type.startswith("memref"):
                scalar, type = name, f"memref<{type}>"
                name = self.emit(f"memref.alloca() : {type}")
                self.lines.append(f"memref.store {scalar}, {name}[] : {type}")
            self.call("digest", *self.extent(parse_memref(name, type)))
        self.call("report", len(self.functions))
        self.lines.append("return }")
        for name, arity in ARITIES.items():
            self.lines.append(f"func.func private @meter_{name}({', '.join(['index'] * arity)})")


@functools.cache
def library(tools: Tools) -> Path:
    path = tools.folder / "meter.so"
    output([tools.llvm / "clang", "-O2", "-shared", "-fPIC", HERE / "meter.c", "-o", path])
    return path


def read(tools: Tools, program: str, entry: str, limit: int = 0) -> Reading:
    """Runs a module with probes.

    The module is as mlir-opt prints it, after --lower-affine. The run is stopped once it has
    accessed and moved `limit` bytes, unless that is 0.
    """
    header = re.search(rf"@{re.escape(entry)}\(\) -> (.*?)(?: attributes .*)? \{{$", program, re.M)
    if not header:
        raise Failure(f"'{entry}' must take no arguments and return results")
    probes = Probes()
    for line in program[: program.rindex("}")].splitlines():
        probes.add(line)
    probes.add_main(entry, re.findall(r"\w+(?:<.*?>+)?", header[1]), limit)

    # Stock lowering cannot free in another memory space, and the probes know each one's by now.
    probed = re.sub(r"(memref<[^<>]*), \d+>", r"\1>", "\n".join([*probes.lines, "}"]))
    lowered = output([tools.llvm / "mlir-opt", *TO_LLVM], stdin=probed, timeout=TIMEOUT)
    flags = ["-e", "meter_main", "--entry-point-result=void", f"--shared-libs={library(tools)}"]
    try:
        report = output([tools.llvm / "mlir-runner", *flags], stdin=lowered, timeout=60)
    except Failure as failure:
        for fault in FAULTS:
            if str(failure).endswith(fault):
                raise Wrong(fault) from failure
        raise
    digest, peak, dma, accessed, *counts = map(int, report.splitlines()[-1].split())
    accesses, fast = (dict(zip(probes.functions, counts[i::2], strict=True)) for i in (0, 1))
    return Reading(digest, peak, dma, accessed, accesses, fast)
