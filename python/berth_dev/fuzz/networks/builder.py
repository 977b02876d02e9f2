"""Adds ops to a network: arguments, weights, destinations and the forms of linalg.

Each floating-point value carries a bound on its magnitude, and an op whose bound its type cannot
hold is refused, so no result overflows.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.networks.graph import (
    DYNAMIC,
    Op,
    Shape,
    SsaValue,
    block,
    tensor_type,
    typed,
    types,
    volume,
)
from berth_dev.fuzz.networks.scalars import Body, literal

MAX_ELEMENTS = 40_000
MAX_PRODUCTS = 3_000_000
MAX_DENSE_ELEMENTS = 300
_LARGEST = {"f16": 5e4, "f32": 1e30, "f64": 1e30}

Access = tuple[SsaValue, Sequence[int | str]]
"""An operand and the results of its indexing map: each the number of a loop, or an expression."""

Layer = Callable[["Builder", SsaValue], SsaValue]


class Unfit(Exception):
    """This layer cannot take this tensor."""


def need(condition: object) -> None:
    if not condition:
        raise Unfit


def whole(value: SsaValue) -> Access:
    return value, range(value.rank)


def affine_map(loops: int, indices: Sequence[int | str]) -> str:
    results = commas(f"d{index}" if isinstance(index, int) else index for index in indices)
    return f"affine_map<({commas(f'd{loop}' for loop in range(loops))}) -> ({results})>"


class Builder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.arguments: list[SsaValue] = []
        self.ops: list[Op] = []
        self.values: dict[str, SsaValue] = {}
        self.channels_first = self.chance(0.3)
        self.batch_source: SsaValue | None = None
        """The tensor that `tensor.dim` asks for the dynamic extent."""
        self._limit = random.choice([3e3, 1e5, 1e8])
        self._sharing = random.choice([0, 0.5, 1])
        self._shared: dict[str, SsaValue] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def is_moderate(self, value: SsaValue) -> bool:
        """Returns whether a layer may take the value without overflowing, or hiding its other
        operands in rounding."""
        return not value.is_float or value.bound <= (20 if value.element == "f16" else self._limit)

    def value(self, shape: Shape | None, element: str, bound: float = 1) -> SsaValue:
        """Returns a new value, which is a scalar if it has no shape.

        An infinite bound is deliberate.
        """
        need(volume(shape or ()) <= MAX_ELEMENTS)
        need(bound == math.inf or bound <= _LARGEST.get(element, math.inf))
        value = SsaValue(f"%v{len(self.values)}", shape or (), element, bound, shape is None)
        self.values[value.name] = value
        return value

    def op(
        self, text: str, shape: Shape | None, element: str, bound: float = 1, weight: int = 1
    ) -> SsaValue:
        result = self.value(shape, element, bound)
        self.ops.append(Op((result,), text, weight))
        return result

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Takes back the ops that are added inside, if that ends in `Unfit`."""
        count, shared = len(self.ops), dict(self._shared)
        try:
            yield
        except Unfit:
            del self.ops[count:]
            self._shared = shared

    @contextmanager
    def region(self, *, isolated: bool = False) -> Iterator[list[Op]]:
        """Collects the ops that are added inside in a list of their own."""
        outer, shared = self.ops, self._shared
        self.ops, self._shared = [], {} if isolated else dict(shared)
        try:
            yield self.ops
        finally:
            self.ops, self._shared = outer, shared

    def argument(self, shape: Shape, element: str) -> SsaValue:
        self.arguments.append(self.value(shape, element))
        return self.arguments[-1]

    def scalar(self, number: float, element: str) -> SsaValue:
        text = f"arith.constant {literal(number, element)} : {element}"
        if text not in self._shared:
            self._shared[text] = self.op(text, None, element, abs(number), weight=0)
        return self._shared[text]

    def number(self, element: str) -> float:
        """Returns a small number that is not zero."""
        number = self.random.choice([-1, 1]) * self.random.randint(1, 16)
        return number / 16 if element.startswith("f") else number

    def extent(self, size: int) -> str:
        if size != DYNAMIC:
            return str(size)
        source = self.batch_source
        assert source
        dim = self.scalar(source.shape.index(DYNAMIC), "index")
        text = f"tensor.dim {source}, {dim} : {source.type}"
        if text not in self._shared:
            self._shared[text] = self.op(text, None, "index", weight=0)
        return self._shared[text].name

    def extents(self, shape: Shape) -> str:
        return f"[{commas(map(self.extent, shape))}]"

    def dense(self, shape: Shape, element: str, draw: Callable[[], float]) -> SsaValue:
        def nest(sizes: Shape) -> str:
            if not sizes:
                return literal(draw(), element)
            return f"[{commas(nest(sizes[1:]) for _ in range(sizes[0]))}]"

        text = f"arith.constant dense<{nest(shape)}> : {tensor_type(shape, element)}"
        return self.op(text, shape, element, weight=0)

    def splat(self, shape: Shape, element: str, number: float) -> SsaValue:
        text = f"arith.constant dense<{literal(number, element)}> : {tensor_type(shape, element)}"
        return self.op(text, shape, element, abs(number), weight=0)

    def weight(self, shape: Shape, element: str) -> SsaValue:
        if DYNAMIC not in shape:
            if self.chance(0.03):
                return self.splat(shape, element, self.number(element))
            if volume(shape) <= MAX_DENSE_ELEMENTS and self.chance(0.5):
                scale = 7 if element == "i8" else 1
                return self.dense(shape, element, lambda: scale * self.number(element))
        return self.argument(shape, element)

    def earlier(self, fits: Callable[[SsaValue], bool]) -> list[SsaValue]:
        """Returns the tensors of this region that a layer may read, from the first argument on."""
        made = [value for op in self.ops if op.weight for value in op.results]
        return [
            value
            for value in [self.arguments[0], *made]
            if value.has_data and self.is_moderate(value) and fits(value)
        ]

    def partner(self, x: SsaValue) -> SsaValue:
        """Returns another tensor of the same type; an earlier one if there is any."""
        found = self.earlier(lambda value: value.type == x.type and value != x)
        return self.random.choice(found) if found else self.weight(x.shape, x.element)

    def empty(self, shape: Shape, element: str) -> SsaValue:
        sizes = commas(self.extent(size) for size in shape if size == DYNAMIC)
        text = f"tensor.empty({sizes}) : {tensor_type(shape, element)}"
        if text not in self._shared or not self.chance(self._sharing):
            self._shared[text] = replace(self.value(shape, element), is_empty=True)
            self.ops.append(Op((self._shared[text],), text, weight=0))
        return self._shared[text]

    def leave_unread(self, value: SsaValue) -> None:
        """Keeps layers from reading the result of the latest op, which is written only in part."""
        self.ops[-1] = replace(self.ops[-1], results=(replace(value, is_empty=True),))

    def filled(self, shape: Shape, element: str, number: float) -> SsaValue:
        key = f"{number} {tensor_type(shape, element)}"
        if key not in self._shared or not self.chance(self._sharing):
            scalar, out = self.scalar(number, element), self.empty(shape, element)
            text = f"linalg.fill ins({typed([scalar])}) outs({typed([out])}) -> {out.type}"
            self._shared[key] = self.op(text, shape, element, abs(number), weight=0)
        return self._shared[key]

    def named(self, head: str, inputs: Sequence[SsaValue], out: SsaValue, bound: float) -> SsaValue:
        text = f"linalg.{head} ins({typed(inputs)}) outs({typed([out])}) -> {out.type}"
        return self.op(text, out.shape, out.element, bound)

    def generic(
        self,
        inputs: Sequence[Access],
        outs: Sequence[Access],
        body: Body,
        yields: Sequence[str],
        bound: float,
    ) -> tuple[SsaValue, ...]:
        """Adds a `linalg.generic`.

        A loop is a reduction unless it indexes the first destination.
        """
        accesses = [*inputs, *outs]
        loops = len({loop for _, indices in accesses for loop in indices if isinstance(loop, int)})
        maps = commas(affine_map(loops, indices) for _, indices in accesses)
        kinds = commas('"parallel"' if i in outs[0][1] else '"reduction"' for i in range(loops))
        read, written = [value for value, _ in inputs], [value for value, _ in outs]
        arguments = [f"%a{i}: {value.element}" for i, value in enumerate(read)]
        arguments += [f"%o{i}: {value.element}" for i, value in enumerate(written)]
        last = f"linalg.yield {commas(yields)} : {commas(value.element for value in written)}"
        region = block([f"^bb0({commas(arguments)}):", *body.lines, last])
        ins = f"ins({typed(read)}) " if read else ""
        text = (
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}\n"
            f"    {ins}outs({typed(written)}) {region} -> ({types(written)})"
        )
        results = tuple(self.value(value.shape, value.element, bound) for value in written)
        self.ops.append(Op(results, text))
        return results

    def elementwise(
        self, inputs: Sequence[Access], body: Body, result: str, bound: float, element: str = ""
    ) -> SsaValue:
        """Adds an elementwise op with the shape of the first input, which it now and then
        overwrites."""
        x = inputs[0][0]
        element = element or body.element
        out = x if element == x.element and self.chance(0.1) else self.empty(x.shape, element)
        return self.generic(inputs, [whole(out)], body, [result], bound)[0]
