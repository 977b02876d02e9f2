"""The arguments and results of `main` as .npy files."""

import struct
from typing import NamedTuple

# By element: NumPy's name for it, and the `struct` code that holds its values.
FORMATS = {
    "index": ("<i8", "Q"),
    "i64": ("<i8", "Q"),
    "i32": ("<i4", "I"),
    "i16": ("<i2", "H"),
    "i8": ("|i1", "B"),
    "f64": ("<f8", "d"),
    "f32": ("<f4", "f"),
}


class Array(NamedTuple):
    element: str
    sizes: tuple[int, ...]
    contents: tuple[int, ...]

    def payload(self) -> bytes:
        return struct.pack(f"<{len(self.contents)}{FORMATS[self.element][1]}", *self.contents)

    def npy(self) -> bytes:
        name = FORMATS[self.element][0]
        header = f"{{'descr': '{name}', 'fortran_order': False, 'shape': {self.sizes}, }}"
        return b"\x93NUMPY\x01\x00\x76\x00" + f"{header:117}\n".encode() + self.payload()

    def equals_npy(self, data: bytes) -> bool:
        header, _, payload = data[10:].partition(b"\n")
        shape = f"'shape':{self.sizes}".replace(" ", "").encode()
        return shape in header.replace(b" ", b"") and payload == self.payload()
