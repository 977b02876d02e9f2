"""Arrays with their layouts and views, and the memory under them, which is filled and summed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.staging.indices import Expr
from berth_dev.fuzz.staging.writer import FunctionWriter, ModuleWriter

Static = int | None
"""A size, a stride or an offset as a type has it."""


def _spell(number: Static) -> str:
    return "?" if number is None else str(number)


def _times(a: Static, b: Static) -> Static:
    if a == 0 or b == 0:
        return 0
    return None if a is None or b is None else a * b


def _dense_strides(sizes: Sequence[Static]) -> tuple[Static, ...]:
    strides: list[Static] = [1]
    for size in reversed(sizes):
        strides.insert(0, _times(size, strides[0]))
    return tuple(strides[1:])


@dataclass(frozen=True)
class NestArray:
    name: str
    element: str
    shape: tuple[int, ...]
    sizes: tuple[Static, ...]
    layout: tuple[tuple[Static, ...], Static] | None = None
    """The strides and the offset, unless it is the identity."""
    is_constant: bool = False

    @property
    def type(self) -> str:
        shaped = "".join(f"{_spell(size)}x" for size in self.sizes) + self.element
        if not self.layout:
            return f"memref<{shaped}>"
        strides, offset = self.layout
        layout = f"strided<[{commas(map(_spell, strides))}], offset: {_spell(offset)}>"
        return f"memref<{shaped}, {layout}>"

    @property
    def strides_and_offset(self) -> tuple[tuple[Static, ...], Static]:
        return self.layout or (_dense_strides(self.sizes), 0)


def allocate(
    f: FunctionWriter, element: str, shape: tuple[int, ...], op: str = "alloc"
) -> NestArray:
    array = NestArray("", element, shape, shape)
    return replace(array, name=f.op(f"memref.{op}() : {array.type}", "%a"))


def subview(
    f: FunctionWriter,
    array: NestArray,
    firsts: Sequence[Expr],
    shape: Sequence[int],
    steps: Sequence[int],
) -> NestArray:
    strides, offset = array.strides_and_offset
    for first, stride in zip(firsts, strides, strict=True):
        skipped = _times(None if first.terms else first.constant, stride)
        offset = None if offset is None or skipped is None else offset + skipped
    layout = tuple(map(_times, strides, steps)), offset
    sizes = tuple(None if f.module.chance(0.1) else size for size in shape)
    view = replace(array, shape=tuple(shape), sizes=sizes, layout=layout)
    offsets = commas(f.index(first) if first.terms else first.constant for first in firsts)
    counts = commas(size or f.constant(count) for size, count in zip(sizes, shape, strict=True))
    text = f"memref.subview {array.name}[{offsets}] [{counts}] [{commas(steps)}]"
    return replace(view, name=f.op(f"{text} : {array.type} to {view.type}", "%a"))


def _reinterpret(
    f: FunctionWriter, base: NestArray, shape: tuple[int, ...], strides: Sequence[int], offset: int
) -> NestArray:
    is_dense = not offset and tuple(strides) == _dense_strides(shape)
    layout = None if is_dense else (tuple(strides), offset)
    view = replace(base, shape=shape, sizes=shape, layout=layout)
    text = f"offset: [{offset}], sizes: [{commas(shape)}], strides: [{commas(strides)}]"
    text = f"memref.reinterpret_cast {base.name} to {text} : {base.type} to {view.type}"
    return replace(view, name=f.op(text, "%a"))


def cast(f: FunctionWriter, array: NestArray, view: NestArray) -> NestArray:
    if view.type == array.type:
        return array
    return replace(view, name=f.op(f"memref.cast {array.name} : {array.type} to {view.type}", "%a"))


def blur(f: FunctionWriter, array: NestArray) -> NestArray:
    """Hides some of what the type says."""

    def hide(numbers: Sequence[Static]) -> tuple[Static, ...]:
        return tuple(None if f.module.chance(0.6) else number for number in numbers)

    strides, offset = array.strides_and_offset
    layout = (hide(strides), hide([offset])[0]) if array.layout or f.module.chance(0.3) else None
    return cast(f, array, replace(array, sizes=hide(array.sizes), layout=layout))


def _sweeper(module: ModuleWriter, element: str, fills: bool) -> str:
    """Returns a function that fills or sums a row from a seed, in a loop that is not staged."""
    f = FunctionWriter(module, f"@{'fill' if fills else 'sum'}_{element}")
    if f.name in module.symbols:
        return f.name
    type = f"memref<?x{element}>"
    row, seed = f.parameter(type), f.parameter("i64")
    end = f.op(f"memref.dim {row}, {f.constant(0)} : {type}")
    bounds = f"{f.constant(0)} to {end} step {f.constant(1)}"
    result = f.op(f"scf.for %i = {bounds} iter_args(%state = {seed}) -> (i64) {{")
    with f.region():
        if fills:
            state = f.mix("%state", seed)
            f.line(f"memref.store {f.narrow(state, element)}, {row}[%i] : {type}")
        else:
            state = f.mix("%state", f.widen(f.op(f"memref.load {row}[%i] : {type}"), element))
        f.line(f"scf.yield {state} : i64")
    f.finish(result)
    return f.name


class Memory:
    """The allocations and globals of a program, which `f` makes and fills."""

    def __init__(self, f: FunctionWriter) -> None:
        self.f, self.module, self.rng = f, f.module, f.module.rng
        self._signs = (1, 1, 1, -1)
        self.globals: dict[str, NestArray] = {}
        self._bases: list[NestArray] = []

    def _sweep(self, base: NestArray, seed: str, fills: bool) -> str:
        row = _reinterpret(self.f, base, (math.prod(base.shape),), [1], 0)
        row = cast(self.f, row, replace(row, sizes=(None,)))
        callee = _sweeper(self.module, base.element, fills)
        return self.f.call(callee, [row.name, seed], [row.type, "i64"])

    def _global(self, element: str, shape: tuple[int, ...], is_constant: bool) -> NestArray:
        def literal(sizes: tuple[int, ...]) -> str:
            if sizes:
                return f"[{commas(literal(sizes[1:]) for _ in range(sizes[0]))}]"
            number = self.rng.randrange(2 if element == "i1" else 100)
            return f"{number}.0" if element.startswith("f") else str(number)

        symbol = self.module.fresh("@g")
        array = NestArray("", element, shape, shape, is_constant=is_constant)
        text = f"{symbol} : {array.type} = dense<{literal(shape if is_constant else ())}>"
        self.module.symbols[symbol] = f'memref.global "private" {"constant " * is_constant}{text}'
        self.globals[symbol] = array
        return get_global(self.f, symbol, array)

    def _base(self, element: str, shape: tuple[int, ...]) -> NestArray:
        if self.module.chance(0.15):
            is_small = math.prod(shape) < 1000
            may_be_constant = bool(self._bases) and is_small
            base = self._global(element, shape, may_be_constant and self.module.chance(0.5))
        else:
            base = allocate(self.f, element, shape, self.rng.choice(["alloc"] * 9 + ["alloca"]))
        if not base.is_constant:
            self._sweep(base, self.f.constant(self.rng.randrange(10**6), "i64"), fills=True)
            self._bases.append(base)
        return base

    def _strided(self, element: str, shape: tuple[int, ...], shares: bool) -> NestArray:
        """Returns an array whose dimensions lie in any order, with gaps, reversed or
        overlapping."""
        order = list(reversed(range(len(shape))))
        if self.module.chance(0.3):
            self.rng.shuffle(order)
        strides, reach = [0] * len(shape), 1
        is_plain = self.module.chance(0.6 if shares else 0.1)
        for axis in order:
            choices = [reach] * 6 + [reach + 1, reach + 2, 2 * reach, max(reach // 2, 1)]
            stride = self.rng.choice(choices) * self.rng.choice(self._signs)
            strides[axis] = reach if is_plain else stride
            reach += abs(strides[axis]) * (shape[axis] - 1)
        bases = [b for b in self._bases if b.element == element and math.prod(b.shape) >= reach]
        if shares and bases:
            base = self.rng.choice(bases)
        else:
            base = self._base(element, (reach + self.rng.choice((0, 1, 5, reach, reach - 1)),))
        spare = math.prod(base.shape) - reach
        offset = self.rng.choice((0, spare, min(spare, 1), self.rng.randint(0, spare)))
        offset -= sum(min(s, 0) * (size - 1) for s, size in zip(strides, shape, strict=True))
        return _reinterpret(self.f, base, shape, strides, offset)

    def array(self, element: str, shape: tuple[int, ...], shares: bool) -> NestArray:
        """Returns a new array.

        If it `shares`, it lies in the memory of an earlier array where one has the room.
        """
        if shares or self.module.chance(0.2):
            return self._strided(element, shape, shares)
        if not shape or self.module.chance(0.8):
            return self._base(element, shape)
        firsts = [self.rng.randrange(3) for _ in shape]
        steps = [self.rng.choice((1, 1, 1, 2)) for _ in shape]
        whole = tuple(a + n * step for a, n, step in zip(firsts, shape, steps, strict=True))
        return subview(self.f, self._base(element, whole), list(map(Expr, firsts)), shape, steps)

    def checksum(self, total: str) -> str:
        """Mixes every element into `total`, those between and around the arrays too."""
        for base in self._bases:
            total = self._sweep(base, total, fills=False)
        return total


def get_global(f: FunctionWriter, symbol: str, array: NestArray) -> NestArray:
    return replace(array, name=f.op(f"memref.get_global {symbol} : {array.type}", "%a"))
