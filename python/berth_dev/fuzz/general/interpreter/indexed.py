"""Interprets affine nests and linalg ops, which differ only in how they get their points."""

from collections.abc import Sequence
from itertools import product
from operator import mul

from berth_dev.fuzz.general.interpreter.memory import View, width_of
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Invalid, Subscript

Point = tuple[int, ...]


def value_at(subscript: Subscript, point: Point) -> int:
    value: int = sum(map(mul, subscript.factors, point), subscript.offset)
    return value % subscript.modulus if subscript.modulus else value


def nest_points(nest: tree.Nest, ends: Sequence[int]) -> list[Point]:
    points: list[Point] = [()]
    for loop, end in zip(nest.ranges, ends, strict=True):
        points = [
            (*outer, index)
            for outer in points
            for index in range(outer[-1] if loop.triangular else 0, end, loop.step)
        ]
    return [point for point in points if not nest.guard or value_at(nest.guard, point) >= 0]


def layer_points(layer: tree.Layer, views: Sequence[View]) -> list[Point]:
    if any(source.overlaps(views[-1]) for source in views[:-1]):
        raise Invalid("a linalg op on operands that overlap")
    ends: dict[int, int] = {}
    for access, view in zip(layer.accesses, views, strict=True):
        for subscript, size in zip(access.subscripts, view.sizes, strict=True):
            if subscript.loop is not None and ends.setdefault(subscript.loop, size) != size:
                raise Invalid("a linalg op on operands that differ in shape")
    return list(product(*(range(ends[loop]) for loop in range(layer.depth))))


def addresses(view: View, subscripts: Sequence[Subscript], points: Sequence[Point]) -> list[int]:
    found = [view.start] * len(points)
    for subscript, size, stride in zip(subscripts, view.sizes, view.strides, strict=True):
        values = [value_at(subscript, point) for point in points]
        if values and not 0 <= min(values) <= max(values) < size:
            raise Invalid("an index is out of bounds")
        step = stride * width_of(view.element)
        found = [address + value * step for address, value in zip(found, values, strict=True)]
    return found


def compute(statement: tree.Indexed, views: Sequence[View], points: Sequence[Point]) -> None:
    """Runs the statement at each point. The last view is the target."""
    op = statement.op if isinstance(statement, tree.Layer) else "affine"
    read = views if statement.accumulates else views[:-1]
    places = [
        addresses(view, access.subscripts, points)
        for access, view in zip(statement.accesses, views, strict=True)
    ]
    for place in zip(*places, strict=True):
        terms = list(map(View.number_at, read, place))
        if op in ("linalg.matmul", "linalg.conv_1d"):
            value = terms[0] * terms[1] + terms[2]
        elif op in ("linalg.transpose", "linalg.broadcast", "linalg.add"):
            value = sum(terms)
        else:
            value = 1
            for term in terms:
                value = value * tree.MIX_FACTOR + term
        views[-1].write_at(place[-1], value)
