"""Control flow, variables, and the operators on shapes."""

import math
import operator
from collections.abc import Callable, Sequence

from berth_dev.fuzz.tosa.case import OpCase, TosaValue, dense, tensor_type
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.formats import BOOL, F16, F32, I8, I32, Q8, QU8, U8, Format
from berth_dev.fuzz.tosa.layout import same
from berth_dev.fuzz.tosa.tensors import Expectation, Tensor

CARRIED = (I8, I32, U8, Q8, QU8, F16, F32)


def region(case: OpCase, types: Sequence[str], body: Callable[..., Sequence[TosaValue]]) -> str:
    arguments = [TosaValue(f"%{case.fresh()}", each) for each in types]
    outer, case.lines = case.lines, []
    case.ops("yield", body(*arguments), [])
    inner, case.lines = case.lines, outer
    head = ", ".join(f"{argument.name}: {argument.type}" for argument in arguments)
    return f"{{ ^entry({head}): {' '.join(inner)} }}"


def flip(case: OpCase, value: TosaValue) -> TosaValue:
    return case.op("reverse", [value], value.type, axis="0 : i32")


def flipped(tensor: Tensor) -> Expectation:
    last = tensor.shape[0] - 1
    return Expectation.tabulate(
        tensor.dtype, tensor.shape, lambda at: tensor[last - at[0], *at[1:]]
    )


@operators("cond_if", CARRIED)
def branch(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    test = case.operand(BOOL, (1,) * case.random.randint(0, 2))
    a, b = case.operand(dtype, shape), case.operand(dtype, shape)
    types = [a.type, b.type]
    then = region(case, types, lambda first, _: [flip(case, first)])
    otherwise = region(case, types, lambda _, second: [second])
    result = case.result_type(dtype, shape)
    (y,) = case.ops(name, [test, a, b], [result], f"({then}, {otherwise}) ")
    case.expect(y, flipped(a.tensor) if test.tensor.values[0] else same(b.tensor))


@operators("while_loop", CARRIED)
def loop(case: OpCase, name: str, dtype: Format) -> None:
    shape, unit = case.shape(least_rank=1), (1,) * case.random.randint(0, 2)
    trips = case.random.randrange(5)
    count = case.given(Tensor(I32, unit, [trips]))
    a, b = case.operand(dtype, shape), case.operand(dtype, shape)
    types = [count.type, a.type, b.type]

    def test(left: TosaValue, *_: TosaValue) -> list[TosaValue]:
        zero = case.constant(Tensor(I32, unit, [0]))
        return [case.op("greater", [left, zero], tensor_type(BOOL, unit))]

    def step(left: TosaValue, first: TosaValue, second: TosaValue) -> list[TosaValue]:
        one = case.constant(Tensor(I32, unit, [1]))
        return [case.op("sub", [left, one], left.type), flip(case, second), first]

    regions = f"({region(case, types, test)}, {region(case, types, step)}) "
    _, first, second = case.ops(name, [count, a, b], types, regions)
    # After four steps both are back where they were.
    states = [same(a.tensor), flipped(b.tensor), flipped(a.tensor), same(b.tensor)]
    case.expect(first, states[trips % 4])
    case.expect(second, states[(trips - 1) % 4])


@operators("variable variable_read variable_write", (I8, U8, Q8, F16, F32))
def variable(case: OpCase, name: str, dtype: Format) -> None:
    shape, symbol = case.shape(least_rank=1), f'"{case.fresh()}"'
    initial = case.tensor(dtype, shape)
    has_initial = name != "variable_write"
    case.globals.append(
        f'"tosa.variable"() <{{sym_name = {symbol}, type = {dtype.name},'
        f" var_shape = dense<{list(shape)}> : tensor<{len(shape)}xindex>"
        + (f", initial_value = {dense(initial)}" if has_initial else "")
        + "}> : () -> ()"
    )

    def read(wanted: Tensor) -> None:
        result = case.result_type(dtype, shape)
        case.expect(case.ops("variable_read", [], [result], name=symbol)[0], same(wanted))

    if has_initial:
        read(initial)
    if name != "variable_read":
        x = case.operand(dtype, shape)
        case.ops("variable_write", [x], [], name=symbol)
        read(x.tensor)


ON_SHAPES: dict[str, Callable[..., int]] = {
    "add_shape": operator.add,
    "div_ceil_shape": lambda a, b: -(-a // b),
    "div_floor_shape": operator.floordiv,
    "exp2_shape": lambda a: 1 << a,
    "log2_ceil_shape": lambda a: math.ceil(math.log2(a)),
    "log2_floor_shape": lambda a: math.floor(math.log2(a)),
    "max_shape": max,
    "min_shape": min,
    "mod_shape": operator.mod,
    "mul_shape": operator.mul,
    "sub_shape": operator.sub,
}


@operators(f"const_shape concat_shape slice_shape {' '.join(ON_SHAPES)}", [I8])
def shape_arithmetic(case: OpCase, name: str, dtype: Format) -> None:
    """Tests an op on shapes, whose result is shown as the padding of a vector."""
    a = [case.random.randint(3, 6) for _ in range(2)]
    b = [case.random.randint(1, 3) for _ in range(2)]
    pair = "!tosa.shape<2>"
    if name == "const_shape":
        pads, shape = a, case.shape_constant(a)
    elif name == "concat_shape":
        pads, shape = a, case.op(name, [case.shape_constant([size]) for size in a], pair)
    elif name == "slice_shape":
        window = [case.constant(Tensor(I32, (1,), [each])) for each in (1, 2)]
        pads, shape = [a[1], b[0]], case.op(name, [case.shape_constant(a + b), *window], pair)
    else:
        sides = [a] if "2" in name else [a, b]
        pads = list(map(ON_SHAPES[name], *sides))
        shape = case.op(name, [case.shape_constant(side) for side in sides], pair)
    x, zero = case.given(Tensor(dtype, (1,), [1])), case.constant(Tensor(dtype, (1,), [0]))
    padded = Tensor(dtype, (sum(pads) + 1,), [*[0] * pads[0], 1, *[0] * pads[1]])
    case.check("pad", [x, shape, zero], same(padded))


@operators("dim", (I8, F32))
def dimension(case: OpCase, name: str, dtype: Format) -> None:
    rows, columns = case.shape(rank=2)
    # A reshape can work out only one size as the program runs.
    x = case.operand(dtype, (rows, columns), static=[case.random.randrange(2)])
    sizes = [case.op(name, [x], "!tosa.shape<1>", axis=f"{axis} : i32") for axis in (1, 0)]
    shape = case.op("concat_shape", sizes, "!tosa.shape<2>")
    case.check("reshape", [x, shape], same(x.tensor, (columns, rows)))
