"""Loop nests, and the statements in them. `depth` is how many more loops may open."""

import math
from collections.abc import Callable
from dataclasses import replace

from berth_dev.fuzz.staging.arrays import NestArray, allocate
from berth_dev.fuzz.staging.indices import Division, Expr, Iterations, expr_of
from berth_dev.fuzz.staging.place import NestPlace
from berth_dev.fuzz.staging.structured import structured
from berth_dev.fuzz.staging.writer import ELEMENTS, FunctionWriter

MAX_ITERATIONS = 4000

Bounds = tuple[list[Expr], list[Expr], int]
"""A loop runs from the greatest of the first up to the least of the second, in steps."""


def _bounds(place: NestPlace) -> Bounds:
    rng, extent = place.rng, place.extent
    low = Expr(rng.choice((0, 0, 0, 0, 0, 1, 1, 2, -3)))
    end = Expr(rng.choice((extent, extent, extent, extent - 1, rng.randint(0, extent), 3)))
    lows, ends = [low], [end]
    for others, probability in ((place.symbols, 0.3), (place.loops, 0.25)):
        if not others or not place.chance(probability):
            continue
        other = rng.choice(others)
        near = other + rng.choice((0, 0, 1, 1, -1, 2))
        if place.odd(0.1):
            near = expr_of(Division(rng.choice(("floordiv", "ceildiv")), near, 2))
        width = rng.randint(1, 5)
        choices: list[tuple[list[Expr], list[Expr]]] = [
            (lows, [near]),
            (lows, [near]),
            (lows, [near, *ends]),
            (lows, [Expr(extent) - near]),
            (lows, [near * 2, *ends]),
        ]
        if others is place.loops or place.chance(0.4):
            choices += [
                ([near], ends),
                ([near], [near + width]),
                ([near - width, *lows], ends),
                ([near - width, *lows], [near + width, *ends]),
            ]
        lows, ends = rng.choice(choices)
    return lows, ends, rng.choice((1,) * 10 + (2, 2, 3, 5))


def _loop(
    place: NestPlace, bounds: Bounds, body: Callable[[NestPlace], None], carries: bool
) -> None:
    """Writes a loop, whose variable is the last of the `loops` that `body` sees."""
    f, (lows, ends, step) = place.f, bounds
    ranges = place.iterations.ranges(lows, ends, step)
    if sum(map(len, ranges)) > MAX_ITERATIONS:
        ends = [*ends, lows[0] + step * max(MAX_ITERATIONS // len(ranges), 1)]
        ranges = place.iterations.ranges(lows, ends, step)
    name = f.module.fresh("%i")
    inner = place.inner(place.iterations.within(name, ranges), expr_of(name))
    if f.is_affine(lows + ends) and not place.odd(0.12 if place.loops else 0.03):
        dialect, text = "affine", f"{f.bound('max', lows)} to {f.bound('min', ends)} step {step}"
        f.dimensions.add(name)
    else:
        low, end = f.index(lows[0]), f.index(ends[0])
        for expr in lows[1:]:
            low = f.arith("maxsi", low, f.index(expr), "index")
        for expr in ends[1:]:
            end = f.arith("minsi", end, f.index(expr), "index")
        if place.odd(0.2):
            end = f.arith("subi", end, f.below(place.value(1), 4), "index")
        dialect, text = "scf", f"{low} to {end} step {f.constant(step)}"
    text = f"{dialect}.for {name} = {text}"
    if not carries:
        f.line(f"{text} {{")
        with f.region():
            body(inner)
        return
    carried = f.module.fresh("%s")
    result = f.op(f"{text} iter_args({carried} = {place.value(0)}) -> (i64) {{")
    with f.region():
        inner.values.append(carried)
        body(inner)
        f.line(f"{dialect}.yield {f.mix(carried, inner.values[-1], inner.value(1))} : i64")
    place.values.append(result)


def _tiled(place: NestPlace, depth: int) -> None:
    lows, ends, _ = _bounds(place)
    size = place.rng.choice((2, 3, 4, 8))

    def tile(inner: NestPlace) -> None:
        first = inner.loops.pop()
        _loop(inner, ([first], [first + size, *ends], 1), lambda p: _body(p, depth - 1), False)

    _loop(place, (lows, ends, size), tile, False)


def _unrolled(place: NestPlace) -> None:
    """Writes copies of one assignment, shifted along the loop. One may be left out."""
    rng, factor = place.rng, place.rng.choice((2, 2, 3, 4))
    lows, ends, _ = _bounds(place)

    def copies(inner: NestPlace) -> None:
        loop, part = inner.loops.pop(), place.f.module.fresh("%u")
        parts = inner.iterations.within(part, [range(factor)] * inner.iterations.count)
        model = replace(inner.inner(parts, loop + expr_of(part)), used={}, oddness=0)
        target, source = rng.choice(inner.writable()), rng.choice(inner.arrays)
        written, read = model.subscripts(target), model.subscripts(source)

        def shifted(exprs: list[Expr], k: int) -> list[Expr]:
            return [
                Expr(
                    expr.constant + k * sum(by for atom, by in expr.terms if atom == part),
                    tuple(term for term in expr.terms if term[0] != part),
                )
                for expr in exprs
            ]

        inner.loops.append(loop)
        for k in rng.sample(range(factor), factor - place.chance(0.25)):
            value = place.f.mix(inner.load(source, shifted(read, k)), inner.value(0))
            inner.store(value, target, shifted(written, k))

    _loop(place, (lows, ends, factor), copies, False)


def nest(place: NestPlace, depth: int) -> None:
    if place.chance(0.08):
        _tiled(place, depth)
    elif depth == 1 and place.chance(0.15):
        _unrolled(place)
    else:
        _loop(place, _bounds(place), lambda inner: _body(inner, depth - 1), place.chance(0.12))


def _assign(place: NestPlace) -> None:
    # A constant may be stored to where no iteration goes, but must not be written back.
    array = place.rng.choice(place.writable() if place.iterations.count else place.arrays)
    exprs = place.subscripts(array)
    value = place.value(place.rng.choice((0, 1, 1, 2, 3)))
    if place.chance(0.35):
        value = place.f.mix(place.load(array, exprs), value)
    place.store(value, array, exprs)
    if place.chance(0.2):
        place.values.append(value)


def _affine_if(place: NestPlace, depth: int) -> None:
    f, rng = place.f, place.rng
    known = [expr for expr in place.loops + place.symbols if f.is_affine([expr])] or [Expr()]
    conditions: list[Expr] = []
    for _ in range(rng.randint(1, 2)):
        a, b = rng.choice(known), rng.choice(known)
        expr = rng.choice((a, a, a + b, a - b, expr_of(Division("mod", a, 2)))) * rng.choice(
            (1, -1)
        )
        expr -= rng.randint(*place.iterations.span(expr))
        conditions += [expr, expr * -1] if place.chance(0.15) else [expr]
    f.line(f"affine.if {f.applied(conditions, are_constraints=True)} {{")
    _branches(place, depth, *place.iterations.split(conditions))


def _data_if(place: NestPlace, depth: int) -> None:
    place.f.line(f"scf.if {place.f.narrow(place.value(1), 'i1')} {{")
    _branches(place, depth, place.iterations, place.iterations)


def _branches(place: NestPlace, depth: int, then: Iterations, otherwise: Iterations) -> None:
    has_else = place.chance(0.4)
    with place.f.region("} else {" if has_else else "}"):
        _body(place.inner(then), depth, max_statements=1)
    if has_else:
        with place.f.region():
            _body(place.inner(otherwise), depth, max_statements=1)


def temporary(place: NestPlace) -> None:
    """Allocates a temporary, and writes all of it before anything reads it."""
    rng = place.rng
    shape = tuple(rng.choice((place.extent, 2, 3)) for _ in range(rng.choice((0, 1, 1, 2))))
    if place.iterations.count * math.prod(shape) > MAX_ITERATIONS:
        shape = ()
    # A stack slot in a loop is not given back until the function returns.
    op = "alloca" if math.prod(shape) < 10 and place.chance(0.6) else "alloc"
    array = allocate(place.f, rng.choice(ELEMENTS), shape, op)

    def fill(inner: NestPlace, rest: tuple[int, ...]) -> None:
        if rest:
            _loop(inner, ([Expr()], [Expr(rest[0])], 1), lambda p: fill(p, rest[1:]), False)
        else:
            inner.store(inner.value(1), array, inner.loops[len(place.loops) :])

    fill(replace(place, oddness=0), shape)
    place.arrays += [array, array]


def _view(place: NestPlace) -> None:
    array = place.rng.choice(place.arrays)
    if array.shape:
        shape = [place.rng.randint((size + 1) // 2, size) for size in array.shape]
        place.arrays.append(place.view(array, shape))


def _loaded_index(place: NestPlace) -> None:
    """Adds a small index that depends on data, for subscripts and bounds to use as a loop's."""
    if 3 * place.iterations.count <= MAX_ITERATIONS:
        name = place.f.below(place.value(1), 3)
        place.iterations = place.iterations.within(name, [range(3)] * place.iterations.count)
        place.loops.append(expr_of(name))


def _pure_call(place: NestPlace) -> None:
    callee = FunctionWriter(place.f.module, "@pure")
    callee.finish(callee.mix(callee.parameter("i64"), callee.constant(5, "i64")))
    place.values.append(place.f.call(callee.name, [place.value(1)], ["i64"]))


def _impure_call(place: NestPlace) -> None:
    """Calls a function that works on arrays of its caller, and may have a nest of its own."""
    module = place.f.module
    callee = FunctionWriter(module, module.fresh("@impure"))
    arrays: list[NestArray] = [place.rng.choice(place.writable()), place.rng.choice(place.arrays)]
    own = [replace(array, name=callee.parameter(array.type)) for array in arrays]
    inner = NestPlace(callee, Iterations(1, {}), own, place.extent, oddness=0)
    inner.values.append(callee.parameter("i64"))
    if place.iterations.count * place.extent <= MAX_ITERATIONS:
        nest(inner, 1)
    _assign(inner)
    callee.finish(inner.value(1))
    names, types = [array.name for array in arrays], [array.type for array in arrays]
    place.values.append(place.f.call(callee.name, [*names, place.value(0)], [*types, "i64"]))


def _body(place: NestPlace, depth: int, max_statements: int = 3) -> None:
    hindrances = (temporary, _view, _loaded_index, _pure_call, _impure_call, structured)
    for hindrance in place.rng.optional(hindrances):
        if place.odd(0.025):
            hindrance(place)
    count = 1 if depth and place.chance(0.6) else place.rng.randint(1, max_statements)
    deepest = place.rng.randrange(count)
    for index in place.rng.optional(range(count)):
        if place.chance(0.07):
            _affine_if(place, depth)
        elif place.chance(0.04):
            _data_if(place, depth)
        elif depth and (index == deepest or place.chance(0.4)):
            nest(place, depth if index == deepest else place.rng.randint(1, depth))
        else:
            _assign(place)


def statements(place: NestPlace, depth: int) -> None:
    """Writes the body of a kernel."""
    linalg_share = place.rng.choice((0, 0, 0, 0.3, 0.9))
    for _ in place.rng.optional(range(place.rng.choice((1, 1, 2, 2, 3, 4)))):
        if place.chance(0.15):
            temporary(place)
        if place.odd(0.1):
            place.rng.choice((_view, _assign, _impure_call))(place)
        if place.chance(linalg_share):
            structured(place)
        else:
            nest(place, depth if place.chance(0.7) else place.rng.randint(1, depth))
