"""Layers that compute each element from the elements at the same place."""

import math

from berth_dev.fuzz.networks.builder import Access, Builder, need, whole
from berth_dev.fuzz.networks.graph import DYNAMIC, SsaValue, block, typed
from berth_dev.fuzz.networks.scalars import Body


def tamed(b: Builder, x: SsaValue) -> SsaValue:
    """Brings floats of any size within 1, by a periodic function, so that nothing saturates."""
    body = Body(x.element)
    if x.bound < 3e3 and x.element != "f16" and b.chance(0.6):
        scaled = body.arith("mul", "%a0", 0.37)
        result = body.arith("sub", scaled, body.op("math.floor", body.arith("add", scaled, 0.5)))
    else:
        result = body.op("math.sin", "%a0")
    return b.elementwise([whole(x)], body, result, 1)


def moderate(b: Builder, x: SsaValue) -> SsaValue:
    return x if b.is_moderate(x) else tamed(b, x)


def within(b: Builder, x: SsaValue, bound: float) -> SsaValue:
    return x if x.bound <= bound else tamed(b, x)


def activation(b: Builder, x: SsaValue) -> SsaValue:
    body = Body(x.element)
    if not x.is_float:
        scaled = body.arith("mul", "%a0", b.random.choice([3, 5, -7]))
        return b.elementwise([whole(x)], body, body.arith("add", scaled, b.number(x.element)), 1)
    if not b.is_moderate(x) or b.chance(0.25):
        return tamed(b, x)
    kind = b.random.choice(["relu", "relu6", "leaky", "affine", "tanh"])
    if kind == "relu" and x.bound <= 300:
        result = body.arith("max", "%a0", 0)
    elif kind == "relu6" and x.bound <= 30:
        result = body.clamp("%a0", 0, 6)
    elif kind == "tanh" and x.bound <= 4:
        result = body.op("math.tanh", "%a0")
    elif kind == "leaky":
        result = body.arith("max", "%a0", body.arith("mul", "%a0", 0.1))
    else:
        result = body.arith("sub", body.arith("mul", "%a0", 0.7), 0.3)
    return b.elementwise([whole(x)], body, result, x.bound + 1)


def combine(b: Builder, x: SsaValue, y: SsaValue, kind: str = "add") -> SsaValue:
    bound = x.bound * y.bound if kind == "mul" else x.bound + y.bound
    if b.chance(0.5):
        x, y = y, x
    form = b.random.random()
    if form < 0.4:
        return b.named(kind, [x, y], b.empty(x.shape, x.element), bound)
    body = Body(x.element)
    if form < 0.55:
        result = body.arith(kind, "%a0", "%o0")
        return b.generic([whole(x)], [whole(y)], body, [result], bound)[0]
    return b.elementwise([whole(x), whole(y)], body, body.arith(kind, "%a0", "%a1"), bound)


def binary(b: Builder, x: SsaValue) -> SsaValue:
    if b.chance(0.05):
        return combine(b, x, x)
    kind = b.random.choice(["add", "add", "sub", "mul", "max"])
    return combine(b, x, b.partner(x), kind)


def _broadcast_operand(b: Builder, x: SsaValue) -> Access:
    """Returns an operand that lacks some dimensions of `x`, has an extent of 1 in others, and may
    be transposed."""
    dims = [dim for dim in range(x.rank) if b.chance(0.5)]
    if b.chance(0.3):
        b.random.shuffle(dims)
    indices: list[int | str] = [dim if b.chance(0.8) else "0" for dim in dims]
    shape = tuple(x.shape[index] if isinstance(index, int) else 1 for index in indices)
    found = b.earlier(lambda value: (value.shape, value.element) == (shape, x.element))
    return b.random.choice(found) if found else b.weight(shape, x.element), indices


def scale_and_shift(b: Builder, x: SsaValue) -> SsaValue:
    scale, shift = _broadcast_operand(b, x), _broadcast_operand(b, x)
    body = Body(x.element)
    result = body.arith("sub", body.arith("mul", "%a0", "%a1"), "%a2")
    bound = x.bound * scale[0].bound + shift[0].bound
    return b.elementwise([whole(x), scale, shift], body, result, bound)


def transposed(b: Builder, x: SsaValue) -> SsaValue:
    """Reads `x` in another order than it writes; if the shape allows, in both."""
    order = b.random.sample(range(x.rank), x.rank)
    shape = tuple(x.shape[dim] for dim in order)
    other = x if shape == x.shape else b.weight(shape, x.element)
    inputs = [(x, [order.index(dim) for dim in range(x.rank)]), whole(other)]
    body = Body(x.element)
    result = body.arith("add", "%a0", body.arith("mul", "%a1", 3))
    bound = x.bound + 3 * other.bound
    return b.generic(inputs, [whole(b.empty(shape, x.element))], body, [result], bound)[0]


def positional(b: Builder, x: SsaValue) -> SsaValue:
    dims = b.random.sample(range(x.rank), min(x.rank, 2))
    body = Body(x.element)
    result = "%a0"
    for dim in dims:
        position = body.cast(body.index(dim), "index", x.element)
        result = body.arith("add", result, body.arith("mul", position, b.number(x.element)))
    bound = x.bound + sum(max(x.shape[dim], 4) for dim in dims)
    return b.elementwise([whole(x)], body, result, bound)


def two_results(b: Builder, x: SsaValue) -> SsaValue:
    y = b.partner(x)
    body = Body(x.element)
    yields = [body.arith("add", "%a0", "%a1"), body.arith("sub", "%a0", "%a1")]
    outs = [whole(b.empty(x.shape, x.element)) for _ in yields]
    first, second = b.generic([whole(x), whole(y)], outs, body, yields, x.bound + y.bound)
    if b.chance(0.5):
        return b.random.choice([first, second])
    return combine(b, activation(b, first), second)


def named_unary(b: Builder, x: SsaValue) -> SsaValue:
    name = b.random.choice(["exp", "negf", "abs", "copy"]) if x.is_float else "copy"
    if name == "exp":
        x = within(b, x, 6)
    bound = math.exp(x.bound) if name == "exp" else x.bound
    return b.named(name, [x], b.empty(x.shape, x.element), bound)


def mapped(b: Builder, x: SsaValue) -> SsaValue:
    y, out = b.partner(x), b.empty(x.shape, x.element)
    body = Body(x.element)
    result = body.arith("sub", body.arith("mul", "%a0", 3), "%a1")
    region = block([*body.lines, f"linalg.yield {result} : {x.element}"])
    arguments = f"%a0: {x.element}, %a1: {x.element}, %o0: {x.element}"
    text = f"linalg.map ins({typed([x, y])}) outs({typed([out])}) ({arguments}) {region}"
    return b.op(text, x.shape, x.element, 3 * x.bound + y.bound)


def select(b: Builder, x: SsaValue) -> SsaValue:
    y = b.partner(x)
    body = Body(x.element)
    test = body.op("arith.cmpf ogt," if x.is_float else "arith.cmpi sgt,", "%a0", "%a1")
    mask = b.elementwise([whole(x), whole(y)], body, test, 1, "i1")
    other = activation(b, x)
    bound = max(x.bound, other.bound)
    if b.chance(0.5):
        return b.named("select", [mask, x, other], b.empty(x.shape, x.element), bound)
    body = Body(x.element)
    result = body.op("arith.select", "%a1", "%a0", "%a2")
    return b.elementwise([whole(x), whole(mask), whole(other)], body, result, bound)


def quantize(b: Builder, x: SsaValue, element: str = "i8") -> SsaValue:
    x = within(b, x, 2)
    body = Body(x.element)
    clamped = body.clamp(body.arith("mul", "%a0", 100 / max(x.bound, 1)), -127, 127)
    return b.elementwise([whole(x)], body, body.cast(clamped, x.element, element), 1, element)


def convert(b: Builder, x: SsaValue) -> SsaValue:
    element = b.random.choice(["f32", "f32", "f32", "f64", "f16", "i8", "i32"])
    need(element != x.element)
    if x.is_float and element.startswith("i"):
        return quantize(b, x, element)
    bound = x.bound if x.is_float else 2 ** (int(x.element[1:]) - 1)
    if b.chance(0.5):
        return b.named("copy", [x], b.empty(x.shape, element), bound)
    body = Body(element)
    return b.elementwise([whole(x)], body, body.cast("%a0", x.element, element), bound)


def rescale(b: Builder, sums: SsaValue, dim: int, products: int) -> SsaValue:
    """Brings sums of so many products of i8 back to i8, with few of them clamped."""
    need(sums.shape[dim] != DYNAMIC)
    factors = b.dense((sums.shape[dim],), "i32", lambda: b.random.randint(9, 23))
    shift = round(math.log2(16 * 100 * math.sqrt(products)))
    body = Body("i32")
    scaled = body.op("arith.shrsi", body.arith("mul", "%a0", "%a1"), shift)
    result = body.cast(body.clamp(scaled, -128, 127), "i32", "i8")
    return b.elementwise([whole(sums), (factors, [dim])], body, result, 1, "i8")
