"""Linalg ops on arrays that are in scope, on parts of them, or on temporaries."""

import math
from collections.abc import Sequence
from dataclasses import replace

from berth_dev.fuzz.lines import commas, declared, typed
from berth_dev.fuzz.staging.arrays import NestArray, allocate, cast
from berth_dev.fuzz.staging.indices import Expr, expr_of
from berth_dev.fuzz.staging.place import NestPlace

_MAX_WORK = 20000


def _operands(arrays: Sequence[NestArray]) -> str:
    return typed([array.name for array in arrays], [array.type for array in arrays])


def _fill(place: NestPlace, array: NestArray) -> None:
    value = place.f.narrow(place.value(place.rng.choice((0, 0, 1))), array.element)
    place.f.line(f"linalg.fill ins({value} : {array.element}) outs({_operands([array])})")


def _operand(
    place: NestPlace, shape: Sequence[int], element: str = "", written: bool = False
) -> NestArray:
    """Returns an array or a view of this shape, or else a temporary, which later statements may
    read."""
    roomy = [
        array
        for array in (place.writable() if written else place.arrays)
        if len(array.shape) == len(shape)
        and element in ("", array.element)
        and all(size >= count for size, count in zip(array.shape, shape, strict=True))
    ]
    if roomy:
        array = place.rng.choice(roomy)
        return array if array.shape == tuple(shape) else place.view(array, shape)
    array = allocate(place.f, element or place.rng.choice(place.arrays).element, tuple(shape))
    loops = [expr_of(f"d{i}") for i in range(len(shape))]
    _write_generic(place, len(shape), [], [(array, loops)], reads_outputs=False)
    place.arrays.append(array)
    return array


def _write_generic(
    place: NestPlace,
    depth: int,
    inputs: list[tuple[NestArray, list[Expr]]],
    outputs: list[tuple[NestArray, list[Expr]]],
    reads_outputs: bool,
) -> None:
    f, loops = place.f, [f"d{i}" for i in range(depth)]
    arrays = [array for array, _ in inputs + outputs]
    maps = commas(
        f"affine_map<({commas(loops)}) -> ({commas(expr.text(str) for expr in exprs)})>"
        for _, exprs in inputs + outputs
    )
    kinds = commas(
        '"parallel"' if all(expr_of(loop) in exprs for _, exprs in outputs) else '"reduction"'
        for loop in loops
    )
    ins = f"ins({_operands(arrays[: len(inputs)])}) " if inputs else ""
    traits = f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    f.line(f"linalg.generic {traits} {ins}outs({_operands(arrays[len(inputs) :])}) {{")
    with f.region():
        names = [f.module.fresh("%e") for _ in arrays]
        elements = [array.element for array in arrays]
        f.line(f"^bb0({declared(names, elements)}):")
        read = names if reads_outputs else names[: len(inputs)]
        parts = list(map(f.widen, read, elements))
        if not inputs or place.chance(0.3):
            parts += [f.widen(f.op(f"linalg.index {i} : index"), "index") for i in range(depth)]
        results = [
            f.narrow(f.mix(f.constant(place.rng.randrange(100), "i64"), *parts), array.element)
            for array, _ in outputs
        ]
        f.line(f"linalg.yield {typed(results, elements[len(inputs) :])}")


def _trips(place: NestPlace, depth: int) -> list[int]:
    extent = place.extent
    trips = [place.rng.choice((extent, extent, place.rng.randint(1, extent))) for _ in range(depth)]
    while math.prod(trips) > max(_MAX_WORK // max(place.iterations.count, 1), 1):
        trips[trips.index(max(trips))] //= 2
    return trips


def _output(place: NestPlace, shape: Sequence[int]) -> NestArray:
    return _operand(place, shape, written=True)


def _generic(place: NestPlace) -> None:
    rng, depth = place.rng, place.rng.randint(1, 4)
    trips = {f"d{i}": count for i, count in enumerate(_trips(place, depth))}
    loops = [expr_of(name) for name in trips]

    def reach(expr: Expr) -> int:
        return expr.constant + 1 + sum(by * (trips[str(name)] - 1) for name, by in expr.terms)

    def subscript() -> Expr:
        a, b = rng.choice(loops), rng.choice(loops)
        return rng.choice((a, a, a, a, a + b, a * 2 + b, a * 2, a + 1, Expr()))

    def some() -> list[Expr]:
        return rng.sample(loops, min(depth, len(rng.choice(place.arrays).shape)))

    written = [some() for _ in range(rng.choice((1, 1, 1, 2)))]
    read = [[subscript() for _ in some()] for _ in range(rng.randrange(3))]
    # Each loop takes its size from an operand that has it as a subscript.
    if missing := [loop for loop in loops if not any(loop in exprs for exprs in written + read)]:
        read.append(missing)
    inputs = [(_operand(place, list(map(reach, exprs))), exprs) for exprs in read]
    outputs = [(_output(place, list(map(reach, exprs))), exprs) for exprs in written]
    reduces = any(len(exprs) < depth for exprs in written)
    _write_generic(place, depth, inputs, outputs, place.chance(0.9 if reduces else 0.3))


def _product(place: NestPlace, op: str, *shapes: Sequence[int]) -> None:
    """Writes a named product or convolution. The shape of the result is the last."""
    elements = [array.element for array in place.arrays if array.element not in ("i1", "index")]
    element = place.rng.choice(elements or ["i32"])
    inputs = [_operand(place, shape, element) for shape in shapes[:-1]]
    output = _operand(place, shapes[-1], element, written=True)
    if place.chance(0.4):
        _fill(place, output)
    place.f.line(f"linalg.{op} ins({_operands(inputs)}) outs({_operands([output])})")


def _matmul(place: NestPlace) -> None:
    m, n, k = _trips(place, 3)
    if place.chance(0.7):
        _product(place, "matmul", (m, k), (k, n), (m, n))
    else:
        _product(place, "matvec", (m, k), (k,), (m,))


def _convolution(place: NestPlace) -> None:
    rng = place.rng
    if place.chance(0.7):
        rank = rng.randint(1, 2)
        output, window = _trips(place, rank), [rng.randint(1, 3) for _ in range(rank)]
        image = [a + b - 1 for a, b in zip(output, window, strict=True)]
        _product(place, f"conv_{rank}d", image, window, output)
        return
    width, channels, filters = _trips(place, 3)
    size, stride, dilation = (rng.randint(1, 3) for _ in range(3))
    traits = f"strides = dense<{stride}> : tensor<1xi64>"
    traits += f", dilations = dense<{dilation}> : tensor<1xi64>"
    image = [1, (width - 1) * stride + (size - 1) * dilation + 1, channels]
    op = f"conv_1d_nwc_wcf {{{traits}}}"
    _product(place, op, image, (size, channels, filters), (1, width, filters))


def _move(place: NestPlace) -> None:
    """Moves data through a temporary, since an op on overlapping operands is not defined."""
    rng = place.rng
    shape = _trips(place, max(len(rng.choice(place.arrays).shape), 1))
    source = _operand(place, shape)
    for is_last in (False, True):
        order = rng.sample(range(len(shape)), len(shape))
        permutes = place.chance(0.5)
        shape = [shape[axis] for axis in order] if permutes else shape
        if is_last:
            target = _operand(place, shape, source.element, written=True)
        else:
            target = allocate(place.f, source.element, tuple(shape))
        if permutes:
            # The verifier of a transpose takes an unknown size to differ from every known one.
            ends = [cast(place.f, end, replace(end, sizes=end.shape)) for end in (source, target)]
            op, traits = "transpose", f" permutation = {order}"
        else:
            ends, op, traits = [source, target], "copy", ""
        place.f.line(f"linalg.{op} ins({_operands(ends[:1])}) outs({_operands(ends[1:])}){traits}")
        source = target


def _fill_part(place: NestPlace) -> None:
    _fill(place, _output(place, _trips(place, len(place.rng.choice(place.arrays).shape))))


def structured(place: NestPlace) -> None:
    makers = (_generic, _generic, _generic, _matmul, _convolution, _move, _fill_part)
    place.rng.choice(makers)(place)
