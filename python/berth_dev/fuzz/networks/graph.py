"""A network as a list of ops, each a piece of MLIR text, and the file that they make.

Every value that one op gives another is named `%v` and a number, so an op's text says what it uses.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import indent

from berth_dev.fuzz.lines import commas

Shape = tuple[int, ...]

DYNAMIC = -1
"""The extent of the batch dimension, in a network where that is dynamic."""

SEEDED_BATCH = 4
"""What `berth run` makes of each dynamic dimension."""

NAME = re.compile(r"%v\d+")


def volume(shape: Iterable[int]) -> int:
    return math.prod(SEEDED_BATCH if size == DYNAMIC else size for size in shape)


def tensor_type(shape: Shape, element: str) -> str:
    extents = "".join("?x" if size == DYNAMIC else f"{size}x" for size in shape)
    return f"tensor<{extents}{element}>"


@dataclass(frozen=True)
class SsaValue:
    """A tensor or a scalar, which prints as its name."""

    name: str
    shape: Shape
    element: str
    bound: float = 1
    """No floating-point element is larger in magnitude."""
    is_scalar: bool = False
    is_empty: bool = False
    """All or part of it is still that of a `tensor.empty`, so no one may read it."""

    @property
    def type(self) -> str:
        return self.element if self.is_scalar else tensor_type(self.shape, self.element)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_float(self) -> bool:
        return self.element.startswith("f")

    @property
    def has_data(self) -> bool:
        return not self.is_scalar and not self.is_empty

    def __str__(self) -> str:
        return self.name


def types(values: Iterable[SsaValue]) -> str:
    return commas(value.type for value in values)


def typed(values: Sequence[SsaValue]) -> str:
    return f"{commas(values)} : {types(values)}"


@dataclass(frozen=True)
class Op:
    """An op as text. One with no results is there for its effect."""

    results: tuple[SsaValue, ...]
    text: str
    weight: int = 1
    """How many ops this counts as: none for a constant or a destination, more with a region."""
    callee: str = ""
    """The text of the function that it calls."""

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(NAME.findall(self.text))

    def __str__(self) -> str:
        return f"{commas(self.results)} = {self.text}" if self.results else self.text


def live_ops(ops: Sequence[Op], results: Iterable[SsaValue]) -> list[Op]:
    needed = {value.name for value in results}
    live = []
    for op in reversed(ops):
        if not op.results or any(value.name in needed for value in op.results):
            needed |= op.uses
            live.append(op)
    return live[::-1]


def block(lines: Iterable[object]) -> str:
    return "{\n" + indent("\n".join(map(str, lines)), "  ") + "\n}"


def function(
    head: str, arguments: Iterable[SsaValue], ops: Iterable[Op], results: Sequence[SsaValue]
) -> str:
    signature = commas(f"{value}: {value.type}" for value in arguments)
    body = block([*ops, f"return {typed(results)}"])
    return f"func.func {head}({signature}) -> ({types(results)}) {body}\n"


@dataclass(frozen=True)
class Network:
    arguments: tuple[SsaValue, ...]
    ops: tuple[Op, ...]
    results: tuple[SsaValue, ...]
    donates: bool
    batch_bound: int | None

    @property
    def weight(self) -> int:
        return sum(op.weight for op in self.ops)

    def pruned(self) -> "Network":
        """Returns the network without the ops and arguments that nothing needs."""
        ops = live_ops(self.ops, self.results)
        used = {value.name for value in self.results}.union(*(op.uses for op in ops))
        arguments = tuple(value for value in self.arguments if value.name in used)
        return replace(self, arguments=arguments, ops=tuple(ops))

    def flags(self) -> list[str]:
        """Returns what Berth is told about this network, at each level."""
        flags = ["--donate", "all"] if self.donates and self.arguments else []
        bounds = [
            f"{number}:{dim}={self.batch_bound}"
            for number, value in enumerate(self.arguments)
            for dim, size in enumerate(value.shape)
            if size == DYNAMIC and self.batch_bound
        ]
        return [*flags, "--bound", ",".join(bounds)] if bounds else flags

    def text(self) -> str:
        callees = "".join(op.callee for op in self.ops)
        return callees + function("@main", self.arguments, self.ops, self.results)
