"""Berth's traffic beside the least that stock's affine-data-copy-generate reaches.

Stock is run in many ways, and each result is judged by what it does, whatever capacity it was told.
It counts at a capacity if its values are right, it stays in bounds, it fits, and its hit share is
close to Berth's: staging nothing would move nothing. Berth's tags and padding take room, stock's
do not. A hit share is of the accesses in the functions that have an affine loop.
"""

import itertools
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from berth_dev.bench.staging import meter
from berth_dev.bench.staging.tools import TIMEOUT, Tools
from berth_dev.bench.table import Column, Row, count, ratio
from berth_dev.process import Failure, output

CAPACITIES = [512, 2 * 1024, 16 * 1024]
TILE_SIZES = [4, 8, 16, 32]
# Stock takes whole KiB, and often uses more or much less than it is given.
STOCK_KIB = [0, 1, 2, 8, 16]
SHARE_SLACK = 0.05

TITLE = "Bytes moved, against the best valid result of affine-data-copy-generate"
COLUMNS = [
    Column("berth", count),
    Column("hit share", "{:.1%}".format),
    Column("stock", count),
    Column("hit share", "{:.1%}".format),
    Column("berth / stock", ratio),
]


@dataclass(frozen=True)
class Staged:
    flags: str
    peak_bytes: int
    moved_bytes: int
    hit_share: float


def stock_flags() -> list[list[str]]:
    tilings = [[], *([f"--affine-loop-tile=tile-size={size}"] for size in TILE_SIZES)]
    return [
        [*tiling, f"--affine-data-copy-generate=generate-dma={dma} fast-mem-capacity={kib}"]
        for tiling, kib, dma in itertools.product(tilings, STOCK_KIB, ["true", "false"])
    ]


class Comparison:
    def __init__(self, tools: Tools, source: Path, entry: str) -> None:
        self.tools, self.source, self.entry = tools, source, entry
        self.original = meter.read(tools, self.transform([]), entry)
        functions = output([tools.llvm / "mlir-opt", source]).split("func.func ")[1:]
        names = [re.findall(r"@([\w.$]+)", f)[0] for f in functions if "affine.for" in f]
        self.weights = {name: self.original.accesses[name] for name in names}
        if not any(self.weights.values()):
            self.weights = self.original.accesses
        self.rejected: Counter[str] = Counter()
        self.valid = self.try_stock()

    def transform(self, flags: list[str]) -> str:
        opt = self.tools.llvm / "mlir-opt"
        passes = ["--mlir-disable-threading", *flags, "--lower-affine"]
        return output([opt, self.source, *passes], timeout=TIMEOUT)

    def try_stock(self) -> list[Staged]:
        valid, seen = [], set()
        for flags in stock_flags():
            try:
                program = self.transform(flags)
            except Failure:
                self.rejected["the passes fail"] += 1
                continue
            if program not in seen:
                seen.add(program)
                try:
                    valid.append(self.judge(shlex.join(flags), program))
                except meter.Wrong as wrong:
                    self.rejected[str(wrong)] += 1
        return valid

    def judge(self, flags: str, program: str) -> Staged:
        original = self.original
        # Stock may copy a whole array in the innermost loop, which would take minutes to meter.
        limit = max(2**28, 16 * (original.accessed_bytes + original.dma_bytes))
        staged = meter.read(self.tools, program, self.entry, limit)
        if staged.digest != original.digest:
            raise meter.Wrong("wrong values")
        # An element copied by a loop adds two accesses to the original's, one of them fast.
        copied_bytes = (staged.accessed_bytes - original.accessed_bytes) // 2
        hits = sum(
            staged.fast_accesses[name] - (staged.accesses[name] - weight) // 2
            for name, weight in self.weights.items()
        )
        share = hits / max(1, sum(self.weights.values()))
        return Staged(flags, staged.peak_bytes, staged.dma_bytes + copied_bytes, share)

    def measure(self, capacity: int) -> tuple[Row, Staged | None]:
        """Returns the row of one capacity, and stock's result if that moves less."""
        plan = self.tools.check(self.source, capacity, "--entry", self.entry)
        moved, shares = plan["dma_bytes"], plan["scratchpad_hit_share"]
        hits = sum(shares.get(name, 0) * weight for name, weight in self.weights.items())
        share = hits / max(1, sum(self.weights.values()))
        rivals = [
            staged
            for staged in self.valid
            if staged.peak_bytes <= capacity and staged.hit_share >= share - SHARE_SLACK
        ]
        if not rivals:
            return [moved, share, None, None, None], None
        best = min(rivals, key=lambda staged: (staged.moved_bytes, -staged.hit_share))
        quotient = moved / best.moved_bytes if best.moved_bytes else None
        row = [moved, share, best.moved_bytes, best.hit_share, quotient]
        return row, best if best.moved_bytes < moved else None
