"""Tensors in and out of .npy files, as bits: NumPy has no type for several of the formats."""

from pathlib import Path

import numpy as np

from berth_dev.fuzz.tosa.case import carrier
from berth_dev.fuzz.tosa.formats import BF16, BOOL, Float, Format
from berth_dev.fuzz.tosa.tensors import Tensor


def write(path: Path, tensor: Tensor) -> None:
    form = carrier(tensor.form)
    size = (form.bits + 7) // 8
    if isinstance(form, Float):
        kind = "V" if form == BF16 else "f"
    else:
        kind = "b" if form == BOOL else "i" if form.signed else "u"
    bits = np.array([tensor.form.encode(value) for value in tensor.values], f"<u{size}")
    np.save(path, bits.view(f"<{kind}{size}").reshape(tensor.shape))


def read(path: Path, form: Format) -> Tensor:
    """Takes the low bits of each element as one of `form`."""
    array = np.load(path)
    words = array.reshape(-1).view(f"<u{array.itemsize}").tolist()
    return Tensor(form, array.shape, [form.decode(word % (1 << form.bits)) for word in words])
