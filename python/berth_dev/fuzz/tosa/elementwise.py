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
    """Operands whose shapes differ in dimensions of size 1."""
    shape = case.shape()
    share = case.random.choice((0, 0.4))
    return [
        case.operand(form, tuple(1 if case.chance(share) else size for size in shape), draw)
        for form, draw in kinds
    ]


def pair(case: OpCase, form: Format) -> list[Operand]:
    operands = broadcast(case, (form, None), (form, None))
    return operands[:1] * 2 if case.chance(0.1) else operands


def each(form: Format, operands: Sequence[Operand], how: Callable[..., Expected]) -> Expectation:
    shapes = (operand.tensor.shape for operand in operands)
    shape: Index = tuple(max(sizes) for sizes in zip(*shapes, strict=True))
    return Expectation.of(form, shape, lambda at: how(*(operand[at] for operand in operands)))


def unless_overflow(form: Format, value: Number) -> Expected:
    """Unsigned integers wrap around."""
    is_signed = isinstance(form, Integer) and form.signed
    return None if is_signed and form.round(value) != value else value


def extreme(values: Sequence[Number], largest: bool, ignores_nan: bool) -> Number:
    numbers = [value for value in values if not math.isnan(value)]
    if not numbers or (len(numbers) < len(values) and not ignores_nan):
        return math.nan
    return max(numbers) if largest else min(numbers)


def either_zero(form: Format, value: Number) -> Expected:
    """Comparisons do not tell the two zeros apart."""
    return Near(value) if is_float(form) else value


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
def binary(case: OpCase, name: str, form: Format) -> None:
    operands = pair(case, form)
    wanted = each(form, operands, lambda a, b: unless_overflow(form, EXACT[name](a, b)))
    case.check(name, operands, wanted)


@operators("equal greater greater_equal", (I32, I64, U8, U32, U64, Q8, *FLOATS))
def comparison(case: OpCase, name: str, form: Format) -> None:
    operands = pair(case, form)
    case.check(name, operands, each(BOOL, operands, EXACT[name]))


@operators("maximum minimum", (I32, I64, U8, U16, U64, Q8, QU8, *FLOATS))
def maximum(case: OpCase, name: str, form: Format) -> None:
    operands = pair(case, form)
    ignores, mode = case.nan_mode()
    largest = name == "maximum"
    wanted = each(form, operands, lambda *both: either_zero(form, extreme(both, largest, ignores)))
    case.check(name, operands, wanted, nan_mode=mode)


@operators("mul", [(I8, I32), (I16, I32), (U8, I32)])
@operators("mul", [(form, form) for form in (I32, I64, U32, *FLOATS)])
def multiply(case: OpCase, name: str, form: Format, result: Format) -> None:
    operands = pair(case, form)
    shift = case.random.choice((0, 0, 1, 7, 30, 31, 32, 63)) if form == I32 else 0

    def product(a: int, b: int) -> Expected:
        if not shift:
            return a * b
        rounded = a * b + (1 << shift - 1)
        return None if rounded > I64.high else unless_overflow(I32, rounded >> shift)

    case.check(name, [*operands, case.parameter(I8, shift)], each(result, operands, product))


@operators("intdiv", (I32, I64))
def divide(case: OpCase, name: str, form: Integer) -> None:
    overflows = case.chance(0.5)

    def dividend(random: Random) -> int:
        return max(form.edge(random), form.low + overflows)

    def divisor(random: Random) -> int:
        value = random.choice((form.edge(random), random.randint(-4, 4)))
        return 1 if value == 0 or (value == -1 and not overflows) else value

    def quotient(a: int, b: int) -> int:
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

    operands = broadcast(case, (form, dividend), (form, divisor))
    case.check(name, operands, each(form, operands, quotient))


@operators("arithmetic_right_shift logical_left_shift logical_right_shift", (*SIGNED, U8, U32))
def shift(case: OpCase, name: str, form: Integer) -> None:
    def amount(random: Random) -> int:
        return random.choice((0, 1, form.bits - 1, random.randrange(form.bits)))

    operands = broadcast(case, (form, None), (form, amount))
    if name == "arithmetic_right_shift":
        rounds = case.chance(0.6)
        wanted = each(form, operands, lambda a, n: a + (rounds << n >> 1) >> n)
        case.check(name, operands, wanted, round=rounds)
    else:
        how = operator.lshift if name == "logical_left_shift" else operator.rshift
        case.check(name, operands, each(form, operands, lambda a, n: how(form.encode(a), n)))


@operators("select", (BOOL, *SIGNED, U8, Q8, *FLOATS))
def select(case: OpCase, name: str, form: Format) -> None:
    operands = broadcast(case, (BOOL, None), (form, None), (form, None))
    if case.chance(0.15):
        operands[2] = operands[1]
    case.check(name, operands, each(form, operands, lambda test, a, b: a if test else b))


@operators("abs", (I32, I64, U8, *FLOATS))
@operators("bitwise_not", (*SIGNED, U8))
@operators("clz", (I32, I64, U32))
@operators("logical_not", [BOOL])
@operators("ceil floor", FLOATS)
def unary(case: OpCase, name: str, form: Format) -> None:
    def whole(how: Callable[[float], int]) -> Callable[[float], float]:
        return lambda x: math.copysign(how(x), x) if math.isfinite(x) else x

    ways: dict[str, Callable[..., Expected]] = {
        "abs": lambda x: unless_overflow(form, abs(x)),
        "bitwise_not": operator.invert,
        "clz": lambda x: form.bits - form.encode(x).bit_length(),
        "logical_not": operator.not_,
        "ceil": whole(math.ceil),
        "floor": whole(math.floor),
    }
    x = case.operand(form, case.shape())
    case.check(name, [x], each(form, [x], ways[name]))


@operators("negate", (*SIGNED, U8, Q8, *FLOATS))
def negate(case: OpCase, name: str, form: Format) -> None:
    def once(value: Number | None, before: Number, after: Number) -> Number | None:
        if value is None or isinstance(form, Float):
            return None if value is None else -value
        return (
            None if form.bits >= 32 and value == form.low else form.saturate(before - value + after)
        )

    x = case.operand(form, case.shape())
    points = [case.zero_point(form), case.zero_point(form)]
    before, after = (point[0,] for point in points)
    if case.chance(0.7):
        case.check(name, [x, *points], each(form, [x], lambda v: once(v, before, after)))
        return
    # Saturation keeps two negations from cancelling.
    first = case.op(name, [x, *points], x.type)
    wanted = each(form, [x], lambda v: once(once(v, before, after), after, before))
    case.check(name, [first, *reversed(points)], wanted)


@operators("clamp", (I8, I16, I32, U8, U16, Q8, Q16, QU8, *FLOATS))
def clamp(case: OpCase, name: str, form: Format) -> None:
    bounds = (form.edge(case.random) for _ in range(2))
    low, high = sorted(0.0 if math.isnan(bound) else bound for bound in bounds)
    x = case.operand(form, case.shape())
    ignores, mode = case.nan_mode()

    def clip(value: Number) -> Expected:
        above = extreme((value, low), True, ignores)
        return either_zero(form, extreme((above, high), False, ignores))

    least, most = (f"{form.literal(bound)} : {form.storage.name}" for bound in (low, high))
    case.check(name, [x], each(form, [x], clip), min_val=least, max_val=most, nan_mode=mode)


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


def within_ulps(form: Float, value: float, ulps: int) -> Near:
    """A result under the least normal number may be flushed to zero."""
    return Near(value, max(ulps * form.epsilon * abs(value), form.tiny / form.epsilon))


@operators(" ".join(FUNCTIONS), FLOATS)
def function(case: OpCase, name: str, form: Float) -> None:
    x = case.operand(form, case.shape())
    if name == "reciprocal" and case.chance(0.3):
        # Rounding and overflow keep two reciprocals from cancelling.
        first = case.op(name, [x], x.type)
        case.check(name, [first], each(form, [x], lambda v: reciprocal(form.round(reciprocal(v)))))
    elif name == "tanh" and case.plain:
        # Near zero the specification bounds only the absolute error, and Arm's model uses that.
        case.check(name, [x], each(form, [x], lambda v: Near(math.tanh(v), 2 * form.epsilon)))
    else:
        case.check(name, [x], each(form, [x], lambda v: within_ulps(form, FUNCTIONS[name](v), 2)))


@operators("pow", FLOATS)
def power(case: OpCase, name: str, form: Float) -> None:
    def base(random: Random) -> float:
        return abs(random.choice((form.moderate(random), 0.0, 1.0, 2.0, form.high)))

    def exponent(random: Random) -> float:
        return random.choice((form.moderate(random), 0.0, 0.5, 1.0, 2.0, -1.0))

    def raised(a: float, b: float) -> Expected:
        return within_ulps(form, math.pow(a, b), 2) if a > 0 or b > 0 else None

    operands = broadcast(case, (form, base), (form, exponent))
    case.check(name, operands, each(form, operands, raised))


@operators("table", [(I8, I8), (I16, I32), (Q8, Q8), (U8, U8)])
def table(case: OpCase, name: str, form: Integer, result: Integer) -> None:
    x = case.operand(form, case.shape())
    size, reach = (256, 256) if form.bits == 8 else (513, 16384)
    entries = [form.round(case.random.randrange(-reach, reach)) for _ in range(size)]

    def look_up(value: int) -> int:
        if form.bits == 8:
            return entries[value - form.low]
        at, fraction = divmod(value - form.low, 128)
        return entries[at] * 128 + (entries[at + 1] - entries[at]) * fraction

    # MLIR's verifier wants the result's sizes to be written as the input's are.
    alike = x.type.replace(form.name, result.name)
    y = case.op(name, [x, case.parameter(form, *entries)], alike)
    case.expect(y, each(result, [x], look_up))
