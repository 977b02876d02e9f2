"""The operators that move elements and compute nothing."""

import math

from berth_dev.fuzz.tosa.case import OpCase, array, tensor_type
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.formats import (
    BOOL,
    F32,
    FLOATS,
    I4,
    I8,
    I32,
    I48,
    I64,
    Q8,
    QU8,
    SIGNED,
    SMALL_FLOATS,
    U8,
    Format,
    Number,
)
from berth_dev.fuzz.tosa.tensors import Expectation, Index, Tensor, with_item

NUMBERS = (*SIGNED, U8, Q8, QU8, *FLOATS, *SMALL_FLOATS)
ALL = (BOOL, *NUMBERS)


def same(tensor: Tensor, shape: Index | None = None) -> Expectation:
    return Expectation(tensor.dtype, tensor.shape if shape is None else shape, list(tensor.values))


@operators("const", (*ALL, I4, I48))
def constant(case: OpCase, name: str, dtype: Format) -> None:
    x = case.constant(case.tensor(dtype, case.shape()))
    case.expect(x, same(x.tensor))


@operators("identity", (*ALL, I4, I48))
def identity(case: OpCase, name: str, dtype: Format) -> None:
    x = case.operand(dtype, case.shape())
    case.check(name, [x], same(x.tensor))


def regroup(case: OpCase, count: int) -> Index:
    """Returns a shape of so many elements."""
    sizes = [1] * case.random.randint(count > 1, 4)
    while count > 1:
        factor = next(n for n in range(2, count + 1) if count % n == 0)
        sizes[case.random.randrange(len(sizes))] *= factor
        count //= factor
    return tuple(sizes)


@operators("reshape", ALL)
def reshape(case: OpCase, name: str, dtype: Format) -> None:
    x = case.operand(dtype, case.shape())
    between, shape = (regroup(case, math.prod(x.tensor.shape)) for _ in range(2))
    first = [x, case.shape_constant(between)]
    source = case.op(name, first, case.result_type(dtype, between)) if case.chance(0.3) else x
    sizes = shape
    if shape and not case.plain and case.style.random() < 0.4:
        sizes = with_item(shape, case.style.randrange(len(shape)), -1)
    case.check(name, [source, case.shape_constant(sizes)], same(x.tensor, shape))


@operators("concat", ALL)
def concatenate(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    axis = case.random.randrange(len(shape))
    sizes = [case.random.randint(1, 3) for _ in range(case.random.randint(1, 3))]
    parts = [case.operand(dtype, with_item(shape, axis, size)) for size in sizes]
    places = [(part, i) for part, size in zip(parts, sizes, strict=True) for i in range(size)]

    def element(at: Index) -> Number:
        part, i = places[at[axis]]
        return part[with_item(at, axis, i)]

    wanted = Expectation.tabulate(dtype, with_item(shape, axis, sum(sizes)), element)
    if len(parts) == 3 and case.chance(0.5):
        inner = case.result_type(dtype, with_item(shape, axis, sum(sizes[1:])))
        rest = case.op(name, parts[1:], inner, axis=f"{axis} : i32")
        case.check(name, [parts[0], rest], wanted, axis=f"{axis} : i32")
    else:
        case.check(name, parts, wanted, axis=f"{axis} : i32")


@operators("pad", ALL)
def pad(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    x = case.operand(dtype, shape)
    pads = [case.random.choice((0, 0, 1, 2)) for _ in range(2 * len(shape))]
    filler = case.tensor(dtype, (1,))

    def element(at: Index) -> Number:
        inner = [i - low for i, low in zip(at, pads[::2], strict=True)]
        inside = all(0 <= i < size for i, size in zip(inner, shape, strict=True))
        return x[inner] if inside else filler[0,]

    after = tuple(size + sum(pads[2 * i : 2 * i + 2]) for i, size in enumerate(shape))
    value = case.argument(filler, (1,)) if case.dynamic_parameters else case.constant(filler)
    case.check(
        name, [x, case.shape_constant(pads), value], Expectation.tabulate(dtype, after, element)
    )


@operators("reverse", ALL)
def reverse(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    axis = case.random.randrange(len(shape))
    x = case.operand(dtype, shape)
    last = shape[axis] - 1
    wanted = Expectation.tabulate(dtype, shape, lambda at: x[with_item(at, axis, last - at[axis])])
    case.check(name, [x], wanted, axis=f"{axis} : i32")


@operators("slice", ALL)
def take_slice(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    x = case.operand(dtype, shape)
    single = case.chance(0.3)
    sizes = tuple(1 if single else case.random.randint(1, size) for size in shape)
    start = [case.random.randint(0, whole - part) for whole, part in zip(shape, sizes, strict=True)]
    wanted = Expectation.tabulate(
        dtype, sizes, lambda at: x[list(map(sum, zip(at, start, strict=True)))]
    )
    # MLIR takes -1 for all that is left of an axis.
    left = [whole - first for whole, first in zip(shape, start, strict=True)]
    short = not case.plain and case.style.random() < 0.3
    given = [-1 if short and size == rest else size for size, rest in zip(sizes, left, strict=True)]
    case.check(name, [x, case.shape_constant(start), case.shape_constant(given)], wanted)


@operators("tile", ALL)
def tile(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    x = case.operand(dtype, shape)
    times = [case.random.choice((1, 1, 2, 3)) for _ in shape]
    wanted = Expectation.tabulate(
        dtype,
        tuple(map(math.prod, zip(shape, times, strict=True))),
        lambda at: x[[i % size for i, size in zip(at, shape, strict=True)]],
    )
    case.check(name, [x, case.shape_constant(times)], wanted)


@operators("transpose", ALL)
def transpose(case: OpCase, name: str, dtype: Format) -> None:
    shape = case.shape(least_rank=1)
    x = case.operand(dtype, shape)
    order = case.random.sample(range(len(shape)), len(shape))
    wanted = Expectation.tabulate(
        dtype,
        tuple(shape[axis] for axis in order),
        lambda at: x[[at[order.index(axis)] for axis in range(len(shape))]],
    )
    case.check(name, [x], wanted, perms=array(order, 32))


@operators("gather scatter", [*((dtype, I32) for dtype in NUMBERS), (I8, I64), (F32, I64)])
def gather(case: OpCase, name: str, dtype: Format, index: Format) -> None:
    batch, rows, channels = shape = case.shape(rank=3)
    x = case.operand(dtype, shape)
    count = case.random.randint(1, 4 if name == "gather" else rows)
    choose = case.random.choices if name == "gather" else case.random.sample
    chosen = [choose(range(rows), k=count) for _ in range(batch)]
    places = case.given(Tensor(index, (batch, count), [row for item in chosen for row in item]))
    picked = (batch, count, channels)
    if name == "gather":
        wanted = Expectation.tabulate(
            dtype, picked, lambda at: x[at[0], chosen[at[0]][at[1]], at[2]]
        )
        case.check(name, [x, places], wanted)
        return
    new = case.operand(dtype, picked)

    def element(at: Index) -> Number:
        n, row, c = at
        return new[n, chosen[n].index(row), c] if row in chosen[n] else x[at]

    case.check(name, [x, places, new], Expectation.tabulate(dtype, shape, element))
    case.expect(case.op("identity", [x], tensor_type(dtype, shape)), same(x.tensor))
