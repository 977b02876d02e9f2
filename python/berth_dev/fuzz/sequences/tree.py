"""A program as statements that assign to variables.

Only the printer knows of SSA values and functions: a call is one form of a block, and recursion
one form of a loop. So a statement can be put in or taken out anywhere, and the model says whether
the program is still valid.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

Shape = tuple[int | None, ...]
"""None is a dynamic size."""

ARRAYS = ("tensor", "memref", "view")
"""A view is a memref that was loaded from a table, and is never written."""
ROWS = ("seq", "slots", "table")
"""A table is onnx-mlir's memref of memrefs."""

MODULUS = 113
"""Every value is less, so that it fits each scalar type."""
ARRAY_FACTOR = 1000003
SUM_FACTOR = 998244353


class InvalidProgram(Exception):
    """The program has no defined result, cannot be written in MLIR, or is too large."""


def require(condition: object) -> None:
    if not condition:
        raise InvalidProgram


@dataclass(frozen=True)
class VariableType:
    kind: str
    shape: Shape | None = ()
    """For a row, that of its elements, or None if they are unranked."""
    length: int | None = None
    """Of a table whose type gives it."""

    @property
    def sizes(self) -> Shape:
        assert self.shape is not None
        return self.shape

    def admits(self, shape: Shape) -> bool:
        return self.shape is None or (
            len(shape) == len(self.shape)
            and all(own in (None, size) for own, size in zip(self.shape, shape, strict=True))
        )

    def refined(self, shape: Shape | None) -> VariableType:
        """Returns the type with the static sizes of `shape` too."""
        if shape is None:
            return self
        require(len(shape) == len(self.sizes))
        pairs = list(zip(self.sizes, shape, strict=True))
        require(all(own == size or None in (own, size) for own, size in pairs))
        return replace(self, shape=tuple(size if own is None else own for own, size in pairs))


INDEX = VariableType("index")


@dataclass(frozen=True)
class Variable:
    number: int
    type: VariableType


@dataclass(frozen=True)
class Index:
    op: str
    """constant, hidden, counter, length, dim, or the name of an op of `arith`."""
    number: int = 0
    variable: Variable | None = None
    operands: tuple[Index, ...] = ()

    def variables(self) -> Iterator[Variable]:
        if self.variable:
            yield self.variable
        for operand in self.operands:
            yield from operand.variables()

    def renamed(self, names: Mapping[Variable, Variable]) -> Index:
        variable = self.variable and names.get(self.variable, self.variable)
        operands = tuple(operand.renamed(names) for operand in self.operands)
        return Index(self.op, self.number, variable, operands)


def constant(number: int) -> Index:
    return Index("constant", number)


def binary(op: str, left: Index, right: Index) -> Index:
    return Index(op, operands=(left, right))


@dataclass(frozen=True)
class SequenceStatement:
    op: str
    results: tuple[Variable, ...] = ()
    """With bodies, the variables that each of them brings into the scope around it."""
    operands: tuple[Variable, ...] = ()
    indices: tuple[Index, ...] = ()
    form: str = ""
    axis: int = 0
    counter: Variable | None = None
    bodies: tuple[Body, ...] = ()

    def nested(self) -> Iterator[SequenceStatement]:
        """Yields the statement, and all within it."""
        yield self
        for body in self.bodies:
            yield from statements(body)

    def variables(self) -> Iterator[Variable]:
        for statement in self.nested():
            yield from statement.operands
            for index in statement.indices:
                yield from index.variables()
            if statement.counter:
                yield statement.counter
            yield from statement.results

    def renamed(self, names: Mapping[Variable, Variable]) -> SequenceStatement:
        return replace(
            self,
            results=tuple(names.get(result, result) for result in self.results),
            operands=tuple(names.get(operand, operand) for operand in self.operands),
            indices=tuple(index.renamed(names) for index in self.indices),
            counter=self.counter and names.get(self.counter, self.counter),
            bodies=tuple(tuple(inner.renamed(names) for inner in body) for body in self.bodies),
        )


Body = tuple[SequenceStatement, ...]
Path = tuple[tuple[int, int], ...]
"""The way to a body: at each level, which statement and which of its bodies."""


@dataclass(frozen=True)
class SequenceProgram:
    body: Body
    scalar: str
    aliases: bool
    """Whether a buffer in a table may be written."""

    @property
    def weight(self) -> int:
        return sum(1 for _ in statements(self.body))

    def spliced(self, path: Path, start: int, end: int, new: Body) -> SequenceProgram:
        body = edited(self.body, path, lambda old: old[:start] + new + old[end:])
        return replace(self, body=body)


def statements(body: Body) -> Iterator[SequenceStatement]:
    for statement in body:
        yield from statement.nested()


def bodies(body: Body, path: Path = ()) -> Iterator[tuple[Path, Body]]:
    """Yields each body with its path, the outer ones first."""
    yield path, body
    for number, statement in enumerate(body):
        for arm, inner in enumerate(statement.bodies):
            yield from bodies(inner, (*path, (number, arm)))


def edited(body: Body, path: Path, edit: Callable[[Body], Body]) -> Body:
    if not path:
        return edit(body)
    number, arm = path[0]
    arms = list(body[number].bodies)
    arms[arm] = edited(arms[arm], path[1:], edit)
    return (*body[:number], replace(body[number], bodies=tuple(arms)), *body[number + 1 :])
