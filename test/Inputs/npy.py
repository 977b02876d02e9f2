"""Writes and shows .npy files with NumPy.

A complex number is given and shown as its two parts, and a bfloat16 (V2) as its bits. So that tests
can make bad files, the values need not fill the shape, and the version may be any number.
"""

import argparse
import io
from pathlib import Path

import numpy as np
from numpy.lib import format as npy


def part_type(dtype: np.dtype) -> np.dtype:
    """Returns the type of the numbers that stand for the elements."""
    if dtype.kind == "c":
        return np.dtype(f"{dtype.byteorder}f{dtype.itemsize // 2}")
    return np.dtype(f"<u{dtype.itemsize}") if dtype.kind in "VO" else dtype


def write(options: argparse.Namespace) -> None:
    shape = tuple(int(size) for size in options.shape.split("x") if size)
    header = {"descr": options.descr, "fortran_order": options.fortran, "shape": shape}
    part = part_type(np.dtype(options.descr))
    values = [float(value) if part.kind == "f" else int(value) for value in options.values]
    file = io.BytesIO()
    # Version 3 differs from 2 only in the encoding of a header that is not ASCII.
    (npy.write_array_header_1_0 if options.version == 1 else npy.write_array_header_2_0)(
        file, header
    )
    file.write(np.array(values, part).tobytes())
    file.seek(0)
    file.write(npy.magic(options.version, 0))
    options.file.write_bytes(file.getvalue())


def show(options: argparse.Namespace) -> None:
    """Also asserts that each file is laid out as NumPy itself would write it."""
    for path in options.files:
        with path.open("rb") as file:
            assert npy.read_magic(file) == (1, 0)
            shape, is_fortran, dtype = npy.read_array_header_1_0(file)
            assert file.tell() % npy.ARRAY_ALIGN == 0 and not is_fortran
            data = file.read()
        assert data == np.load(path).tobytes()
        # NumPy gives raw bytes no byte order, but those of a bfloat16 have one.
        descr = dtype.str.replace("|V", "<V")
        assert descr.encode() in path.read_bytes()
        print(descr, shape, *np.frombuffer(data, part_type(dtype)).tolist())


parser = argparse.ArgumentParser(description=__doc__)
commands = parser.add_subparsers(required=True)
writer = commands.add_parser("write")
writer.set_defaults(act=write)
writer.add_argument("file", type=Path)
writer.add_argument("descr", help="such as '<f4'")
writer.add_argument("shape", help="such as 2x3; empty for a scalar")
writer.add_argument("values", nargs="*", help="in the order of the file")
writer.add_argument("--fortran", action="store_true")
writer.add_argument("--version", type=int, default=1)
reader = commands.add_parser("show")
reader.set_defaults(act=show)
reader.add_argument("files", type=Path, nargs="+")
arguments = parser.parse_args()
arguments.act(arguments)
