"""Finds the peak of memory in IREE's Stream IR. IREE's own statistic is a sum of allocations.

An allocation is taken to live from its op to its `dealloca` in program order, or to the end of the
function. The ops are asynchronous, so no run needs less.
"""

import re
import sys
from dataclasses import dataclass

CONSTANT = re.compile(r"(%\w+) = arith\.constant (\d+) : index")
ALLOCATE = re.compile(r"(%\w+)[^=]* = stream\.resource\.alloca? .*!stream\.resource<\w+>\{(%\w+)\}")
FREE = re.compile(r"stream\.resource\.dealloca [^:]*?(%[\w#]+) : !stream\.resource")
AWAIT = re.compile(r"(%\w+)(:\d+)? = stream\.timepoint\.await .*? => ([^:]+) :")
JUMP = re.compile(r"\b(cf\.br|cf\.cond_br|scf\.for|scf\.while|util\.call)\b")


class NotStatic(Exception):
    """The peak cannot be read from the text."""


@dataclass(frozen=True)
class StreamUsage:
    peak_bytes: int
    kept_bytes: int


def bodies(program: str, header: str) -> list[str]:
    return re.findall(rf"^  {header}.*\{{\n((?:.*\n)*?)  \}}", program, re.M)


def usage(body: str) -> StreamUsage:
    if jump := JUMP.search(body):
        raise NotStatic(f"its allocations depend on a {jump[1]}")
    constants = dict(CONSTANT.findall(body))
    origins: dict[str, str] = {}
    live: dict[str, int] = {}
    peak = 0
    for line in body.splitlines():
        if found := ALLOCATE.search(line):
            if found[2] not in constants:
                raise NotStatic("an allocation has a dynamic size")
            live[found[1]] = int(constants[found[2]])
            peak = max(peak, sum(live.values()))
        elif found := AWAIT.search(line):
            for index, operand in enumerate(found[3].split(", ")):
                result = f"{found[1]}#{index}" if found[2] else found[1]
                origins[result] = origins.get(operand, operand)
        elif found := FREE.search(line):
            if live.pop(origins.get(found[1], found[1]), None) is None:
                raise NotStatic(f"cannot tell which allocation {found[1]} is")
    return StreamUsage(peak, sum(live.values()))


def call_peak(program: str, entry: str) -> int:
    """Returns the peak bytes of the transients and results of one call."""
    found = bodies(program, rf"util\.func public @{re.escape(entry)}\(")
    if not found:
        raise NotStatic(f"there is no function '{entry}'")
    return usage(found[0]).peak_bytes


def made_at_load(program: str) -> int:
    """Returns the bytes that the initializers compute and keep.

    Those copy constants only if they cannot map them.
    """
    fallback = re.compile(r"cf\.cond_br %did_map.*?cf\.br ", re.S)
    initializers = bodies(program, r"util\.initializer")
    return sum(usage(fallback.sub("", body)).kept_bytes for body in initializers)


if __name__ == "__main__":
    text = sys.stdin.read()
    try:
        print(f"peak {call_peak(text, sys.argv[1])}, at load {made_at_load(text)}")
    except NotStatic as reason:
        sys.exit(f"error: {reason}")
