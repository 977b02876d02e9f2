"""The types that a benchmark can pass to a program, and seeded values for them."""

import math
import random
import re
import struct
from dataclasses import dataclass

from berth_dev.process import Failure

# The `struct` code of each element type. A bf16 is the upper half of an f32.
CODES = {
    "f64": "d",
    "f32": "f",
    "f16": "e",
    "bf16": "H",
    "index": "q",
    "i64": "q",
    "i32": "i",
    "i16": "h",
    "i8": "b",
    "ui8": "B",
    "i1": "?",
}
# A long array repeats after a prime number of values, which lines up with no dimension.
PERIOD = 8191


@dataclass(frozen=True)
class ArgumentType:
    element: str
    shape: tuple[int, ...] = ()
    is_scalar: bool = False

    @property
    def code(self) -> str:
        return CODES[self.element]

    @property
    def count(self) -> int:
        return math.prod(self.shape)


def parse_type(text: str, dynamic_size: int = 1) -> ArgumentType:
    shaped = re.fullmatch(r"(?:memref|tensor)<((?:(?:\d+|\?)x)*)(\w+)>", text)
    element = shaped[2] if shaped else text
    if element not in CODES:
        raise Failure(f"cannot make a value of {text}")
    sizes = shaped[1].split("x")[:-1] if shaped else []
    shape = tuple(dynamic_size if size == "?" else int(size) for size in sizes)
    return ArgumentType(element, shape, is_scalar=not shaped)


def seeded(kind: ArgumentType, seed: str, low: float = 0, high: float = 1) -> bytes:
    """Returns the bytes of a random value.

    Floats lie between `low` and `high`. Wide integers are small: they may index or divide.
    """
    source = random.Random(seed)

    def draw() -> float:
        if kind.element == "bf16":
            return int.from_bytes(struct.pack(">f", source.uniform(low, high))[:2], "big")
        if kind.code in "dfe":
            return source.uniform(low, high)
        return source.randrange(
            *{"b": (-128, 128), "B": (0, 256), "?": (0, 2)}.get(kind.code, (1, 4))
        )

    drawn = min(kind.count, PERIOD)
    period = struct.pack(f"{drawn}{kind.code}", *(draw() for _ in range(drawn)))
    return (period * (kind.count // PERIOD + 1))[: kind.count * struct.calcsize(kind.code)]
