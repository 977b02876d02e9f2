"""Turns a seed into a program with tapes."""

from berth_dev.fuzz.replay import PartedRandom, Replayable
from berth_dev.fuzz.tapes.general import General
from berth_dev.fuzz.tapes.stepping import Stepping
from berth_dev.fuzz.tapes.writer import TapeWriter

_EXPECT = "// EXPECT: "


def generate(seed: int) -> Replayable:
    """Returns a program whose first line has its checksum. An odd seed gives time stepping."""

    def write(rng: PartedRandom) -> str | None:
        writer = TapeWriter(rng)
        try:
            text, checksum = writer.finish((Stepping if seed % 2 else General)(writer).program())
        except IndexError:
            # The model has popped an empty tape or used a freed buffer, or a replay lacks a buffer.
            return None
        return f"{_EXPECT}{checksum}\n{text}"

    return Replayable.first(write, seed)


def checksum_of(program: Replayable) -> str:
    return program.text.partition("\n")[0].removeprefix(_EXPECT)
