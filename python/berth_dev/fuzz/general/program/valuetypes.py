"""The types of a program's values, and how MLIR spells them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

# Every element holds an unsigned integer of this many bits, exactly.
ELEMENT_BITS = {
    "index": 64,
    "i64": 64,
    "i32": 32,
    "i16": 16,
    "i8": 8,
    "i4": 4,
    "i1": 1,
    "f64": 32,
    "f32": 16,
    "f16": 8,
    "complex<f32>": 16,
    "vector<4xi32>": 32,
}

Extent = int | None  # None is dynamic


def spell(extent: Extent) -> str:
    return "?" if extent is None else str(extent)


def times(left: Extent, right: Extent) -> Extent:
    return None if left is None or right is None else left * right


class Layout(NamedTuple):
    strides: tuple[Extent, ...]
    offset: Extent

    @property
    def is_static(self) -> bool:
        return None not in (*self.strides, self.offset)


@dataclass(frozen=True)
class Type:
    kind: Literal["scalar", "memref", "tensor", "seq", "slots", "tape", "token", "value", "group"]
    element: str | Type
    shape: tuple[Extent, ...] = ()
    layout: Layout | None = None
    space: int = 0

    def __str__(self) -> str:
        if self.kind == "scalar":
            return str(self.element)
        if self.kind in ("token", "group"):
            return f"!async.{self.kind}"
        if self.kind == "value":
            return f"!async.value<{self.element}>"
        if self.is_container:
            return f"!berth.{self.kind}<{self.element}>"
        text = "".join(f"{spell(size)}x" for size in self.shape) + str(self.element)
        if self.layout:
            strides = ", ".join(map(spell, self.layout.strides))
            text += f", strided<[{strides}], offset: {spell(self.layout.offset)}>"
        if self.space:
            text += f", {self.space}"
        return f"{self.kind}<{text}>"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_tensor(self) -> bool:
        return self.kind == "tensor"

    @property
    def is_table(self) -> bool:
        return self.kind == "memref" and isinstance(self.element, Type)

    @property
    def is_container(self) -> bool:
        return self.kind in ("seq", "slots", "tape")

    @property
    def is_sequence(self) -> bool:
        return self.kind in ("seq", "slots")

    @property
    def is_immutable(self) -> bool:
        return self.kind in ("tensor", "seq")

    @property
    def item(self) -> Type:
        """What a container, a table or an `async.value` holds."""
        assert isinstance(self.element, Type)
        return self.element

    @property
    def is_static(self) -> bool:
        return None not in self.shape

    @property
    def strided(self) -> Layout:
        """The layout, with the identity written out."""
        if self.layout:
            return self.layout
        strides: list[Extent] = []
        stride: Extent = 1
        for size in reversed(self.shape):
            strides.insert(0, stride)
            stride = times(stride, size)
        return Layout(tuple(strides), 0)

    def with_any_layout(self) -> Type:
        return replace(self, layout=Layout((None,) * self.rank, None))

    def casts_to(self, other: Type) -> bool:
        """Returns whether a cast to `other` only forgets, and so cannot fail."""
        return (
            (self.kind, self.element, self.rank, self.space)
            == (other.kind, other.element, other.rank, other.space)
            and all(to in (None, size) for size, to in zip(self.shape, other.shape, strict=True))
            and other.layout in (self.layout, self.with_any_layout().layout)
        )


INDEX = Type("scalar", "index")
TOKEN = Type("token", "")
GROUP = Type("group", "")


def future_of(type: Type) -> Type:
    return Type("value", type)
