"""Generates affine nests over the memrefs in sight, which may be views of each other."""

from dataclasses import replace

from berth_dev.fuzz.general.generator.make_buffers import fresh, has_elements
from berth_dev.fuzz.general.generator.scope import Held, Scope
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Access, Binary, Expr, Subscript, Value

MAX_POINTS = 300
# For a loop over a dynamic size, which also ends at that size.
DYNAMIC_EXTENT = 7


class Loops:
    """The loops of one nest. A subscript of a dynamic size adds a limit to its loop."""

    def __init__(self, scope: Scope, target: Value) -> None:
        self.scope = scope
        sizes = [size or DYNAMIC_EXTENT for size in target.type.shape]
        self.extents = [max(size - scope.choose((0, 0, 0, 1, 2)), 1) for size in sizes]
        room = MAX_POINTS
        for extent in self.extents:
            room //= extent
        if not self.extents or room > 1 and scope.chance(0.4):
            self.extents.append(scope.between(2, min(room, 8)))
        scope.draft.random.shuffle(self.extents)
        self.limits: list[list[Expr]] = [[] for _ in self.extents]

    def linear_subscript(
        self, factors: dict[int, int], offset: int = 0, modulus: int = 0
    ) -> Subscript:
        return Subscript(
            tuple(factors.get(n, 0) for n in range(len(self.extents))), offset, modulus
        )

    def subscript(self, size: Expr, loop: int) -> Subscript:
        scope, last = self.scope, self.extents[loop] - 1
        if not isinstance(size, int):
            halo = scope.choose((0, 0, 1))
            self.limits[loop].append(Binary("subi", size, halo) if halo else size)
            return self.linear_subscript({loop: 1}, scope.between(0, halo))
        if last >= size:
            wraps = scope.chance(0.6)
            return self.linear_subscript(
                {loop: wraps}, scope.between(0, size - 1), size if wraps else 0
            )
        other = scope.between(0, len(self.extents) - 1)
        ways = [{loop: 1}] * 4 + [{loop: -1}, {loop: 2}, {loop: 1, other: 1}, {}]

        def reach(factors: dict[int, int]) -> int:
            return sum(abs(factor) * (self.extents[n] - 1) for n, factor in factors.items())

        factors = scope.choose([way for way in ways if reach(way) < size])
        offset = scope.between(0, size - 1 - reach(factors))
        return self.linear_subscript(factors, offset + (last if factors.get(loop) == -1 else 0))

    def access(self, buffer: Value) -> Access:
        subscripts, free = [], list(range(len(self.extents)))
        for size in tree.sizes_of(buffer):
            fitting = [n for n in free if not isinstance(size, int) or self.extents[n] <= size]
            loop = self.scope.choose(fitting or free or [0])
            if fitting and self.scope.chance(0.7):
                loop = max(fitting, key=lambda n: self.extents[n])
            free = [n for n in free if n != loop]
            subscripts.append(self.subscript(size, loop))
        return Access(buffer, tuple(subscripts))

    def ranges(self) -> tuple[tree.Range, ...]:
        ranges = []
        for number, (extent, limits) in enumerate(zip(self.extents, self.limits, strict=True)):
            step = 2 if self.scope.chance(0.15) else 1
            triangular = number > 0 and self.scope.chance(0.15)
            ranges.append(tree.Range((*dict.fromkeys(limits), extent), step, triangular))
        return tuple(ranges)


def draw_nest(scope: Scope, target: Value, sources: list[Value]) -> tree.Nest:
    loops = Loops(scope, target)
    subscripts = loops.access(target).subscripts
    accesses = tuple(map(loops.access, sources))
    guard = None
    if scope.chance(0.15):
        factors = {n: scope.between(-1, 1) for n in range(len(loops.extents))}
        guard = loops.linear_subscript(factors, scope.between(-1, 3))
    return tree.Nest((), target, subscripts, accesses, scope.chance(0.5), loops.ranges(), guard)


def is_array(held: Held) -> bool:
    return held.type.kind == "memref" and has_elements(held)


def add_nests(scope: Scope) -> None:
    """Adds one nest, or siblings that share their arrays."""
    target = scope.pick(lambda held: is_array(held) and held.writable and held.type.rank > 0)
    if not target:
        types = [type for type in scope.draft.palette if not type.is_table and 0 not in type.shape]
        if not types:
            return
        target = fresh(scope, replace(scope.choose(types), kind="memref"))
    operands = [target, *(scope.pick(is_array) or target for _ in range(scope.between(1, 2)))]
    values = given = [held.value for held in operands]
    # In a region, a dynamic size may be no affine symbol. In a callee it is one, and there the
    # operands may overlap in ways that the nest cannot see.
    is_legal = scope.outermost or all(held.type.is_static for held in operands)
    is_outlined = not is_legal or scope.maybe("call", 0.3)
    if is_outlined:
        values = [Value(held.type) for held in operands]
    nests = []
    for number in range(scope.choose((1, 1, 2))):
        written = number if operands[number].writable else 0
        sources = [scope.choose(values + values[1:]) for _ in range(scope.between(1, 2))]
        nests.append(draw_nest(scope, values[written], sources))
        scope.unseen.append(given[written])
    if is_outlined:
        name, body = f"nest{next(scope.draft.numbers)}", tree.Block(tuple(values), tuple(nests))
        scope.add(
            tree.Call((), tree.Function(name, scope.maybe("public", 0.3), (), body), tuple(given))
        )
    else:
        scope.statements += nests
