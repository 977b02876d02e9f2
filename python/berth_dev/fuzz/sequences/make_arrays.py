"""Proposes statements that make and change tensors and memrefs."""

from berth_dev.fuzz.sequences.place import Place
from berth_dev.fuzz.sequences.tree import (
    Body,
    Index,
    Shape,
    Statement,
    Variable,
    binary,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import with_item

_WRITABLE = ("tensor", "memref")


def filled(p: Place, result: Variable, shape: tuple[int, ...]) -> Statement:
    if result.type.kind == "tensor" and p.chance(0.2):
        indices = map(constant, (p.random.randrange(100), *shape))
        return Statement("fill", (result,), indices=tuple(indices), form="constant")
    sizes = (
        p.extent(size, varies=0.4 if axis == 0 else 0.05) if known is None else constant(size)
        for axis, (size, known) in enumerate(zip(shape, result.type.sizes, strict=True))
    )
    form = "uniform" if p.chance(0.2) else "pattern"
    return Statement("fill", (result,), indices=(p.seed(), *sizes), form=form)


def fill(p: Place, within: Shape | None = None) -> Body:
    shape = p.shape(within)
    return (filled(p, p.array_target(p.array_kind(), shape), shape),)


def _results(p: Place, target: Variable) -> tuple[Variable, ...]:
    return (p.successor(target),) if target.type.kind == "tensor" else ()


def changed(p: Place, target: Variable, shape: tuple[int, ...]) -> Statement:
    """Writes one value of `target`, or all."""
    if 0 in shape or p.chance(0.5):
        return Statement("update", _results(p, target), (target,), (p.seed(),))
    place = (
        binary("remui", p.seed(), Index("dim", axis, target))
        if p.chance(0.5)
        else constant(p.random.randrange(size))
        for axis, size in enumerate(shape)
    )
    return Statement("write", _results(p, target), (target,), (p.seed(), *place))


def change(p: Place) -> Body:
    return (changed(p, *p.array(_WRITABLE)),)


def combine(p: Place) -> Body:
    target, shape = p.array(_WRITABLE)
    kinds = ("tensor",) if target.type.kind == "tensor" else ("memref", "view")
    other, _ = p.array(kinds, lambda found: found == shape)
    return (Statement("update", _results(p, target), (target, other), (p.seed(),)),)


def slice_(p: Place) -> Body:
    source, shape = p.array(("tensor",), bool)
    axis = p.random.randrange(len(shape))
    start = p.random.randint(0, shape[axis] // 2)
    size = p.random.randint(min(1, shape[axis]), shape[axis] - start)
    extent = p.extent(size)
    if p.chance(0.4):
        size, extent = (
            shape[axis] - start,
            binary("subi", Index("dim", axis, source), constant(start)),
        )
    result = p.array_target("tensor", with_item(shape, axis, size))
    return (Statement("slice", (result,), (source,), (p.number(start), extent), axis=axis),)


def paste(p: Place) -> Body:
    target, shape = p.array(("tensor",), bool)
    piece, sizes = p.array(("tensor",), lambda s: len(s) == len(shape) and s[1:] == shape[1:])
    require(sizes[0] <= shape[0])
    start = p.number(p.random.randint(0, shape[0] - sizes[0]))
    return (Statement("paste", _results(p, target), (target, piece), (start,)),)


def reshape(p: Place) -> Body:
    source, shape = p.array(("tensor",), lambda found: len(found) in (1, 2))
    if len(shape) == 2:
        result = p.array_target("tensor", (shape[0] * shape[1],))
        return (Statement("reshape", (result,), (source,), form="collapse"),)
    width = p.random.choice([n for n in (1, 2, 3, 4) if shape[0] % n == 0])
    result = p.array_target("tensor", (shape[0] // width, width))
    return (Statement("reshape", (result,), (source,), form="expand", axis=width),)
