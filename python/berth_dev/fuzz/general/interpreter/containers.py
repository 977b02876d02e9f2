"""The interpreter's sequences, slots and tapes, which are all lists."""

from dataclasses import dataclass, replace
from itertools import product

from berth_dev.fuzz.general.interpreter.memory import Dangling, Storage, View, width_of
from berth_dev.fuzz.general.program.tree import Invalid


@dataclass(frozen=True)
class Container:
    """A sequence, a row of slots or a tape.

    A negative position counts from the end, and None is the end.
    """

    storage: Storage

    @property
    def items(self) -> list[int | View]:
        return [item for item in self.storage.cells if item is not None]

    def index(self, position: int | None, spare: int = 0) -> int:
        length = len(self.storage.cells)
        index = length + spare - 1 if position is None else position + length * (position < 0)
        if not 0 <= index < length + spare:
            raise Invalid("a position is out of range, or a tape is empty")
        return index

    def changing(self) -> list[int | View | None]:
        if self.storage.sharers:
            raise Invalid("a change to a container that a parallel loop shares")
        return self.storage.cells

    def item_at(self, position: int | None) -> int | View:
        item = self.storage.cells[self.index(position)]
        assert item is not None
        if isinstance(item, View) and item.storage.freed:
            raise Dangling("a buffer is freed while it is on a tape")
        return item

    def set(self, position: int | None, item: int | View) -> None:
        self.changing()[self.index(position)] = item

    def insert(self, position: int | None, item: int | View) -> None:
        self.changing().insert(self.index(position, spare=1), item)

    def take(self, position: int | None) -> int | View:
        item = self.item_at(position)
        del self.changing()[self.index(position)]
        return item


def joined(sequence: Container, axis: int, stacks: bool) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Returns the sizes and the contents of a concatenation."""
    parts = [item for item in sequence.items if isinstance(item, View)]
    if stacks:
        parts = [
            replace(
                part, sizes=inserted(part.sizes, axis, 1), strides=inserted(part.strides, axis, 0)
            )
            for part in parts
        ]
    others = {without(part.sizes, axis) for part in parts}
    if len(others) != 1:
        raise Invalid("a concat of elements that do not fit together, or of none")
    places = [(part, at) for part in parts for at in range(part.sizes[axis])]
    sizes = inserted(others.pop(), axis, len(places))
    contents = []
    for index in product(*map(range, sizes)):
        part, at = places[index[axis]]
        contents.append(part.number(inserted(without(index, axis), axis, at)))
    return sizes, tuple(contents)


def pieces_of(source: View, axis: int, size: int, squeezes: bool) -> list[View]:
    if size == 0:
        raise Invalid("a split into pieces of size 0")
    pieces = []
    for at in range(0, source.sizes[axis], size):
        start = source.start + at * source.strides[axis] * width_of(source.element)
        sizes = without(source.sizes, axis)
        if squeezes:
            pieces.append(
                replace(source, start=start, sizes=sizes, strides=without(source.strides, axis))
            )
        else:
            sizes = inserted(sizes, axis, min(size, source.sizes[axis] - at))
            pieces.append(replace(source, start=start, sizes=sizes))
    return pieces


def inserted(numbers: tuple[int, ...], axis: int, number: int) -> tuple[int, ...]:
    return (*numbers[:axis], number, *numbers[axis:])


def without(numbers: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return numbers[:axis] + numbers[axis + 1 :]
