"""Tensors of exact values, and how far a result may be from the one that is expected."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from berth_dev.fuzz.tosa.formats import Float, Format, Number

Index = tuple[int, ...]


def indices(shape: Sequence[int]) -> Iterator[Index]:
    return product(*map(range, shape))


def with_item(index: Index, axis: int, item: int) -> Index:
    return (*index[:axis], item, *index[axis + 1 :])


@dataclass(frozen=True)
class Near:
    """A real number, and the error that is allowed before it is rounded. Zero has either sign."""

    value: float
    error: float = 0


# None stands for a result that the specification calls unpredictable.
Expected = Number | Near | None


@dataclass
class Tensor:
    dtype: Format
    shape: Index
    values: list[Number]

    def __getitem__(self, index: Sequence[int]) -> Number:
        """Returns one element. A dimension of size 1 is broadcast."""
        offset = 0
        for size, at in zip(self.shape, index, strict=True):
            assert size == 1 or 0 <= at < size
            offset = offset * size + at % size
        return self.values[offset]

    def data(self) -> bytes:
        size = (self.dtype.bits + 7) // 8
        return b"".join(self.dtype.encode(value).to_bytes(size, "little") for value in self.values)


@dataclass
class Expectation:
    dtype: Format
    shape: Index
    elements: list[Expected]

    @staticmethod
    def tabulate(
        dtype: Format, shape: Index, element: Callable[[Index], Expected]
    ) -> "Expectation":
        return Expectation(dtype, shape, [element(index) for index in indices(shape)])

    def allows(self, wanted: Expected, got: Number) -> bool:
        if wanted is None:
            return True
        if not isinstance(wanted, Near):
            return self.dtype.encode(self.dtype.round(wanted)) == self.dtype.encode(got)
        assert isinstance(self.dtype, Float)
        error = wanted.error if math.isfinite(wanted.value) else 0
        low, high = (self.dtype.round(wanted.value + side * error) for side in (-1, 1))
        if math.isnan(low) or math.isnan(high):
            return math.isnan(got) or low <= got or got <= high
        return low <= got <= high

    def difference(self, got: Tensor) -> str:
        """Says how a result differs from what is allowed. Returns nothing if it does not."""
        if got.shape != self.shape:
            return f"the shape is {got.shape}, not {self.shape}"
        for index, wanted, value in zip(
            indices(self.shape), self.elements, got.values, strict=True
        ):
            if not self.allows(wanted, value):
                return f"element {list(index)} is {value}, not {wanted}"
        return ""
