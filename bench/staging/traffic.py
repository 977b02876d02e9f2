"""The bytes that a matmul moves, against the lower bound of 2 n^3 / sqrt(M) words."""

import math
import random
import struct
from pathlib import Path

from commands import HERE, Tools
from compiler.table import Column, Row, count, ratio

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
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({SIDE}, {SIDE})}}"
    draw = random.Random(path.name).random
    values = struct.pack(f"<{SIDE**2}f", *(draw() for _ in range(SIDE**2)))
    path.write_bytes(
        b"\x93NUMPY\1\0" + struct.pack("<H", 118) + f"{header:117}\n".encode() + values
    )
    return path


def measure(tools: Tools, source: Path) -> Row:
    inputs: list[object] = []
    if "?" in source.read_text():
        for name in "ABC":
            inputs += ["--input", write_matrix(tools.folder / f"{name}.npy")]
    plan = tools.check(source, CAPACITY, *inputs)
    moved = plan["dma_bytes"]
    return [plan["scratchpad_bytes"], plan["scratchpad_hit_share"]["main"], moved, moved / BOUND]
