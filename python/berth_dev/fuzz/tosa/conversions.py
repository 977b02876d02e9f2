"""The operators that change the type of elements."""

import math
from itertools import permutations, product
from random import Random

from berth_dev.fuzz.tosa.case import OpCase
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.elementwise import each, unless_overflow
from berth_dev.fuzz.tosa.formats import (
    BOOL,
    F16,
    F32,
    FLOATS,
    I8,
    I16,
    I32,
    I48,
    I64,
    Q8,
    Q16,
    Q32,
    QU8,
    SMALL_FLOATS,
    U8,
    U16,
    U32,
    Float,
    Format,
    Integer,
    Number,
)
from berth_dev.fuzz.tosa.tensors import Expectation, Expected, Index

INTEGERS = (I8, I16, I32)
BOTH_WAYS: list[tuple[Format, Format]] = [
    *product(INTEGERS, FLOATS),
    *product(SMALL_FLOATS, FLOATS),
    *product((U8, U16, U32), (BOOL, I8, I32, I64)),
    *product((U8, U16, U32), (F16, F32)),
    (U8, U16),
    (I32, I64),
    (I32, I48),
    (I64, F32),
    (BOOL, F32),
    (Q8, I32),
    (QU8, I32),
]
CASTS: list[tuple[Format, Format]] = [
    *permutations((BOOL, *INTEGERS), 2),
    *permutations(FLOATS, 2),
    *permutations(SMALL_FLOATS, 2),
    *BOTH_WAYS,
    *((b, a) for a, b in BOTH_WAYS),
    (F32, F32),
]


@operators("cast", CASTS)
def cast(case: OpCase, name: str, source: Format, result: Format) -> None:
    def convert(value: Number) -> Expected:
        if result == BOOL:
            return value != 0
        if isinstance(result, Float) or isinstance(source, Integer):
            return value
        if math.isnan(value):
            return None
        return result.saturate(round(value) if math.isfinite(value) else value)

    x = case.operand(source, case.shape())
    case.check(name, [x], each(result, [x], convert))


def scale(value: int, multiplier: int, shift: int, rounds_twice: bool = False) -> int:
    half = 1 << shift - 1
    if rounds_twice and shift > 31:
        half += 1 << 30 if value >= 0 else -(1 << 30)
    return value * multiplier + half >> shift


def draw_scale(case: OpCase, bits: int, least_shift: int) -> tuple[int, int]:
    """Returns a multiplier and a shift. A power of two gives ties."""
    random = case.random
    multiplier = random.choice((1 << bits - 2, (1 << bits - 1) - 1, random.getrandbits(bits - 1)))
    shift = random.choice((2, 31, 32, 62, *(bits + random.randint(-3, 9) for _ in range(6))))
    return 0 if case.chance(0.03) else multiplier, max(shift, least_shift)


@operators("rescale", product((I8, I16, I32, I48), INTEGERS))
@operators("rescale", [(U8, I8), (I8, U8), (U8, I16), (I16, U8), (U16, I16), (I16, U16)])
@operators("rescale", [(Q32, Q8), (Q8, Q32), (Q16, Q8), (QU8, Q8), (Q8, QU8)])
def rescale(case: OpCase, name: str, source: Integer, result: Integer) -> None:
    # Attributes can say that a signless type holds unsigned numbers.
    read, written = source, result
    if source in (I8, I16) and result in (I8, I16) and case.chance(0.5):
        if case.chance(0.5):
            read = Integer(source.bits, signed=False)
        else:
            written = Integer(result.bits, signed=False)

    def zero_point(dtype: Integer) -> int:
        if dtype.bits == 8:
            return dtype.edge(case.random)
        return 0 if dtype.signed else case.random.choice((0, 32768))

    scale32 = source != I48 and case.chance(0.7)
    mode = case.random.choice(("SINGLE", "DOUBLE", "DOUBLE", "INEXACT")) if scale32 else "SINGLE"
    # Berth rounds once in this mode. Arm's model, which the plain cases are for, may not.
    if case.plain and mode == "INEXACT":
        mode = "SINGLE"
    per_channel = case.chance(0.5)
    shape = case.shape(least_rank=per_channel)
    size = case.random.choice((source.bits, min(source.bits, 12)))
    static = [len(shape) - 1] * per_channel
    x = case.operand(source, shape, lambda r: source.edge(r) >> source.bits - size, static)
    before, after = zero_point(read), zero_point(written)
    least_shift = size + 2 if scale32 else 2
    channels = range(shape[-1] if per_channel else 1)
    scales = [draw_scale(case, 32 if scale32 else 16, least_shift) for _ in channels]

    def element(at: Index) -> Expected:
        multiplier, shift = scales[at[-1] if per_channel else 0]
        value = read.round(x[at]) - before
        if scale32 and not -(1 << shift - 1) <= value < 1 << shift - 1:
            return None
        scaled = scale(value, multiplier, shift, mode == "DOUBLE")
        if None in (unless_overflow(I32, scaled), unless_overflow(I32, scaled + after)):
            return None
        return written.saturate(scaled + after)

    case.check(
        name,
        [
            x,
            case.parameter(I32 if scale32 else I16, *(multiplier for multiplier, _ in scales)),
            case.parameter(I8, *(shift for _, shift in scales)),
            case.parameter(source, source.round(before)),
            case.parameter(result, result.round(after)),
        ],
        Expectation.tabulate(result, shape, element),
        scale32=scale32,
        rounding_mode=f"#tosa.rounding_mode<{mode}_ROUND>",
        per_channel=per_channel,
        input_unsigned=not read.signed,
        output_unsigned=not written.signed,
    )


@operators("apply_scale", (I32, I48))
def apply_scale(case: OpCase, name: str, dtype: Integer) -> None:
    """Tests MLIR's own op, which the specification has as a function."""
    shape = case.shape()
    case.sizes = "static"

    def shift(random: Random) -> int:
        return random.choice((31, 32, 33, 40, 62))

    operands = [
        case.operand(dtype, shape, lambda random: I32.edge(random) >> 1),
        case.operand(I32, shape, lambda random: I32.edge(random) % (1 << 31)),
        case.operand(I8, shape, shift),
    ]
    mode = case.random.choice(("SINGLE", "DOUBLE"))
    wanted = each(I32, operands, lambda a, b, n: scale(a, b, n, mode == "DOUBLE"))
    case.check(name, operands, wanted, rounding_mode=f"#tosa.rounding_mode<{mode}_ROUND>")
