"""Gives elided weights seeded values, as symbols to link against.

The values follow from a weight's resource and type, so each compilation of a program gets the
same ones. They stay out of the IR, where LLVM would take minutes to read them as text.
"""

import hashlib
import re
from pathlib import Path

from berth_dev.bench.compiler.values import ArgumentType, parse_type, seeded

RESOURCE = r'dense_resource<"?(?P<key>[^">]+)"?> : (?P<type>tensor<\w+>)'
GLOBAL = re.compile(
    rf"llvm\.mlir\.global (?:\w+ )*?(?P<constant>constant )?@(?P<name>[\w.$]+)\({RESOURCE}\)"
)


def elided(program: str) -> list[re.Match[str]]:
    """Returns the globals of a program in the LLVM dialect that have no data."""
    present = set(re.findall(r'^ *"?([^"\s]+)"?: "0x', program.partition("\n{-#")[2], re.M))
    return [found for found in GLOBAL.finditer(program) if found["key"] not in present]


def declare_elided(program: str) -> str:
    names = {found["name"] for found in elided(program)}

    def declare(found: re.Match[str]) -> str:
        if found["name"] not in names:
            return found[0]
        return f"llvm.mlir.global external {found['constant'] or ''}@{found['name']}()"

    return GLOBAL.sub(declare, program)


def spread(kind: ArgumentType) -> tuple[float, float]:
    """Returns a range of weights that keeps activations clear of infinities and denormals, which
    would distort the times."""
    if sum(size > 1 for size in kind.shape) < 2:
        return 0.5, 1  # It may be a variance.
    bound = kind.count**-0.25
    return -bound, bound


def define_elided(program: str, folder: Path) -> str:
    """Returns assembly that defines each elided global, from data files that it leaves in
    `folder`."""
    lines = ['.section .note.GNU-stack,"",%progbits']
    for found in elided(program):
        seed = f"{found['key']} {found['type']}"
        data = folder / hashlib.sha256(seed.encode()).hexdigest()
        if not data.exists():
            kind = parse_type(found["type"])
            data.write_bytes(seeded(kind, seed, *spread(kind)))
        lines += [
            ".section .rodata" if found["constant"] else ".data",
            ".balign 64",
            f'.globl "{found["name"]}"',
            f'"{found["name"]}": .incbin "{data}"',
        ]
    return "\n".join(lines) + "\n"
