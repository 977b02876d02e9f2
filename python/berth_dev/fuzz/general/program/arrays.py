"""The arguments and results of `main` as .npy files."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# NumPy's name for each element type that a file can hold.
DTYPES = {
    "index": "<i8",
    "i64": "<i8",
    "i32": "<i4",
    "i16": "<i2",
    "i8": "|i1",
    "f64": "<f8",
    "f32": "<f4",
}


class Array(NamedTuple):
    element: str
    sizes: tuple[int, ...]
    contents: tuple[int, ...]
    """Unsigned. A signed element has the same low bits, and a float the same value."""

    def to_numpy(self) -> NDArray[Any]:
        return np.array(self.contents, np.uint64).astype(DTYPES[self.element]).reshape(self.sizes)

    def save(self, path: Path) -> None:
        np.save(path, self.to_numpy())

    def is_saved_in(self, path: Path) -> bool:
        """Returns whether the file holds this array bit for bit, and nothing after it."""
        try:
            with path.open("rb") as file:
                got, rest = np.load(file), file.read()
        except (OSError, EOFError, ValueError):
            return False
        wanted = self.to_numpy()
        is_alike = got.dtype == wanted.dtype and got.shape == wanted.shape
        return bool(is_alike and got.tobytes() == wanted.tobytes() and not rest)
