"""Layers that read by `tensor.extract`, where no indexing map shows which elements they need."""

from collections.abc import Sequence

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.networks.builder import Access, Builder, whole
from berth_dev.fuzz.networks.graph import Shape, SsaValue
from berth_dev.fuzz.networks.layers.elementwise import combine
from berth_dev.fuzz.networks.layers.views import resized, static_dim
from berth_dev.fuzz.networks.scalars import Body


def _gather(
    b: Builder,
    x: SsaValue,
    shape: Shape,
    body: Body,
    moved: dict[int, str],
    inputs: Sequence[Access],
) -> SsaValue:
    """Reads `x` at the result's own indices, except for those in `moved`."""
    indices = [moved.get(dim) or body.index(dim) for dim in range(x.rank)]
    element = body.line(f"tensor.extract {x}[{commas(indices)}] : {x.type}")
    return b.generic(inputs, [whole(b.empty(shape, x.element))], body, [element], x.bound)[0]


def upsample(b: Builder, x: SsaValue) -> SsaValue:
    body, shape, moved = Body("index"), x.shape, {}
    for dim in sorted({static_dim(b, x), static_dim(b, x)}):
        shape = resized(shape, dim, 2 * shape[dim])
        moved[dim] = body.op("arith.divui", body.index(dim), 2)
    return _gather(b, x, shape, body, moved, [])


def reverse(b: Builder, x: SsaValue) -> SsaValue:
    dim, body = static_dim(b, x, 2), Body("index")
    mirrored = body.arith("sub", x.shape[dim] - 1, body.index(dim))
    y = _gather(b, x, x.shape, body, {dim: mirrored}, [])
    return combine(b, x, y, "sub") if b.chance(0.4) else y


def lookup(b: Builder, x: SsaValue) -> SsaValue:
    """Picks rows by a tensor of indices: those of `x`, or those of an argument to add to `x`."""
    dim, body = static_dim(b, x, 2), Body("index")
    is_table = b.chance(0.5)
    table = b.argument(resized(x.shape, dim, 8), x.element) if is_table else x
    count = x.shape[dim] if is_table else b.random.randint(3, 20)
    row = body.op("arith.remui", body.cast("%a0", "i32", "index"), table.shape[dim])
    rows = b.argument((count,), "i32")
    y = _gather(b, table, resized(x.shape, dim, count), body, {dim: row}, [(rows, [dim])])
    return combine(b, x, y) if is_table else y
