"""Layers that only rearrange: transposes, broadcasts, reshapes and slices."""

import math
from collections.abc import Sequence
from itertools import count, islice

from berth_dev.fuzz.networks.builder import Builder, need, whole
from berth_dev.fuzz.networks.graph import DYNAMIC, Shape, SsaValue, tensor_type, typed
from berth_dev.fuzz.networks.scalars import Body

MAX_DIMENSIONS = 5


def static_dim(b: Builder, x: SsaValue, least: int = 1) -> int:
    dims = [dim for dim, size in enumerate(x.shape) if size >= least]
    need(dims)
    return b.random.choice(dims)


def resized(shape: Shape, dim: int, *sizes: int) -> Shape:
    """Returns the shape with any number of extents in the place of one."""
    return (*shape[:dim], *sizes, *shape[dim + 1 :])


def permute(b: Builder, x: SsaValue, order: Sequence[int]) -> SsaValue:
    out = b.empty(tuple(x.shape[dim] for dim in order), x.element)
    if b.chance(0.25):
        return b.generic([whole(x)], [(out, order)], Body(x.element), ["%a0"], x.bound)[0]
    text = f"linalg.transpose ins({typed([x])}) outs({typed([out])}) permutation = {list(order)}"
    return b.op(text, out.shape, x.element, x.bound)


def spread(b: Builder, x: SsaValue, shape: Shape, kept: Sequence[int]) -> SsaValue:
    """Broadcasts `x`, whose dimensions become those that `kept` lists."""
    out = b.empty(shape, x.element)
    if b.chance(0.3):
        return b.generic([(x, kept)], [whole(out)], Body(x.element), ["%a0"], x.bound)[0]
    added = [dim for dim in range(len(shape)) if dim not in kept]
    text = f"linalg.broadcast ins({typed([x])}) outs({typed([out])}) dimensions = {added}"
    return b.op(text, shape, x.element, x.bound)


def _groups(rank: int, dim: int, length: int) -> list[list[int]]:
    dims = count()
    return [list(islice(dims, length if group == dim else 1)) for group in range(rank)]


def merge(b: Builder, x: SsaValue, dim: int, length: int = 2) -> SsaValue:
    """Collapses `length` dimensions from `dim` on."""
    merged = x.shape[dim : dim + length]
    need(DYNAMIC not in merged)
    shape = (*x.shape[:dim], math.prod(merged), *x.shape[dim + length :])
    groups, result = _groups(len(shape), dim, length), tensor_type(shape, x.element)
    text = f"tensor.collapse_shape {x} {groups} : {x.type} into {result}"
    return b.op(text, shape, x.element, x.bound)


def split(b: Builder, x: SsaValue, dim: int, outer: int) -> SsaValue:
    """Expands a dimension into two, of which the first has the extent `outer`."""
    shape = resized(x.shape, dim, outer, x.shape[dim] // outer)
    text = (
        f"tensor.expand_shape {x} {_groups(x.rank, dim, 2)} output_shape {b.extents(shape)}"
        f" : {x.type} into {tensor_type(shape, x.element)}"
    )
    return b.op(text, shape, x.element, x.bound)


def divisor(b: Builder, size: int) -> int:
    """Returns a divisor of `size`: seldom 1 or `size` itself, if there is another."""
    need(size != DYNAMIC)
    proper = [number for number in range(2, size) if size % number == 0]
    return b.random.choice(proper if proper and b.chance(0.9) else [1, size])


def window(b: Builder, x: SsaValue) -> tuple[Shape, str]:
    """Returns a random part of `x`: its shape, and its offsets, sizes and strides as text."""
    offsets, sizes, strides = [0] * x.rank, list(x.shape), [1] * x.rank
    for dim in sorted({static_dim(b, x, 2) for _ in range(b.random.randint(1, 3))}):
        strides[dim] = b.random.choice([1, 1, 1, 2, 3])
        largest = (x.shape[dim] - 1) // strides[dim] + 1
        sizes[dim] = 1 if b.chance(0.15) else b.random.randint((largest + 1) // 2, largest)
        offsets[dim] = b.random.randint(0, x.shape[dim] - 1 - (sizes[dim] - 1) * strides[dim])
    return tuple(sizes), f"{offsets} {b.extents(tuple(sizes))} {strides}"


def without_ones(b: Builder, shape: Shape) -> Shape:
    """Returns, half of the time, the shape of a slice that reduces the rank."""
    reduced = tuple(size for size in shape if size != 1)
    return reduced if reduced and b.chance(0.5) else shape


def extract(b: Builder, x: SsaValue, where: str, shape: Shape) -> SsaValue:
    text = f"tensor.extract_slice {x}{where} : {x.type} to {tensor_type(shape, x.element)}"
    return b.op(text, shape, x.element, x.bound)


def transpose(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank > 1)
    return permute(b, x, b.random.sample(range(x.rank), x.rank))


def broadcast(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank < MAX_DIMENSIONS)
    dim = b.random.randint(0, x.rank)
    shape = (*x.shape[:dim], b.random.randint(1, 5 if x.rank > 2 else 19), *x.shape[dim:])
    return spread(b, x, shape, [kept for kept in range(len(shape)) if kept != dim])


def collapse(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank > 1)
    length = b.random.randint(2, min(3, x.rank))
    return merge(b, x, b.random.randint(0, x.rank - length), length)


def expand(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank < MAX_DIMENSIONS)
    dim = static_dim(b, x)
    return split(b, x, dim, divisor(b, x.shape[dim]))


def reshape(b: Builder, x: SsaValue) -> SsaValue:
    return expand(b, collapse(b, x))


def take_slice(b: Builder, x: SsaValue) -> SsaValue:
    shape, where = window(b, x)
    return extract(b, x, where, without_ones(b, shape))


def shuffle(b: Builder, x: SsaValue) -> SsaValue:
    """Adds ShuffleNet's exchange of channels, along any dimension."""
    dim = static_dim(b, x, 4)
    parts = split(b, x, dim, divisor(b, x.shape[dim]))
    order = [*range(dim), dim + 1, dim, *range(dim + 2, parts.rank)]
    return merge(b, permute(b, parts, order), dim)
