"""Turns a seed into a program with tapes."""

import random

from .general import General
from .stepping import Stepping
from .writer import Writer


def generate(seed: int) -> tuple[str, int]:
    """A program and its checksum. An odd seed gives time stepping."""
    rng = random.Random(seed)
    while True:
        writer = Writer(rng)
        total = (Stepping if seed % 2 else General)(writer).program()
        try:
            text, checksum = writer.finish(total)
        except IndexError:
            continue
        return f"// EXPECT: {checksum}\n{text}", checksum
