"""The interpreter's memory, which refuses every access whose outcome MLIR leaves undefined."""

from dataclasses import dataclass, replace
from itertools import product

from berth_dev.fuzz.general.interpreter.ordering import History
from berth_dev.fuzz.general.program.tree import Invalid
from berth_dev.fuzz.general.program.valuetypes import ELEMENT_BITS, Type


class Dangling(Invalid):
    """A use of memory that is freed, or a free of memory that is not the program's to free."""


class Uninitialized(Invalid):
    pass


class Race(Invalid):
    """Two tasks may use the same byte at once, and one of them writes it."""


@dataclass(eq=False)
class Storage:
    cells: list["int | View | None"]  # a byte, or an item of a table or a container
    start: int = 0  # of the view that its allocation returned
    alignment: int = 0
    on_heap: bool = False
    constant: bool = False
    freed: bool = False
    # How many running parallel loops share it, and whether one of them is writing it.
    sharers: int = 0
    busy: bool = False
    # The accesses by tasks. None for what they cannot share and change: a tensor, or a container.
    history: History | None = None

    def touch(self, address: int, width: int, writes: bool) -> None:
        if self.history and self.history.record(range(address, address + width), writes):
            raise Race("an access races with a task")

    def release(self) -> None:
        if self.history and self.history.is_in_use:
            raise Dangling("memory ends while a task may use it")
        self.freed = True


WIDTHS = {element: (bits + 7) // 8 for element, bits in ELEMENT_BITS.items()}


def width_of(element: str | Type) -> int:
    return WIDTHS[element] if isinstance(element, str) else 1


def row_major(sizes: tuple[int, ...]) -> tuple[int, ...]:
    return (sizes[1], 1) if len(sizes) == 2 else (1,) * len(sizes)


@dataclass(frozen=True)
class View:
    storage: Storage
    element: str | Type
    start: int  # in cells; the strides are in elements
    sizes: tuple[int, ...]
    strides: tuple[int, ...]

    def indices(self) -> list[tuple[int, ...]]:
        return list(product(*map(range, self.sizes)))

    def address(self, index: tuple[int, ...]) -> int:
        offset = 0
        for at, size, stride in zip(index, self.sizes, self.strides, strict=True):
            if at >= size:
                raise Invalid("an index is out of bounds")
            offset += at * stride
        return self.start + offset * width_of(self.element)

    def wrapped(self, position: int) -> tuple[int, ...]:
        """Returns the index that `tree.indices_at` computes."""
        if 0 in self.sizes:
            raise Invalid("a division by zero")
        index = []
        for size in self.sizes:
            position, at = divmod(position, size)
            index.append(at)
        return tuple(index)

    def addresses(self) -> list[int]:
        """Returns the address of each element, in the order of `indices`."""
        found, width = [self.start], width_of(self.element)
        for size, stride in zip(self.sizes, self.strides, strict=True):
            found = [start + at * stride * width for start in found for at in range(size)]
        return found

    def checked(self) -> "View":
        width = width_of(self.element)
        if any(address + width > len(self.storage.cells) for address in self.addresses()):
            raise Invalid("a view is out of bounds")
        return self

    def overlaps(self, other: "View") -> bool:
        def cells(view: View) -> set[int]:
            return {at + byte for at in view.addresses() for byte in range(width_of(view.element))}

        return self.storage is other.storage and bool(cells(self) & cells(other))

    def read(self, index: tuple[int, ...]) -> "int | View":
        return self.read_at(self.address(index))

    def read_at(self, address: int) -> "int | View":
        if self.storage.busy:
            raise Invalid("a read races with a parallel loop")
        self.storage.touch(address, width_of(self.element), writes=False)
        value = 0
        for cell in reversed(self.storage.cells[address : address + width_of(self.element)]):
            if cell is None:
                raise Uninitialized("a read of uninitialized memory")
            if isinstance(cell, View):
                return cell
            value = value << 8 | cell
        return value

    def number(self, index: tuple[int, ...]) -> int:
        return self.number_at(self.address(index))

    def number_at(self, address: int) -> int:
        value = self.read_at(address)
        assert isinstance(value, int)
        return value

    def contents(self) -> tuple[int, ...]:
        return tuple(map(self.number_at, self.addresses()))

    def write(self, index: tuple[int, ...], value: "int | View") -> None:
        self.write_at(self.address(index), value)

    def write_at(self, address: int, value: "int | View") -> None:
        if self.storage.constant or self.storage.sharers:
            raise Invalid("a write to memory that is constant or shared")
        self.storage.touch(address, width_of(self.element), writes=True)
        if isinstance(value, View):
            self.storage.cells[address] = value
            return
        assert isinstance(self.element, str)
        width = width_of(self.element)
        value %= 1 << ELEMENT_BITS[self.element]
        self.storage.cells[address : address + width] = value.to_bytes(width, "little")

    def clone(self) -> "View":
        return replace(self, storage=Storage(list(self.storage.cells)))

    def free(self) -> None:
        if not self.storage.on_heap or self.storage.sharers or self.start != self.storage.start:
            raise Dangling("a free of what was not allocated")
        self.storage.release()
