"""The bytes that a matmul moves, against the lower bound of 2 n^3 / sqrt(M) words."""

import math
from pathlib import Path

import numpy as np

from berth_dev.bench.staging.tools import HERE, Tools
from berth_dev.bench.table import Column, Row, count, ratio

SIDE = 512
WORD = 4
CAPACITY = 64 * 1024
BOUND = 2 * SIDE**3 / math.sqrt(CAPACITY / WORD) * WORD

TITLE = f"Traffic of a {SIDE}^3 f32 matmul with 64 KiB. The bound is {BOUND:,.0f} bytes"
SOURCES = sorted(HERE.glob("matmuls/*.mlir"))
COLUMNS = [
    Column("scratchpad", count),
    Column("hit share", "{:.1%}".format),
    Column("bytes moved", count),
    Column("/ bound", ratio),
]


def write_matrix(path: Path) -> Path:
    random = np.random.default_rng(list(path.name.encode()))
    np.save(path, random.random((SIDE, SIDE), np.float32))
    return path


def measure(tools: Tools, source: Path) -> Row:
    inputs: list[str | Path] = []
    if "?" in source.read_text():
        for name in "ABC":
            inputs += ["--input", write_matrix(tools.folder / f"{name}.npy")]
    plan = tools.check(source, CAPACITY, *inputs)
    moved = plan["dma_bytes"]
    return [plan["scratchpad_bytes"], plan["scratchpad_hit_share"]["main"], moved, moved / BOUND]
