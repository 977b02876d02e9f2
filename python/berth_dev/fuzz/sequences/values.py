"""The model's values: arrays and rows of them, as plain lists."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from berth_dev.fuzz.sequences.tree import ARRAY_FACTOR, MODULUS, require

_MAX_VALUES = 200
T = TypeVar("T")


def with_item(items: tuple[T, ...], at: int, *new: T) -> tuple[T, ...]:
    """Returns the items with `new` in place of one."""
    return (*items[:at], *new, *items[at + 1 :])


def places(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    require(min(shape, default=0) >= 0 and math.prod(size or 1 for size in shape) <= _MAX_VALUES)
    return itertools.product(*map(range, shape))


@dataclass(eq=False)
class ModelArray:
    shape: tuple[int, ...]
    values: list[int]
    freed: bool = False

    def copy(self) -> ModelArray:
        return ModelArray(self.shape, list(self.values))

    def offset(self, place: Sequence[int]) -> int:
        offset = 0
        for size, at in zip(self.shape, place, strict=True):
            require(0 <= at < size)
            offset = offset * size + at
        return offset

    def piece(self, axis: int, start: int, size: int) -> ModelArray:
        require(start >= 0 and start + size <= self.shape[axis])
        shape = with_item(self.shape, axis, size)
        sources = (with_item(place, axis, place[axis] + start) for place in places(shape))
        return ModelArray(shape, [self.values[self.offset(source)] for source in sources])

    def paste(self, piece: ModelArray, axis: int, start: int) -> None:
        require(with_item(piece.shape, axis) == with_item(self.shape, axis))
        require(start >= 0 and start + piece.shape[axis] <= self.shape[axis])
        for place, value in zip(places(piece.shape), piece.values, strict=True):
            self.values[self.offset(with_item(place, axis, place[axis] + start))] = value

    def digest(self) -> int:
        digest = 1
        for number in (*self.shape, *self.values):
            digest = (digest * ARRAY_FACTOR + number) % 2**64
        return digest


@dataclass(eq=False)
class Row:
    items: list[ModelArray | None]
    freed: bool = False

    def position(self, position: int, beyond: int = 0) -> int:
        require(-len(self.items) <= position < len(self.items) + beyond)
        return position + len(self.items) if position < 0 else position

    def element_at(self, position: int) -> ModelArray:
        item = self.items[self.position(position)]
        require(item and not item.freed)
        assert item
        return item

    def elements(self) -> list[ModelArray]:
        return [self.element_at(position) for position in range(len(self.items))]


Value = ModelArray | Row | int


def pattern(shape: tuple[int, ...], seed: int, step: int) -> ModelArray:
    """Returns an array whose step along each axis is a multiple of `step`."""
    sums = (sum((3 * axis + 1) * at for axis, at in enumerate(place)) for place in places(shape))
    return ModelArray(shape, [(seed + step * total) % MODULUS for total in sums])


def joined(elements: list[ModelArray], axis: int, stack: bool) -> ModelArray:
    if stack:
        elements = [ModelArray((*e.shape[:axis], 1, *e.shape[axis:]), e.values) for e in elements]
    shape = with_item(elements[0].shape, axis, sum(e.shape[axis] for e in elements))
    result, start = pattern(shape, 0, 0), 0
    for element in elements:
        result.paste(element, axis, start)
        start += element.shape[axis]
    return result


def pieces(source: ModelArray, axis: int, form: str, by: list[int]) -> list[ModelArray]:
    """Returns the pieces of a split. `form` is that of a `split` statement."""
    whole, sizes = source.shape[axis], by
    if not form.startswith("sizes"):
        step = by[0] if by else 1
        require(step > 0)
        sizes = [min(step, whole - start) for start in range(0, whole, step)]
    require(sum(sizes) == whole)
    starts = itertools.accumulate(sizes, initial=0)
    cut = [source.piece(axis, start, size) for start, size in zip(starts, sizes, strict=False)]
    return (
        [ModelArray(with_item(p.shape, axis), p.values) for p in cut] if form == "squeeze" else cut
    )
