"""Reductions, and the normalizations that are made of them."""

import math

from berth_dev.fuzz.networks.builder import Access, Builder, need, whole
from berth_dev.fuzz.networks.graph import SsaValue, block, typed, volume
from berth_dev.fuzz.networks.layers.elementwise import within
from berth_dev.fuzz.networks.scalars import Body


def reduced(b: Builder, x: SsaValue, dims: list[int], kind: str, *, keep: bool) -> Access:
    """Sums or takes the maximum. The indices broadcast the result back over `x`."""
    indices: list[int | str] = [
        "0" if dim in dims else dim for dim in range(x.rank) if keep or dim not in dims
    ]
    shape = tuple(x.shape[index] if isinstance(index, int) else 1 for index in indices)
    out = b.filled(shape, x.element, -math.inf if kind == "max" else 0)
    bound = x.bound * (1 if kind == "max" else volume(x.shape[dim] for dim in dims))
    body = Body(x.element)
    result = body.arith(kind, "%a0", "%o0")
    if keep or b.chance(0.3):
        return b.generic([whole(x)], [(out, indices)], body, [result], bound)[0], indices
    region = block([*body.lines, f"linalg.yield {result} : {x.element}"])
    text = (
        f"linalg.reduce ins({typed([x])}) outs({typed([out])}) dimensions = {dims}"
        f" (%a0: {x.element}, %o0: {x.element}) {region}"
    )
    return b.op(text, shape, x.element, bound), indices


def _some_dims(b: Builder, x: SsaValue) -> list[int]:
    need(x.rank > 1)
    return sorted(b.random.sample(range(x.rank), b.random.randint(1, min(2, x.rank - 1))))


def _long_dim(b: Builder, x: SsaValue) -> int:
    dims = [dim for dim, size in enumerate(x.shape) if size > 2]
    need(dims and x.is_float)
    return dims[-1] if b.chance(0.7) else b.random.choice(dims)


def reduction(b: Builder, x: SsaValue) -> SsaValue:
    kind = "max" if x.is_float and b.chance(0.3) else "add"
    return reduced(b, x, _some_dims(b, x), kind, keep=b.chance(0.4))[0]


def excite(b: Builder, x: SsaValue) -> SsaValue:
    """Adds squeeze and excitation, in which `x` stays live during a sum over itself."""
    need(x.is_float)
    sums = reduced(b, x, _some_dims(b, x), "add", keep=b.chance(0.5))
    body = Body(x.element)
    result = body.arith("mul", "%a0", body.op("math.cos", "%a1"))
    return b.elementwise([whole(x), sums], body, result, x.bound)


def argmax(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank > 1)
    dim = _long_dim(b, x)
    kept = [other for other in range(x.rank) if other != dim]
    shape = tuple(x.shape[other] for other in kept)
    outs = [(b.filled(shape, x.element, -math.inf), kept), (b.filled(shape, "i32", 0), kept)]
    body = Body(x.element)
    wins = body.op("arith.cmpf ogt,", "%a0", "%o0")
    position = body.cast(body.index(dim), "index", "i32")
    yields = [
        body.op("arith.select", wins, "%a0", "%o0"),
        body.op("arith.select", wins, position, "%o1", element="i32"),
    ]
    best, where = b.generic([whole(x)], outs, body, yields, x.bound)
    if b.chance(0.3):
        return b.random.choice([best, where])
    body = Body(x.element)
    result = body.arith("add", "%a0", body.cast("%a1", "i32", x.element))
    return b.elementwise([whole(best), whole(where)], body, result, x.bound + x.shape[dim])


def softmax_along(b: Builder, x: SsaValue, dim: int) -> SsaValue:
    x = within(b, x, 12)
    keep = b.chance(0.5)
    largest = reduced(b, x, [dim], "max", keep=keep)
    body = Body(x.element)
    power = body.op("math.exp", body.arith("sub", "%a0", "%a1"))
    powers = b.elementwise([whole(x), largest], body, power, 1)
    total = reduced(b, powers, [dim], "add", keep=keep)
    body = Body(x.element)
    return b.elementwise([whole(powers), total], body, body.op("arith.divf", "%a0", "%a1"), 1)


def softmax(b: Builder, x: SsaValue) -> SsaValue:
    dim = _long_dim(b, x)
    if b.chance(0.7):
        return softmax_along(b, x, dim)
    out = b.empty(x.shape, x.element)
    return b.named(f"softmax dimension({dim})", [within(b, x, 12)], out, 1)


def layer_norm(b: Builder, x: SsaValue) -> SsaValue:
    dim, keep = _long_dim(b, x), b.chance(0.5)
    size = x.shape[dim]
    total = reduced(b, x, [dim], "add", keep=keep)
    body = Body(x.element)
    difference = body.arith("sub", "%a0", body.op("arith.divf", "%a1", size))
    centred = b.elementwise([whole(x), total], body, difference, 2 * x.bound)
    body = Body(x.element)
    square = body.arith("mul", "%a0", "%a0")
    squares = b.elementwise([whole(centred)], body, square, centred.bound**2)
    spread = reduced(b, squares, [dim], "add", keep=keep)
    body = Body(x.element)
    variance = body.arith("add", body.op("arith.divf", "%a1", size), 0.001)
    normal = body.arith("mul", "%a0", body.op("math.rsqrt", variance))
    inputs = [whole(centred), spread, (b.weight((size,), x.element), [dim])]
    return b.elementwise(inputs, body, body.arith("mul", normal, "%a2"), math.sqrt(size) + 1)
