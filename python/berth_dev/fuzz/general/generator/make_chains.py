"""Generates chains of linalg ops that widen a buffer in sight, and narrow it again.

Only the last result is held, so the wide ones may be fused away or computed in tiles.
"""

from collections.abc import Sequence
from dataclasses import replace

from berth_dev.fuzz.general.generator.make_buffers import (
    allocate,
    free,
    has_elements,
    small_numbers,
)
from berth_dev.fuzz.general.generator.scope import Held, Scope
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Access, Expr, Subscript, Value
from berth_dev.fuzz.general.program.valuetypes import Type

MAX_WIDE_ELEMENTS = 256
# The arithmetic of named ops wraps around as the interpreter's does only for these.
INTEGERS = ("i64", "i32", "i16", "i8")


def subscripts(text: str, loops: str) -> tuple[Subscript, ...]:
    """Parses subscripts: each word is an axis, and its letters are the loops whose indices add up
    to the subscript."""
    return tuple(Subscript(tuple(word.count(loop) for loop in loops)) for word in text.split())


class Chain:
    def __init__(self, scope: Scope, source: Held) -> None:
        self.scope = scope
        element = source.type.element
        if "<" in str(element) or scope.chance(0.3):
            element = scope.choose(INTEGERS)
        self.type = Type(source.type.kind, element)
        self.made: list[Held] = []
        self.sizes = {source.value: tree.sizes_of(source.value)}

    def new(self, sizes: Sequence[Expr]) -> Value:
        shape = tuple(size if isinstance(size, int) else None for size in sizes)
        self.made.append(allocate(self.scope, replace(self.type, shape=shape), sizes, on_heap=True))
        self.sizes[self.made[-1].value] = tuple(sizes)
        return self.made[-1].value

    def written(self, write: tree.Write) -> Value:
        if write.target.type.is_tensor:
            write.results = (Value(write.target.type),)
            self.sizes[write.results[0]] = self.sizes[write.target]
        self.scope.add(write)
        return write.results[0] if write.results else write.target

    def weights(self, *sizes: int) -> Value:
        scope, type = self.scope, replace(self.type, shape=sizes)
        if scope.chance(0.4):
            return self.written(tree.Fill((), self.new(sizes), "linalg.generic", scope.seed()))
        contents = small_numbers(scope, str(type.element), sizes[0] * (*sizes, 1)[1])
        symbol = tree.Global(f"weights{next(scope.draft.numbers)}", type, True, contents)
        value = Value(type)
        scope.add(tree.GetGlobal((value,), symbol))
        return value

    def layer(
        self, op: str, equation: str, sources: Sequence[Value], sizes: Sequence[Expr]
    ) -> Value:
        """Adds a linalg op with an equation such as `i k, k j -> i j`.

        The named op is used only where it is exact.
        """
        inputs, output = equation.split("->")
        loops = "".join(sorted(set(equation) & set("ijk")))
        target, sums = self.new(sizes), len(output.split()) < len(loops)
        if sums:
            target = self.written(tree.Fill((), target, "linalg.fill", self.scope.between(0, 2)))
        elements = {value.type.element for value in (*sources, target)}
        if len(elements) > 1 or self.type.element not in INTEGERS or self.scope.chance(0.25):
            op = "generic"
        pairs = zip(sources, inputs.split(","), strict=True)
        accesses = tuple(Access(source, subscripts(text, loops)) for source, text in pairs)
        return self.written(
            tree.Layer(
                (), target, subscripts(output, loops), accesses, sums, f"linalg.{op}", len(loops)
            )
        )

    def widen(self, source: Value) -> Value:
        rows, *rest = self.sizes[source]
        room = MAX_WIDE_ELEMENTS // (rows if isinstance(rows, int) else 12)
        width = max(min(self.scope.choose((8, 12, 16, 24, 32)), room), 2)
        if not rest and self.scope.chance(0.3):
            return self.layer("broadcast", "i -> i j", [source], (rows, width))
        if not rest:
            return self.layer(
                "generic", "i, j -> i j", [source, self.weights(width)], (rows, width)
            )
        return self.product(source, width)

    def product(self, source: Value, width: int) -> Value:
        rows, inner = self.sizes[source]
        if not isinstance(inner, int):
            return self.layer(
                "generic", "i k, j -> i j", [source, self.weights(width)], (rows, width)
            )
        return self.layer(
            "matmul", "i k, k j -> i j", [source, self.weights(inner, width)], (rows, width)
        )

    def step(self, source: Value, earlier: Sequence[Value]) -> Value:
        sizes = rows, columns = self.sizes[source]
        kind = self.scope.choose(("map", "bias", "residual", "residual", "window", "transpose"))
        alike = [value for value in earlier if self.sizes[value] == sizes]
        if kind == "bias" and isinstance(columns, int):
            return self.layer("generic", "i j, j -> i j", [source, self.weights(columns)], sizes)
        if kind == "residual":
            return self.layer("add", "i j, i j -> i j", [source, self.scope.choose(alike)], sizes)
        if kind == "window" and isinstance(rows, int) and rows > 2:
            return self.layer(
                "generic", "ik j, k -> i j", [source, self.weights(2)], (rows - 1, columns)
            )
        if kind == "transpose":
            return self.layer("transpose", "j i -> i j", [source], (columns, rows))
        return self.layer("generic", "i j -> i j", [source], sizes)

    def narrow(self, source: Value) -> Value:
        rows, columns = self.sizes[source]
        kind = self.scope.choose(("product", "rows", "columns", "filter"))
        if kind == "product":
            return self.product(source, self.scope.between(1, 3))
        if kind == "columns":
            return self.layer("generic", "j i -> i", [source], (columns,))
        sums = self.layer("generic", "i j -> i", [source], (rows,))
        if kind == "filter" and isinstance(rows, int) and rows > 3:
            return self.layer("conv_1d", "ij, j -> i", [sums, self.weights(3)], (rows - 2,))
        return sums


def add_chain(scope: Scope) -> None:
    source = scope.pick(lambda held: has_elements(held) and held.type.rank > 0)
    if not source:
        return
    chain = Chain(scope, source)
    wide = [chain.widen(source.value)]
    for _ in range(scope.between(0, 2)):
        wide.append(chain.step(wide[-1], wide))
    kept = [chain.narrow(wide[-1]), *([scope.choose(wide)] if scope.chance(0.1) else [])]
    for held in chain.made:
        if held.value in kept and not held.type.is_tensor:
            scope.hold(held)
        elif held.owned and scope.maybe("dealloc", 0.7):
            free(scope, held)
    for value in kept:
        if value.type.is_tensor:
            scope.hold(Held(value, frozenset(), writable=True))
