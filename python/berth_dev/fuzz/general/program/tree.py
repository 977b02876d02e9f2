"""A program as a tree, which is generated, interpreted, printed as MLIR and reduced.

Scalars are pure expressions on unsigned 64-bit indices. A statement that writes a memref has no
result; the same statement on a tensor has the new tensor as its result.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from berth_dev.fuzz.general.program.arrays import Array
from berth_dev.fuzz.general.program.valuetypes import INDEX, Type


class Invalid(Exception):
    """The tree is no valid program."""


@dataclass(eq=False)
class Value:
    type: Type = INDEX


@dataclass(frozen=True)
class Input:
    """One of the program's inputs, which the compiler cannot see."""

    number: int


@dataclass(frozen=True)
class Dim:
    buffer: Value
    axis: int


@dataclass(frozen=True)
class Length:
    sequence: Value


@dataclass(frozen=True)
class Binary:
    op: Literal["addi", "subi", "muli", "divui", "remui", "minui", "minsi"]
    left: Expr
    right: Expr


Expr = int | Value | Input | Dim | Length | Binary


@dataclass(eq=False)
class Block:
    arguments: tuple[Value, ...] = ()
    statements: tuple[Statement, ...] = ()
    yields: tuple[Expr, ...] = ()


@dataclass(eq=False)
class Function:
    name: str
    public: bool
    result_types: tuple[Type, ...] = ()
    body: Block = field(default_factory=Block)
    # A call is a task. The results are its token, and an `async.value` for each of the yields.
    is_async: bool = False


@dataclass(frozen=True)
class Global:
    name: str
    type: Type
    constant: bool
    contents: tuple[int, ...] | None


@dataclass(eq=False)
class Statement:
    results: tuple[Value, ...]

    def blocks(self) -> tuple[Block, ...]:
        return ()


@dataclass(eq=False)
class Alloc(Statement):
    sizes: tuple[Expr, ...]
    alignment: int = 0
    stack: bool = False


@dataclass(eq=False)
class Realloc(Statement):
    source: Value
    size: Expr


@dataclass(eq=False)
class Dealloc(Statement):
    buffer: Value


@dataclass(eq=False)
class GetGlobal(Statement):
    """`memref.get_global`, or for a tensor a constant."""

    symbol: Global


@dataclass(eq=False)
class Argument(Statement):
    """A buffer that `main` is given."""

    array: Array


@dataclass(eq=False)
class Concat(Statement):
    """Joins tensors of rank 1. A number is one element, so with one of those it is `tensor.pad`."""

    first: Value
    second: Value | int


@dataclass(frozen=True)
class Window:
    offsets: tuple[Expr, ...]
    sizes: tuple[Expr, ...]
    steps: tuple[int, ...]


@dataclass(eq=False)
class Subview(Statement):
    """A subview or a slice. A result of lower rank drops the leading axis."""

    source: Value
    window: Window


RetypeOp = Literal[
    "cast", "memory_space_cast", "collapse_shape", "expand_shape", "transpose", "reinterpret_cast"
]


@dataclass(eq=False)
class Retype(Statement):
    """A view that the result's type describes in full."""

    op: RetypeOp
    source: Value


@dataclass(eq=False)
class ByteView(Statement):
    source: Value
    shift: Expr


@dataclass(eq=False)
class Select(Statement):
    selector: Expr
    choices: tuple[Value, ...]


@dataclass(eq=False)
class Write(Statement):
    target: Value


@dataclass(eq=False)
class Fill(Write):
    """Writes the seed, to which most styles add a multiple of each index."""

    style: str
    seed: Expr
    # Of the outermost loop, in the styles that are loops.
    step: int = 1

    @property
    def is_uniform(self) -> bool:
        return self.style in ("linalg.fill", "tensor.splat")


@dataclass(eq=False)
class Copy(Write):
    style: Literal["memref.copy", "linalg.copy"]
    source: Value


@dataclass(eq=False)
class Map(Write):
    """A `linalg.generic` that combines elements in the same place."""

    sources: tuple[Value, ...]
    accumulates: bool


@dataclass(eq=False)
class Stir(Write):
    """A loop that computes each element from one in another place, of any shape."""

    source: Value


class Subscript(NamedTuple):
    """A linear form in the indices of the loops. It wraps around the modulus, if it has one."""

    factors: tuple[int, ...]
    offset: int = 0
    modulus: int = 0

    @property
    def loop(self) -> int | None:
        """The loop whose index it is, and nothing more."""
        is_index = sum(map(abs, self.factors)) == 1 and 1 in self.factors
        return self.factors.index(1) if is_index and not self.offset and not self.modulus else None


@dataclass(frozen=True)
class Access:
    buffer: Value
    subscripts: tuple[Subscript, ...]


@dataclass(eq=False)
class Indexed(Write):
    """A write that, at each point of its loops, computes an element of the target from one of each
    source."""

    subscripts: tuple[Subscript, ...]
    sources: tuple[Access, ...]
    accumulates: bool

    @property
    def accesses(self) -> tuple[Access, ...]:
        return (*self.sources, Access(self.target, self.subscripts))


@dataclass(eq=False)
class Layer(Indexed):
    """A linalg op, whose operands give the bounds of its loops."""

    op: str
    depth: int


@dataclass(frozen=True)
class Range:
    """A loop's range, up to the least of the limits.

    A triangular one starts at the index of the loop around it.
    """

    limits: tuple[Expr, ...]
    step: int = 1
    triangular: bool = False


@dataclass(eq=False)
class Nest(Indexed):
    """Affine loops, which skip the points at which the guard is negative."""

    ranges: tuple[Range, ...]
    guard: Subscript | None


@dataclass(eq=False)
class InsertSlice(Write):
    source: Value
    window: Window


@dataclass(eq=False)
class Store(Write):
    """Writes one element. A position wraps around the shape, so any one is in bounds."""

    position: Expr
    value: Expr


@dataclass(eq=False)
class Load(Statement):
    source: Value
    position: Expr


@dataclass(eq=False)
class Observe(Statement):
    """Adds a hash of the contents to the checksum. Addition lets parallel iterations do so.

    It reads a number, a buffer, each element of a sequence, or the top of a tape.
    """

    buffer: Value
    salt: Expr


@dataclass(eq=False)
class CheckAddress(Statement):
    """Adds any misalignment to the checksum."""

    buffer: Value
    alignment: int


@dataclass(eq=False)
class Create(Statement):
    """A sequence, a row of slots or a tape, with these items."""

    items: tuple[Expr, ...]


@dataclass(eq=False)
class Insert(Statement):
    """Inserts into a sequence.

    A negative position counts from the end, and none is the end. So too for Erase and At.
    """

    sequence: Value
    element: Value
    position: Expr | None


@dataclass(eq=False)
class Erase(Statement):
    sequence: Value
    position: Expr | None


@dataclass(eq=False)
class At(Statement):
    sequence: Value
    position: Expr


@dataclass(eq=False)
class SetSlot(Statement):
    sequence: Value
    element: Value
    position: Expr


@dataclass(eq=False)
class Join(Statement):
    """Concatenates a sequence. A result of higher rank than the elements stacks them."""

    sequence: Value
    axis: int


@dataclass(eq=False)
class Split(Statement):
    """Splits a buffer into a sequence.

    Pieces have this size, or else 1. Those of lower rank than the source drop the axis.
    """

    source: Value
    axis: int
    size: Expr | None


@dataclass(eq=False)
class Push(Statement):
    tape: Value
    value: Expr


@dataclass(eq=False)
class Pop(Statement):
    tape: Value


OnContainer = Create | Insert | Erase | At | SetSlot | Join | Split | Push | Pop


@dataclass(eq=False)
class Branch(Statement):
    """Runs the arm that the selector names, modulo their number."""

    style: str
    selector: Expr
    arms: tuple[Block, ...]

    def blocks(self) -> tuple[Block, ...]:
        return self.arms


@dataclass(eq=False)
class Loop(Statement):
    """Runs its bodies in turn, from number `start`. Each takes the count, then what is carried."""

    style: str
    trips: Expr
    start: Expr
    inits: tuple[Value, ...]
    bodies: tuple[Block, ...]

    def blocks(self) -> tuple[Block, ...]:
        return self.bodies

    @property
    def tests_last(self) -> bool:
        return self.style.endswith(".do")


@dataclass(eq=False)
class Parallel(Write):
    """One iteration for each element of the target, which gets what the body yields."""

    style: str
    body: Block

    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(eq=False)
class Task(Statement):
    """Runs beside what follows it, once the tokens `after` and the operands are ready.

    The body takes the operands' payloads. The results are a token, and an `async.value` for each
    of the yields. An `omp.task` has none of these.
    """

    is_omp: bool
    after: tuple[Value, ...]
    operands: tuple[Value, ...]
    body: Block

    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(eq=False)
class TaskRegion(Statement):
    """Runs its body once, and then waits for each `omp.task` started in it, at any depth."""

    # "omp.taskgroup", or the op by which one thread of a new `omp.parallel` gets the body.
    style: str
    body: Block

    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)

    @property
    def is_team(self) -> bool:
        return self.style != "omp.taskgroup"


@dataclass(eq=False)
class CreateGroup(Statement):
    size: Expr


@dataclass(eq=False)
class AddToGroup(Statement):
    token: Value
    group: Value


@dataclass(eq=False)
class Wait(Statement):
    """Waits for a token, a group, or a value, whose payload is then the result.

    Without a handle it is `omp.taskwait`.
    """

    handle: Value | None


OnTasks = Task | TaskRegion | CreateGroup | AddToGroup | Wait


@dataclass(eq=False)
class Call(Statement):
    callee: Function
    arguments: tuple[Expr, ...]


@dataclass(eq=False)
class Return(Statement):
    """Leaves the function if the selector is even."""

    selector: Expr
    values: tuple[Value, ...]


@dataclass(eq=False)
class Program:
    main: Function
    inputs: tuple[int, ...]
    inputs_are_arguments: bool
    # Whether LLVM may inline, unroll and vectorize, which nearly doubles the time of a run.
    optimized: bool

    def functions(self) -> list[Function]:
        """Returns the functions that `main` can reach."""
        found = [self.main]
        for function in found:
            for statement in statements_in(function.body):
                if isinstance(statement, Call) and statement.callee not in found:
                    found.append(statement.callee)
        return found

    def blocks(self) -> list[Block]:
        return [block for function in self.functions() for block in blocks_in(function.body)]

    def arguments(self) -> list[tuple[Expr, Array]]:
        """Returns the arguments of `main`, with their values."""
        scalars = self.inputs if self.inputs_are_arguments else ()
        found: list[tuple[Expr, Array]] = []
        found += [(Input(n), Array("index", (), (value,))) for n, value in enumerate(scalars)]
        statements = self.main.body.statements
        return found + [(s.results[0], s.array) for s in statements if isinstance(s, Argument)]

    def statements(self) -> list[Statement]:
        return [statement for block in self.blocks() for statement in block.statements]


# The parts of statements that have operands of their own.
Compound = Dim | Length | Binary | Window | Access | Range


def blocks_in(block: Block) -> Iterator[Block]:
    yield block
    for statement in block.statements:
        for inner in statement.blocks():
            yield from blocks_in(inner)


def statements_in(block: Block) -> Iterator[Statement]:
    for inner in blocks_in(block):
        yield from inner.statements


def sizes_of(buffer: Value) -> tuple[Expr, ...]:
    shape = buffer.type.shape
    return tuple(Dim(buffer, axis) if size is None else size for axis, size in enumerate(shape))


def indices_at(buffer: Value, position: Expr) -> tuple[Expr, ...]:
    indices: list[Expr] = []
    for size in sizes_of(buffer):
        if isinstance(position, int) and isinstance(size, int) and size:
            position, index = divmod(position, size)
            indices.append(index)
        else:
            indices.append(Binary("remui", position, size))
            position = Binary("divui", position, size)
    return tuple(indices)


# The arithmetic of the writes and of Observe, which the interpreter and the printer share.
FILL_STEPS = (7, 29)
MIX_FACTOR = 3
HASH_FACTOR = 1_000_003
HASH_SHIFT = 17
