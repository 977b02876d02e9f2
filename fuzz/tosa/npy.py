"""Tensors in and out of `.npy` files."""

import ast
import math
from pathlib import Path

from tosa.case import carrier
from tosa.formats import BF16, BOOL, Float, Format
from tosa.tensors import Tensor


def write(path: Path, tensor: Tensor) -> None:
    form = carrier(tensor.form)
    size = (form.bits + 7) // 8
    if isinstance(form, Float):
        kind = "V" if form == BF16 else "f"
    else:
        kind = "b" if form == BOOL else "i" if form.signed else "u"
    header = f"{ {'descr': f'<{kind}{size}', 'fortran_order': False, 'shape': tensor.shape} }\n"
    data = (tensor.form.encode(value).to_bytes(size, "little") for value in tensor.values)
    length = len(header).to_bytes(2, "little")
    path.write_bytes(b"\x93NUMPY\x01\x00" + length + header.encode() + b"".join(data))


def read(path: Path, form: Format) -> Tensor:
    """The low bits of each element are taken as one of `form`."""
    file = path.read_bytes()
    start = 10 + int.from_bytes(file[8:10], "little")
    shape = ast.literal_eval(file[10:start].decode())["shape"]
    size = (len(file) - start) // max(math.prod(shape), 1) or 1
    words = (int.from_bytes(file[at : at + size], "little") for at in range(start, len(file), size))
    return Tensor(form, shape, [form.decode(word % (1 << form.bits)) for word in words])
