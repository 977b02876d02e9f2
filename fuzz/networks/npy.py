"""Reads the arrays that `berth run --output` writes."""

import ast
import math
import struct

_FORMATS = {"f2": "e", "f4": "f", "f8": "d", "i1": "b", "i4": "i", "b1": "B"}


def _parse(file: bytes) -> tuple[dict[str, str], list[bytes]]:
    """The header, and the bytes of each element."""
    start = file.index(b"\n", 10) + 1
    header = ast.literal_eval(file[10:start].decode())
    size = int(header["descr"][2:])
    return header, [file[at : at + size] for at in range(start, len(file), size)]


def _number(header: dict[str, str], element: bytes) -> float:
    return float(struct.unpack("<" + _FORMATS[header["descr"][1:]], element)[0])


def is_dull(file: bytes) -> bool:
    """Whether a wrong element could hide in it: one is not finite, or nearly all are the same."""
    header, elements = _parse(file)
    sample = elements[:: len(elements) // 1000 + 1]
    if not all(math.isfinite(_number(header, element)) for element in sample):
        return True
    return len(elements) > 8 and header["descr"] != "|b1" and len(set(elements)) < 3


def difference(got: bytes, wanted: bytes) -> str:
    """Says how two files differ."""
    (header, elements), (wanted_header, wanted_elements) = _parse(got), _parse(wanted)
    if header != wanted_header or len(elements) != len(wanted_elements):
        return f"is {header}, not {wanted_header}"
    wrong = [i for i, element in enumerate(elements) if element != wanted_elements[i]]
    if not wrong:
        return "is written differently"
    first = wrong[0]
    return (
        f"differs in {len(wrong)} of {len(elements)} elements; element {first} is"
        f" {_number(header, elements[first])}, not {_number(header, wanted_elements[first])}"
    )
