"""The operators that reduce one axis."""

import math
from collections.abc import Callable

from berth_dev.fuzz.tosa.case import Draw, OpCase
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.elementwise import either_zero, extreme
from berth_dev.fuzz.tosa.formats import (
    BF16,
    BOOL,
    F32,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    Q8,
    SIGNED,
    SMALL_FLOATS,
    U8,
    U32,
    Float,
    Format,
    Number,
)
from berth_dev.fuzz.tosa.sums import summand, total
from berth_dev.fuzz.tosa.tensors import Expectation, Expected, Near, with_item


def reduce(
    case: OpCase,
    name: str,
    dtypes: tuple[Format, Format],
    draw: Draw | None,
    how: Callable[[list[Number]], Expected],
    **attributes: object,
) -> None:
    shape = case.shape(least_rank=1)
    axis = case.random.randrange(len(shape))
    x = case.operand(dtypes[0], shape, draw)
    wanted = Expectation.tabulate(
        dtypes[1],
        with_item(shape, axis, 1),
        lambda at: how([x[with_item(at, axis, i)] for i in range(shape[axis])]),
    )
    if name == "argmax":
        wanted.shape = shape[:axis] + shape[axis + 1 :]
    case.check(name, [x], wanted, axis=f"{axis} : i32", **attributes)


@operators("reduce_all reduce_any", [BOOL])
def logical(case: OpCase, name: str, dtype: Format) -> None:
    reduce(case, name, (dtype, dtype), None, all if name == "reduce_all" else any)


@operators("reduce_max reduce_min", (*SIGNED, U8, U32, Q8, *FLOATS))
def extremes(case: OpCase, name: str, dtype: Format) -> None:
    ignores, mode = case.nan_mode()

    def pick(row: list[Number]) -> Expected:
        return either_zero(dtype, extreme(row, name == "reduce_max", ignores))

    reduce(case, name, (dtype, dtype), None, pick, nan_mode=mode)


@operators("argmax", [(dtype, I32) for dtype in (I8, I16, U8, Q8, *FLOATS, *SMALL_FLOATS)])
@operators("argmax", [(dtype, I64) for dtype in (I32, I64, F32)])
def argmax(case: OpCase, name: str, dtype: Format, result: Format) -> None:
    ignores, mode = case.nan_mode()

    def first(row: list[Number]) -> int:
        best = extreme(row, True, ignores)
        return next(i for i, x in enumerate(row) if x == best or math.isnan(x) and math.isnan(best))

    reduce(case, name, (dtype, result), None, first, nan_mode=mode)


@operators("reduce_sum", (I32, I64, U32, *FLOATS))
def add_up(case: OpCase, name: str, dtype: Format) -> None:
    accumulator = F32 if dtype == BF16 else dtype
    reduce(
        case, name, (dtype, dtype), summand(case, dtype), lambda row: total(row, accumulator, dtype)
    )


@operators("reduce_product", FLOATS)
def multiply_up(case: OpCase, name: str, dtype: Float) -> None:
    draw = summand(case, dtype)

    def product(row: list[Number]) -> Near:
        return Near(math.prod(row), len(row) * dtype.epsilon * abs(math.prod(row)))

    def factor(value: Number) -> float:
        """Returns a number close to 1, so that no order of the products overflows."""
        return dtype.round(math.copysign(0.75 + abs(value) / 8, value) if value else value)

    reduce(case, name, (dtype, dtype), lambda random: factor(draw(random)), product)
