"""One test of one operator: its operands, its MLIR, and what it must return."""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from random import Random

from berth_dev.fuzz.tosa.formats import I8, I64, Float, Format, Integer, Number
from berth_dev.fuzz.tosa.tensors import Expectation, Index, Tensor

Draw = Callable[[Random], Number]


@dataclass
class TosaValue:
    name: str
    type: str


@dataclass
class Operand(TosaValue):
    tensor: Tensor

    def __getitem__(self, index: Sequence[int]) -> Number:
        return self.tensor[index]


def tensor_type(dtype: Format, shape: Sequence[int | str]) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{dtype.name}>"


def array(values: Sequence[int], bits: int = 64) -> str:
    return f"array<i{bits}: {', '.join(map(str, values))}>"


def dense(tensor: Tensor) -> str:
    def nest(shape: Index, values: list[Number]) -> str:
        if not shape:
            return tensor.dtype.literal(values[0])
        step = len(values) // shape[0]
        rows = (nest(shape[1:], values[at : at + step]) for at in range(0, len(values), step))
        return f"[{', '.join(rows)}]"

    storage = tensor_type(tensor.dtype.storage, tensor.shape)
    return f"dense<{nest(tensor.shape, tensor.values)}> : {storage}"


def carrier(dtype: Format) -> Format:
    """Returns the type in which elements go through a `.npy` file."""
    return {4: I8, 48: I64}.get(dtype.bits, I8 if dtype.name.startswith("f8") else dtype)


class OpCase:
    """One test of one operator.

    An operator's maker draws values from `random`. How they are written (as arguments or constants,
    with static or dynamic sizes) is drawn here, unless the case is `plain`.
    """

    def __init__(self, title: str, prefix: str, seed: str, plain: bool) -> None:
        self.title, self.prefix, self.plain = title, prefix, plain
        self.random = Random(seed)
        self.style = Random(f"style {seed}")
        self.constant_share = 1 if plain else self.style.choice((0, 0, 0.5, 0.5, 1))
        self.sizes = "static" if plain else self.style.choice(("static", "static", "batch", "any"))
        self.dynamic_parameters = not plain and self.style.random() < 0.2
        self.arguments: list[Operand] = []
        self.results: list[tuple[TosaValue, Expectation]] = []
        self.lines: list[str] = []
        self.globals: list[str] = []
        self.resources: list[str] = []
        self.count = 0

    def fresh(self) -> str:
        self.count += 1
        return f"{self.prefix}_{self.count}"

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def shape(self, least_rank: int = 0, rank: int | None = None) -> Index:
        rank = self.random.randint(least_rank, 4) if rank is None else rank
        sizes = (1, 2, 3) if rank > 2 else (1, 2, 3, 5, 9, 17)
        return tuple(self.random.choice(sizes) for _ in range(rank))

    def tensor(self, dtype: Format, shape: Index, draw: Draw | None = None) -> Tensor:
        """Returns a tensor of values from `draw`, or else of edge values.

        Some have one value, or few, so that there are ties.
        """
        size = math.prod(shape)
        kinds = self.random.choice((1, 3, size, size, size))
        values = [(draw or dtype.edge)(self.random) for _ in range(kinds)]
        if kinds == 1 and not draw and self.chance(0.6):
            values = [
                dtype.round(self.random.choice((0.0, -0.0, 1, -math.inf)[: 3 + is_float(dtype)]))
            ]
        return Tensor(
            dtype, shape, values if kinds == size else self.random.choices(values, k=size)
        )

    def operand(
        self, dtype: Format, shape: Index, draw: Draw | None = None, static: Container[int] = ()
    ) -> Operand:
        return self.given(self.tensor(dtype, shape, draw), static)

    def given(self, tensor: Tensor, static: Container[int] = ()) -> Operand:
        """Returns the tensor as a constant or an argument.

        MLIR's verifier wants the axes in `static` to have static sizes.
        """
        if self.style.random() < self.constant_share:
            return self.constant(tensor)
        sizes = enumerate(self.loosen(tensor.shape))
        return self.argument(tensor, [tensor.shape[i] if i in static else n for i, n in sizes])

    def parameter(self, dtype: Format, *values: Number) -> Operand:
        """Returns an operand that is a constant unless the extension EXT-DYNAMIC is used."""
        tensor = Tensor(dtype.storage, (len(values),), list(values))
        if self.dynamic_parameters and self.style.random() < 0.7:
            return self.argument(tensor, tensor.shape)
        return self.constant(tensor)

    def zero_point(self, dtype: Format) -> Operand:
        has_one = isinstance(dtype, Integer) and dtype.bits == 8 and self.chance(0.7)
        return self.parameter(dtype, dtype.edge(self.random) if has_one else dtype.round(0))

    def constant(self, tensor: Tensor) -> Operand:
        values, result = dense(tensor), tensor_type(tensor.dtype, tensor.shape)
        if not self.plain and tensor.dtype.bits in (8, 16, 32, 64) and self.style.random() < 0.15:
            key = self.fresh()
            self.resources.append(f'{key}: "0x08000000{tensor.data().hex()}"')
            values = f"dense_resource<{key}> : {tensor_type(tensor.dtype.storage, tensor.shape)}"
        return Operand(self.op("const", [], result, values=values).name, result, tensor)

    def shape_constant(self, sizes: Sequence[int]) -> TosaValue:
        values = f"dense<{list(sizes) or ''}> : tensor<{len(sizes)}xindex>"
        return self.op("const_shape", [], f"!tosa.shape<{len(sizes)}>", values=values)

    def loosen(self, shape: Index) -> list[int | str]:
        def is_dynamic(axis: int) -> bool:
            return self.style.random() < 0.5 if self.sizes == "any" else axis == 0

        static = self.sizes == "static"
        return ["?" if not static and is_dynamic(i) else size for i, size in enumerate(shape)]

    def argument(self, tensor: Tensor, sizes: Sequence[int | str]) -> Operand:
        outer = carrier(tensor.dtype)
        operand = Operand(f"%{self.fresh()}", tensor_type(outer, sizes), tensor)
        self.arguments.append(operand)
        if outer == tensor.dtype:
            return operand
        how = "arith.bitcast" if is_float(tensor.dtype) else "arith.trunci"
        inner = self.convert(how, operand, tensor_type(tensor.dtype, sizes))
        return Operand(inner.name, inner.type, tensor)

    def convert(self, how: str, value: TosaValue, to: str) -> TosaValue:
        result = TosaValue(f"%{self.fresh()}", to)
        self.lines.append(f"{result.name} = {how} {value.name} : {value.type} to {to}")
        return result

    def ops(
        self,
        name: str,
        operands: Sequence[TosaValue],
        types: Sequence[str],
        regions: str = "",
        /,
        **attributes: object,
    ) -> list[TosaValue]:
        results = [TosaValue(f"%{self.fresh()}", each) for each in types]
        words = (
            f"{k} = {str(v).lower() if isinstance(v, bool) else v}" for k, v in attributes.items()
        )
        self.lines.append(
            (f"{', '.join(result.name for result in results)} = " if results else "")
            + f'"tosa.{name}"({", ".join(operand.name for operand in operands)}) '
            + (f"<{{{', '.join(words)}}}> " if attributes else "")
            + f"{regions}: ({', '.join(operand.type for operand in operands)})"
            + f" -> ({', '.join(types)})"
        )
        return results

    def op(
        self, name: str, operands: Sequence[TosaValue], result: str, **attributes: object
    ) -> TosaValue:
        return self.ops(name, operands, [result], "", **attributes)[0]

    def result_type(self, dtype: Format, shape: Index) -> str:
        return tensor_type(dtype, self.loosen(shape))

    def expect(self, value: TosaValue, wanted: Expectation) -> None:
        outer = carrier(wanted.dtype)
        if outer != wanted.dtype and not self.plain:
            how = "arith.bitcast" if is_float(wanted.dtype) else "arith.extsi"
            value = self.convert(how, value, value.type.replace(wanted.dtype.name, outer.name))
        self.results.append((value, wanted))

    def check(
        self, name: str, operands: Sequence[TosaValue], wanted: Expectation, **attributes: object
    ) -> None:
        """Writes the op, and expects its result."""
        ranked = self.result_type(wanted.dtype, wanted.shape)
        if self.sizes == "any" and name not in ("rescale", "reshape") and self.style.random() < 0.1:
            unranked = self.op(name, operands, tensor_type(wanted.dtype, "*"), **attributes)
            self.expect(self.convert("tensor.cast", unranked, ranked), wanted)
        else:
            self.expect(self.op(name, operands, ranked, **attributes), wanted)

    def nan_mode(self) -> tuple[bool, str]:
        """Returns whether NaN is ignored, and the attribute that says so."""
        ignores = self.chance(0.5)
        return ignores, f"#tosa.nan_mode<{'IGNORE' if ignores else 'PROPAGATE'}>"


def is_float(dtype: Format) -> bool:
    return isinstance(dtype, Float)


def module_text(cases: Sequence[OpCase]) -> str:
    arguments = [f"{each.name}: {each.type}" for case in cases for each in case.arguments]
    results = [value for case in cases for value, _ in case.results]
    types = ", ".join(result.type for result in results)
    lines = [line for case in cases for line in case.globals]
    lines.append(f"func.func @main({', '.join(arguments)}) -> ({types}) {{")
    for case in cases:
        lines += (f"  {line}" for line in (f"// {case.title}", *case.lines))
    lines += (f"  return {', '.join(result.name for result in results)} : {types}", "}")
    if resources := [each for case in cases for each in case.resources]:
        lines.append(f"{{-# dialect_resources: {{ builtin: {{ {', '.join(resources)} }} }} #-}}")
    return "\n".join(lines) + "\n"
