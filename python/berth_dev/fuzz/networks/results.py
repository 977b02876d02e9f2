"""Compares the arrays that `berth run --output` writes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def _bits(array: NDArray[Any]) -> NDArray[Any]:
    return array.reshape(-1).view(f"u{array.itemsize}")


def is_dull(array: NDArray[Any]) -> bool:
    """Returns whether a wrong element could hide: one is not finite, or nearly all are the same."""
    if not np.isfinite(array).all():
        return True
    return array.size > 8 and array.dtype != np.bool_ and len(np.unique(_bits(array))) < 3


def difference(got: NDArray[Any], wanted: NDArray[Any]) -> str:
    """Says how two arrays differ, bit for bit. Returns nothing if they do not."""
    if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
        return f"is {got.dtype} {got.shape}, not {wanted.dtype} {wanted.shape}"
    wrong = np.flatnonzero(_bits(got) != _bits(wanted))
    if not wrong.size:
        return ""
    first = wrong[0]
    return (
        f"differs in {wrong.size} of {got.size} elements;"
        f" element {first} is {got.flat[first]}, not {wanted.flat[first]}"
    )
