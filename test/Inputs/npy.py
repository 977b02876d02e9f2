"""Writes and shows .npy files, from NumPy's description of the format and without NumPy."""

import argparse
import ast
import struct
from pathlib import Path

MAGIC = b"\x93NUMPY"
# A complex number is written as its two parts, and a bfloat16 (V2) as its bits.
CODES = dict(b1="?", i1="b", u1="B", i2="h", i4="i", u4="I", i8="q", V2="H")
CODES |= dict(f2="e", f4="f", f8="d", c8="f", c16="d")


def layout(descr: str) -> tuple[str, str]:
    return ">" if descr[0] == ">" else "<", CODES.get(descr[1:], "B")


def write(options: argparse.Namespace) -> None:
    shape = tuple(int(size) for size in options.shape.split("x") if size)
    header = repr({"descr": options.descr, "fortran_order": options.fortran, "shape": shape})
    length = struct.Struct("<H" if options.version == 1 else "<I")
    start = MAGIC + bytes([options.version, 0])
    header += " " * (-(len(start) + length.size + len(header) + 1) % 64) + "\n"
    order, code = layout(options.descr)
    values = [float(v) if code in "efd" else int(v) for v in options.values]
    data = struct.pack(order + code * len(values), *values)
    options.file.write_bytes(start + length.pack(len(header)) + header.encode() + data)


def show(options: argparse.Namespace) -> None:
    for file in options.files:
        raw = file.read_bytes()
        end = 10 + int.from_bytes(raw[8:10], "little")
        assert raw.startswith(MAGIC + b"\1\0") and end % 64 == 0 and raw[end - 1] == ord("\n")
        header = ast.literal_eval(raw[10:end].decode())
        assert header["fortran_order"] is False
        values = struct.iter_unpack("".join(layout(header["descr"])), raw[end:])
        print(header["descr"], header["shape"], *(value for (value,) in values))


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
