"""f32 ops in the linalg and tensor dialects, with elided weights."""

import math
from collections.abc import Iterable, Sequence

from .ir import Program, Shape, Tensor, Value, commas

_SCALARS = {"zero": "0.0", "minus_infinity": "0xFF800000"}


def _operands(keyword: str, values: Sequence[Value]) -> str:
    return f"{keyword}({commas(values)} : {commas(value.type for value in values)})"


class LinalgBuilder:
    """Adds ops to a program, each with a destination.

    With `share_destinations`, there is one `tensor.empty` for each type and one fill for each type
    and value, as in an export that has been through CSE. Without it, each op has its own.
    """

    def __init__(self, program: Program, *, share_destinations: bool) -> None:
        self.program = program
        self._share = share_destinations
        self._destinations: dict[tuple[str, Shape], Value] = {}
        self._scalars: dict[str, str] = {}
        self._weight_count = 0

    def scalar(self, name: str, literal: str) -> str:
        """An f32 constant, defined at its first use."""
        if name not in self._scalars:
            text = f"arith.constant {literal} : f32"
            self._scalars[name] = self.program.constant(name, text, shared=True)
        return self._scalars[name]

    def zero(self) -> str:
        return self.scalar("zero", _SCALARS["zero"])

    def weight(self, name: str, shape: Shape) -> Value:
        """A constant that has a shape but no values in the file."""
        text = f"arith.constant dense_resource<elided_{self._weight_count}> : {Tensor(shape)}"
        self._weight_count += 1
        return Value(self.program.constant(name, text), Tensor(shape))

    def accumulate(
        self, name: str, op: str, inputs: Sequence[Value], shape: Shape, attributes: str = ""
    ) -> Value:
        """A named op that adds into zeros: a matmul, a convolution or a pooling sum."""
        return self._named(name, op, inputs, self._filled(name, shape, "zero"), attributes)

    def add(self, name: str, left: Value, right: Value) -> Value:
        return self._named(name, "add", [left, right], self._empty(name, left.shape))

    def elementwise(self, name: str, inputs: Sequence[Value], *body: str) -> Value:
        """Computes `%r` from `%a`, `%b`, ... The other inputs are broadcast to the first."""
        shape = inputs[0].shape
        return self._generic(name, inputs, self._empty(name, shape), shape, body)

    def binary(self, name: str, op: str, left: Value, right: Value) -> Value:
        return self.elementwise(name, [left, right], f"%r = {op} %a, %b : f32")

    def with_scalar(self, name: str, op: str, x: Value, scalar: str) -> Value:
        return self.elementwise(name, [x], f"%r = {op} %a, {scalar} : f32")

    def add_bias(self, x: Value) -> Value:
        return self.binary("biased", "arith.addf", x, self.weight("bias", x.shape[-1:]))

    def row_sum(self, name: str, x: Value) -> Value:
        """Reduces the last dimension to size 1."""
        return self._reduce_rows(name, x, "arith.addf", "zero")

    def row_max(self, name: str, x: Value) -> Value:
        """Reduces the last dimension to size 1."""
        return self._reduce_rows(name, x, "arith.maximumf", "minus_infinity")

    def transpose(self, name: str, x: Value, permutation: Sequence[int]) -> Value:
        out = self._empty(name, tuple(x.shape[dim] for dim in permutation))
        operands = f"{_operands('ins', [x])} {_operands('outs', [out])}"
        text = f"linalg.transpose {operands} permutation = [{commas(permutation)}]"
        return self.program.op(name, text, out.type)

    def pad(self, name: str, x: Value, padding: Sequence[tuple[int, int]]) -> Value:
        """Adds (before, after) zeros to each dimension."""
        low, high = zip(*padding, strict=True)
        result = Tensor(tuple(map(sum, zip(low, x.shape, high, strict=True))))
        text = (
            f"tensor.pad {x} low[{commas(low)}] high[{commas(high)}] {{\n"
            f"^bb0({commas(f'%i{dim}: index' for dim in range(len(padding)))}):\n"
            f"  tensor.yield {self.zero()} : f32\n"
            f"}} : {x.type} to {result}"
        )
        return self.program.op(name, text, result)

    def collapse(self, name: str, x: Value, groups: list[list[int]]) -> Value:
        """Merges each group of dimensions into one."""
        result = Tensor(tuple(math.prod(x.shape[dim] for dim in group) for group in groups))
        text = f"tensor.collapse_shape {x} {groups} : {x.type} into {result}"
        return self.program.op(name, text, result)

    def expand(self, name: str, x: Value, groups: list[list[int]], shape: Shape) -> Value:
        """Splits each dimension into a group of those of `shape`."""
        result = Tensor(shape)
        text = (
            f"tensor.expand_shape {x} {groups} output_shape [{commas(shape)}]"
            f" : {x.type} into {result}"
        )
        return self.program.op(name, text, result)

    def _empty(self, user: str, shape: Shape) -> Value:
        return self._shared("empty", shape) or self._destination(
            user, "empty", f"tensor.empty() : {Tensor(shape)}", shape
        )

    def _filled(self, user: str, shape: Shape, scalar: str) -> Value:
        if shared := self._shared(scalar, shape):
            return shared
        value, out = self.scalar(scalar, _SCALARS[scalar]), self._empty(user, shape)
        text = f"linalg.fill ins({value} : f32) {_operands('outs', [out])} -> {out.type}"
        return self._destination(user, scalar, text, shape)

    def _shared(self, contents: str, shape: Shape) -> Value | None:
        return self._destinations.get((contents, shape))

    def _destination(self, user: str, contents: str, text: str, shape: Shape) -> Value:
        if not self._share:
            return self.program.op(f"{user}_{contents}", text, Tensor(shape))
        name = f"{contents}_{'x'.join(map(str, shape))}"
        value = self.program.op(name, text, Tensor(shape), shared=True)
        self._destinations[contents, shape] = value
        return value

    def _named(
        self, name: str, op: str, inputs: Sequence[Value], out: Value, attributes: str = ""
    ) -> Value:
        head = f"linalg.{op} {{{attributes}}}" if attributes else f"linalg.{op}"
        text = f"{head}\n    {_operands('ins', inputs)} {_operands('outs', [out])} -> {out.type}"
        return self.program.op(name, text, out.type)

    def _reduce_rows(self, name: str, x: Value, op: str, identity: str) -> Value:
        out = self._filled(name, (*x.shape[:-1], 1), identity)
        return self._generic(name, [x], out, x.shape, [f"%r = {op} %a, %out : f32"])

    def _generic(
        self, name: str, inputs: Sequence[Value], out: Value, loops: Shape, body: Iterable[str]
    ) -> Value:
        maps = commas(self._indexing_map(value.shape, loops) for value in [*inputs, out])
        iterators = commas(
            '"parallel"' if size == trips else '"reduction"'
            for size, trips in zip(out.shape, loops, strict=True)
        )
        arguments = commas(f"%{letter}: f32" for letter in [*"abc"[: len(inputs)], "out"])
        lines = [
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}",
            f"    {_operands('ins', inputs)} {_operands('outs', [out])} {{",
            f"^bb0({arguments}):",
            *(f"  {line}" for line in body),
            "  linalg.yield %r : f32",
            f"}} -> {out.type}",
        ]
        return self.program.op(name, "\n".join(lines), out.type)

    def _indexing_map(self, shape: Shape, loops: Shape) -> str:
        """How a loop nest indexes an operand that has an element for each point, row or column."""
        dims = [f"d{dim}" for dim in range(len(loops))]
        if shape == loops:
            name, indices = "each", dims
        elif shape == (*loops[:-1], 1):
            name, indices = "per_row", [*dims[:-1], "0"]
        elif shape == loops[-1:]:
            name, indices = "per_channel", dims[-1:]
        else:
            raise ValueError(f"cannot broadcast {shape} to {loops}")
        affine_map = f"affine_map<({commas(dims)}) -> ({commas(indices)})>"
        return self.program.alias(f"{name}{len(loops)}", affine_map)
