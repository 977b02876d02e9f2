"""Tensors in and out of .npy files, as bits: NumPy has no type for several of the formats."""

from pathlib import Path

import numpy as np

from berth_dev.fuzz.tosa.case import carrier
from berth_dev.fuzz.tosa.formats import BF16, BOOL, Float, Format
from berth_dev.fuzz.tosa.tensors import Tensor


def write(path: Path, tensor: Tensor) -> None:
    dtype = carrier(tensor.dtype)
    size = (dtype.bits + 7) // 8
    if isinstance(dtype, Float):
        kind = "V" if dtype == BF16 else "f"
    else:
        kind = "b" if dtype == BOOL else "i" if dtype.signed else "u"
    bits = np.array([tensor.dtype.encode(value) for value in tensor.values], f"<u{size}")
    np.save(path, bits.view(f"<{kind}{size}").reshape(tensor.shape))


def read(path: Path, dtype: Format) -> Tensor:
    """Takes the low bits of each element as one of `dtype`."""
    array = np.load(path)
    words = array.reshape(-1).view(f"<u{array.itemsize}").tolist()
    return Tensor(dtype, array.shape, [dtype.decode(word % (1 << dtype.bits)) for word in words])
