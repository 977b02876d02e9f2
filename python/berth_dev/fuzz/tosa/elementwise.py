"""The elementwise operators and the activations."""

import math
import operator
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from berth_dev.fuzz.tosa.case import Draw, OpCase, Operand, is_float
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.formats import (
    BOOL,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    Q8,
    Q16,
    Q32,
    QU8,
    SIGNED,
    U8,
    U16,
    U32,
    U64,
    Float,
    Format,
    Integer,
    Number,
)
from berth_dev.fuzz.tosa.tensors import Expectation, Expected, Index, Near


def broadcast(case: OpCase, *kinds: tuple[Format, Draw | None]) -> list[Operand]:
    """Returns operands whose shapes differ in dimensions of size 1."""
    shape = case.shape()
    share = case.random.choice((0, 0.4))
    return [
        case.operand(dtype, tuple(1 if case.chance(share) else size for size in shape), draw)
        for dtype, draw in kinds
    ]


def pair(case: OpCase, dtype: Format) -> list[Operand]:
    operands = broadcast(case, (dtype, None), (dtype, None))
    return operands[:1] * 2 if case.chance(0.1) else operands


def each(dtype: Format, operands: Sequence[Operand], how: Callable[..., Expected]) -> Expectation:
    shapes = (operand.tensor.shape for operand in operands)
    shape: Index = tuple(max(sizes) for sizes in zip(*shapes, strict=True))
    return Expectation.tabulate(
        dtype, shape, lambda at: how(*(operand[at] for operand in operands))
    )


def unless_overflow(dtype: Format, value: Number) -> Expected:
    """Returns the value, or None if it overflows. Unsigned integers wrap around."""
    is_signed = isinstance(dtype, Integer) and dtype.signed
    return None if is_signed and dtype.round(value) != value else value


def extreme(values: Sequence[Number], largest: bool, ignores_nan: bool) -> Number:
    numbers = [value for value in values if not math.isnan(value)]
    if not numbers or (len(numbers) < len(values) and not ignores_nan):
        return math.nan
    return max(numbers) if largest else min(numbers)


def either_zero(dtype: Format, value: Number) -> Expected:
    """Allows either sign of a zero, since comparisons do not tell the two apart."""
    return Near(value) if is_float(dtype) else value


EXACT: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "logical_and": operator.and_,
    "logical_or": operator.or_,
    "logical_xor": operator.xor,
    "equal": operator.eq,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}


@operators("add sub", (I32, I64, U8, U32, Q32, *FLOATS))
@operators("bitwise_and bitwise_or bitwise_xor", (*SIGNED, U8, U64))
@operators("logical_and logical_or logical_xor", [BOOL])
def binary(case: OpCase, name: str, dtype: Format) -> None:
    operands = pair(case, dtype)
    wanted = each(dtype, operands, lambda a, b: unless_overflow(dtype, EXACT[name](a, b)))
    case.check(name, operands, wanted)


@operators("equal greater greater_equal", (I32, I64, U8, U32, U64, Q8, *FLOATS))
def comparison(case: OpCase, name: str, dtype: Format) -> None:
    operands = pair(case, dtype)
    case.check(name, operands, each(BOOL, operands, EXACT[name]))


@operators("maximum minimum", (I32, I64, U8, U16, U64, Q8, QU8, *FLOATS))
def maximum(case: OpCase, name: str, dtype: Format) -> None:
    operands = pair(case, dtype)
    ignores, mode = case.nan_mode()
    largest = name == "maximum"
    wanted = each(
        dtype, operands, lambda *both: either_zero(dtype, extreme(both, largest, ignores))
    )
    case.check(name, operands, wanted, nan_mode=mode)


@operators("mul", [(I8, I32), (I16, I32), (U8, I32)])
@operators("mul", [(dtype, dtype) for dtype in (I32, I64, U32, *FLOATS)])
def multiply(case: OpCase, name: str, dtype: Format, result: Format) -> None:
    operands = pair(case, dtype)
    shift = case.random.choice((0, 0, 1, 7, 30, 31, 32, 63)) if dtype == I32 else 0

    def product(a: int, b: int) -> Expected:
        if not shift:
            return a * b
        rounded = a * b + (1 << shift - 1)
        return None if rounded > I64.high else unless_overflow(I32, rounded >> shift)

    case.check(name, [*operands, case.parameter(I8, shift)], each(result, operands, product))


@operators("intdiv", (I32, I64))
def divide(case: OpCase, name: str, dtype: Integer) -> None:
    overflows = case.chance(0.5)

    def dividend(random: Random) -> int:
        return max(dtype.edge(random), dtype.low + overflows)

    def divisor(random: Random) -> int:
        value = random.choice((dtype.edge(random), random.randint(-4, 4)))
        return 1 if value == 0 or (value == -1 and not overflows) else value

    def quotient(a: int, b: int) -> int:
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

    operands = broadcast(case, (dtype, dividend), (dtype, divisor))
    case.check(name, operands, each(dtype, operands, quotient))


@operators("arithmetic_right_shift logical_left_shift logical_right_shift", (*SIGNED, U8, U32))
def shift(case: OpCase, name: str, dtype: Integer) -> None:
    def amount(random: Random) -> int:
        return random.choice((0, 1, dtype.bits - 1, random.randrange(dtype.bits)))

    operands = broadcast(case, (dtype, None), (dtype, amount))
    if name == "arithmetic_right_shift":
        rounds = case.chance(0.6)
        wanted = each(dtype, operands, lambda a, n: a + (rounds << n >> 1) >> n)
        case.check(name, operands, wanted, round=rounds)
    else:
        how = operator.lshift if name == "logical_left_shift" else operator.rshift
        case.check(name, operands, each(dtype, operands, lambda a, n: how(dtype.encode(a), n)))


@operators("select", (BOOL, *SIGNED, U8, Q8, *FLOATS))
def select(case: OpCase, name: str, dtype: Format) -> None:
    operands = broadcast(case, (BOOL, None), (dtype, None), (dtype, None))
    if case.chance(0.15):
        operands[2] = operands[1]
    case.check(name, operands, each(dtype, operands, lambda test, a, b: a if test else b))


@operators("abs", (I32, I64, U8, *FLOATS))
@operators("bitwise_not", (*SIGNED, U8))
@operators("clz", (I32, I64, U32))
@operators("logical_not", [BOOL])
@operators("ceil floor", FLOATS)
def unary(case: OpCase, name: str, dtype: Format) -> None:
    def whole(how: Callable[[float], int]) -> Callable[[float], float]:
        return lambda x: math.copysign(how(x), x) if math.isfinite(x) else x

    ways: dict[str, Callable[..., Expected]] = {
        "abs": lambda x: unless_overflow(dtype, abs(x)),
        "bitwise_not": operator.invert,
        "clz": lambda x: dtype.bits - dtype.encode(x).bit_length(),
        "logical_not": operator.not_,
        "ceil": whole(math.ceil),
        "floor": whole(math.floor),
    }
    x = case.operand(dtype, case.shape())
    case.check(name, [x], each(dtype, [x], ways[name]))


@operators("negate", (*SIGNED, U8, Q8, *FLOATS))
def negate(case: OpCase, name: str, dtype: Format) -> None:
    def once(value: Number | None, before: Number, after: Number) -> Number | None:
        if value is None or isinstance(dtype, Float):
            return None if value is None else -value
        return (
            None
            if dtype.bits >= 32 and value == dtype.low
            else dtype.saturate(before - value + after)
        )

    x = case.operand(dtype, case.shape())
    points = [case.zero_point(dtype), case.zero_point(dtype)]
    before, after = (point[0,] for point in points)
    if case.chance(0.7):
        case.check(name, [x, *points], each(dtype, [x], lambda v: once(v, before, after)))
        return
    # Saturation keeps two negations from cancelling.
    first = case.op(name, [x, *points], x.type)
    wanted = each(dtype, [x], lambda v: once(once(v, before, after), after, before))
    case.check(name, [first, *reversed(points)], wanted)


@operators("clamp", (I8, I16, I32, U8, U16, Q8, Q16, QU8, *FLOATS))
def clamp(case: OpCase, name: str, dtype: Format) -> None:
    bounds = (dtype.edge(case.random) for _ in range(2))
    low, high = sorted(0.0 if math.isnan(bound) else bound for bound in bounds)
    x = case.operand(dtype, case.shape())
    ignores, mode = case.nan_mode()

    def clip(value: Number) -> Expected:
        above = extreme((value, low), True, ignores)
        return either_zero(dtype, extreme((above, high), False, ignores))

    min_text, max_text = (f"{dtype.literal(bound)} : {dtype.storage.name}" for bound in (low, high))
    case.check(name, [x], each(dtype, [x], clip), min_val=min_text, max_val=max_text, nan_mode=mode)


def reciprocal(x: float) -> float:
    return 1 / x if x else math.copysign(math.inf, x)


def exp(x: float) -> float:
    return math.inf if x > 700 else math.exp(x)


FUNCTIONS: dict[str, Callable[[float], float]] = {
    "cos": lambda x: math.cos(x) if math.isfinite(x) else math.nan,
    "erf": math.erf,
    "exp": exp,
    "log": lambda x: math.log(x) if x > 0 else -math.inf if x == 0 else math.nan,
    "reciprocal": reciprocal,
    "rsqrt": lambda x: reciprocal(math.sqrt(x)) if x >= 0 else math.nan,
    "sigmoid": lambda x: 1 / (1 + exp(-x)),
    "sin": lambda x: math.sin(x) if math.isfinite(x) else math.nan,
    "tanh": math.tanh,
}


def within_ulps(dtype: Float, value: float, ulps: int) -> Near:
    """Allows an error of so many units in the last place.

    A result under the least normal number may be flushed to zero.
    """
    return Near(value, max(ulps * dtype.epsilon * abs(value), dtype.tiny / dtype.epsilon))


@operators(" ".join(FUNCTIONS), FLOATS)
def function(case: OpCase, name: str, dtype: Float) -> None:
    x = case.operand(dtype, case.shape())
    if name == "reciprocal" and case.chance(0.3):
        # Rounding and overflow keep two reciprocals from cancelling.
        first = case.op(name, [x], x.type)
        case.check(
            name, [first], each(dtype, [x], lambda v: reciprocal(dtype.round(reciprocal(v))))
        )
    elif name == "tanh" and case.plain:
        # Near zero the specification bounds only the absolute error, and Arm's model uses that.
        case.check(name, [x], each(dtype, [x], lambda v: Near(math.tanh(v), 2 * dtype.epsilon)))
    else:
        case.check(name, [x], each(dtype, [x], lambda v: within_ulps(dtype, FUNCTIONS[name](v), 2)))


@operators("pow", FLOATS)
def power(case: OpCase, name: str, dtype: Float) -> None:
    def base(random: Random) -> float:
        return abs(random.choice((dtype.moderate(random), 0.0, 1.0, 2.0, dtype.high)))

    def exponent(random: Random) -> float:
        return random.choice((dtype.moderate(random), 0.0, 0.5, 1.0, 2.0, -1.0))

    def raised(a: float, b: float) -> Expected:
        return within_ulps(dtype, math.pow(a, b), 2) if a > 0 or b > 0 else None

    operands = broadcast(case, (dtype, base), (dtype, exponent))
    case.check(name, operands, each(dtype, operands, raised))


@operators("table", [(I8, I8), (I16, I32), (Q8, Q8), (U8, U8)])
def table(case: OpCase, name: str, dtype: Integer, result: Integer) -> None:
    x = case.operand(dtype, case.shape())
    size, reach = (256, 256) if dtype.bits == 8 else (513, 16384)
    entries = [dtype.round(case.random.randrange(-reach, reach)) for _ in range(size)]

    def look_up(value: int) -> int:
        if dtype.bits == 8:
            return entries[value - dtype.low]
        at, fraction = divmod(value - dtype.low, 128)
        return entries[at] * 128 + (entries[at + 1] - entries[at]) * fraction

    # MLIR's verifier wants the result's sizes to be written as the input's are.
    alike = x.type.replace(dtype.name, result.name)
    y = case.op(name, [x, case.parameter(dtype, *entries)], alike)
    case.expect(y, each(result, [x], look_up))
