"""Proposes statements that make and change tensors and memrefs."""

from berth_dev.fuzz.sequences.place import SequencePlace
from berth_dev.fuzz.sequences.tree import (
    Body,
    Index,
    SequenceStatement,
    Shape,
    Variable,
    binary,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import with_item

_WRITABLE = ("tensor", "memref")


def filled(p: SequencePlace, result: Variable, shape: tuple[int, ...]) -> SequenceStatement:
    if result.type.kind == "tensor" and p.chance(0.2):
        indices = map(constant, (p.random.randrange(100), *shape))
        return SequenceStatement("fill", (result,), indices=tuple(indices), form="constant")
    sizes = (
        p.extent(size, varies=0.4 if axis == 0 else 0.05) if known is None else constant(size)
        for axis, (size, known) in enumerate(zip(shape, result.type.sizes, strict=True))
    )
    form = "uniform" if p.chance(0.2) else "pattern"
    return SequenceStatement("fill", (result,), indices=(p.seed(), *sizes), form=form)


def fill(p: SequencePlace, within: Shape | None = None) -> Body:
    shape = p.shape(within)
    return (filled(p, p.array_target(p.array_kind(), shape), shape),)


def _results(p: SequencePlace, target: Variable) -> tuple[Variable, ...]:
    return (p.successor(target),) if target.type.kind == "tensor" else ()


def changed(p: SequencePlace, target: Variable, shape: tuple[int, ...]) -> SequenceStatement:
    """Writes one value of `target`, or all."""
    if 0 in shape or p.chance(0.5):
        return SequenceStatement("update", _results(p, target), (target,), (p.seed(),))
    place = (
        binary("remui", p.seed(), Index("dim", axis, target))
        if p.chance(0.5)
        else constant(p.random.randrange(size))
        for axis, size in enumerate(shape)
    )
    return SequenceStatement("write", _results(p, target), (target,), (p.seed(), *place))


def change(p: SequencePlace) -> Body:
    return (changed(p, *p.array(_WRITABLE)),)


def combine(p: SequencePlace) -> Body:
    target, shape = p.array(_WRITABLE)
    kinds = ("tensor",) if target.type.kind == "tensor" else ("memref", "view")
    other, _ = p.array(kinds, lambda found: found == shape)
    return (SequenceStatement("update", _results(p, target), (target, other), (p.seed(),)),)


def slice_(p: SequencePlace) -> Body:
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
    return (SequenceStatement("slice", (result,), (source,), (p.number(start), extent), axis=axis),)


def paste(p: SequencePlace) -> Body:
    target, shape = p.array(("tensor",), bool)
    piece, sizes = p.array(("tensor",), lambda s: len(s) == len(shape) and s[1:] == shape[1:])
    require(sizes[0] <= shape[0])
    start = p.number(p.random.randint(0, shape[0] - sizes[0]))
    return (SequenceStatement("paste", _results(p, target), (target, piece), (start,)),)


def reshape(p: SequencePlace) -> Body:
    source, shape = p.array(("tensor",), lambda found: len(found) in (1, 2))
    if len(shape) == 2:
        result = p.array_target("tensor", (shape[0] * shape[1],))
        return (SequenceStatement("reshape", (result,), (source,), form="collapse"),)
    width = p.random.choice([n for n in (1, 2, 3, 4) if shape[0] % n == 0])
    result = p.array_target("tensor", (shape[0] // width, width))
    return (SequenceStatement("reshape", (result,), (source,), form="expand", axis=width),)
