"""A point in a function: what is in scope there, and the accesses that stay in bounds there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.staging.arrays import NestArray, subview
from berth_dev.fuzz.staging.indices import Division, Expr, Iterations, expr_of
from berth_dev.fuzz.staging.writer import FunctionWriter


@dataclass
class NestPlace:
    f: FunctionWriter
    iterations: Iterations
    arrays: list[NestArray]
    extent: int
    """The usual number of iterations of a loop, and of elements along a dimension."""
    oddness: float
    """Scales the chance of all that hinders staging, so that some programs have none of it."""
    symbols: list[Expr] = field(default_factory=list)
    loops: list[Expr] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    used: dict[str, list[list[Expr]]] = field(default_factory=dict)
    """The subscripts that each array has had so far."""

    def __post_init__(self) -> None:
        self.rng, self.chance = self.f.module.rng, self.f.module.chance

    def odd(self, probability: float) -> bool:
        return self.chance(probability * self.oddness)

    def inner(self, iterations: Iterations, *loops: Expr) -> "NestPlace":
        return replace(
            self,
            iterations=iterations,
            arrays=list(self.arrays),
            loops=[*self.loops, *loops],
            values=list(self.values),
        )

    def writable(self) -> list[NestArray]:
        return [array for array in self.arrays if not array.is_constant]

    def fits(self, expr: Expr, size: int) -> bool:
        if not all(name in self.iterations.columns for name in expr.names()):
            return False
        low, high = self.iterations.span(expr)
        return low >= 0 and high < size

    def _moving(self, loop: Expr) -> Expr:
        expr = loop * self.rng.choice((1,) * 10 + (-1, -1, 2, 2, 3, -2, 0))
        if self.chance(0.2):
            expr += self.rng.choice(self.loops) * self.rng.choice((1, 1, 1, -1, 2, self.extent))
        if self.symbols and self.chance(0.08):
            expr += self.rng.choice(self.symbols) * self.rng.choice((1, -1))
        if self.odd(0.08):
            op = self.rng.choice(("mod", "mod", "floordiv", "floordiv", "ceildiv"))
            expr = expr_of(
                Division(op, expr + self.rng.randint(-2, 2), self.rng.choice((2, 3, 4, 7)))
            )
        return expr

    def subscript(self, size: int, loop: Expr | None = None) -> Expr:
        for _ in range(5 if self.loops and self.chance(0.93) else 0):
            expr = self._moving(loop or self.rng.choice(self.loops))
            low, high = self.iterations.span(expr)
            if high - low < size:
                min_shift, max_shift = -low, size - 1 - high
                nearest = min(max(0, min_shift), max_shift)
                shifts = (
                    min_shift,
                    max_shift,
                    nearest,
                    nearest,
                    self.rng.randint(min_shift, max_shift),
                )
                return expr + self.rng.choice(shifts)
            loop = loop if self.chance(0.5) else None
        return Expr(self.rng.randrange(size))

    def subscripts(self, array: NestArray) -> list[Expr]:
        """Returns subscripts that stay in bounds, often those of an earlier access or near them."""
        used = self.used.setdefault(array.name, [])
        for _ in range(3 if used and self.chance(0.65) else 0):
            shifts = (0,) if self.chance(0.4) else (0, 0, 0, 1, -1, 1, -1, 2, -2)
            near = [expr + self.rng.choice(shifts) for expr in self.rng.choice(used[-4:])]
            if self.chance(0.05):
                near.reverse()
            if all(map(self.fits, near, array.shape)):
                return near
        rank = len(array.shape)
        order = self.rng.sample(range(len(self.loops)), min(rank, len(self.loops)))
        loops: list[Expr | None] = [None] * (rank - len(order))
        loops += [self.loops[i] for i in (sorted(order) if self.chance(0.6) else order)]
        used.append(list(map(self.subscript, array.shape, loops)))
        return used[-1]

    def _access(self, array: NestArray, exprs: Sequence[Expr]) -> tuple[str, str]:
        """Returns the dialect, and the text of the element."""
        f = self.f
        gathers = exprs and self.values and self.odd(0.04)
        if not gathers and f.is_affine(exprs) and self.chance(0.9):
            return "affine", f"{array.name}[{f.subscripts(exprs)}] : {array.type}"
        indices = [f.index(expr) for expr in exprs]
        if gathers:
            axis = self.rng.randrange(len(exprs))
            indices[axis] = f.below(self.rng.choice(self.values), array.shape[axis])
        return "memref", f"{array.name}[{commas(indices)}] : {array.type}"

    def load(self, array: NestArray, exprs: Sequence[Expr] | None = None) -> str:
        dialect, element = self._access(array, exprs or self.subscripts(array))
        return self.f.widen(self.f.op(f"{dialect}.load {element}"), array.element)

    def store(self, value: str, array: NestArray, exprs: Sequence[Expr]) -> None:
        dialect, element = self._access(array, exprs)
        self.f.line(f"{dialect}.store {self.f.narrow(value, array.element)}, {element}")

    def value(self, loads: int) -> str:
        """Returns a value that depends on the iteration, so that a store that is repeated or
        missing shows."""
        parts = [self.load(self.rng.choice(self.arrays)) for _ in range(loads)]
        if self.values and self.chance(0.4):
            parts.append(self.rng.choice(self.values))
        if self.loops and (not parts or self.chance(0.5)):
            count = sum((loop * (7**i) for i, loop in enumerate(self.loops)), Expr())
            parts.append(self.f.widen(self.f.index(count), "index"))
        return self.f.mix(self.f.constant(self.rng.randrange(100), "i64"), *parts)

    def view(self, array: NestArray, shape: Sequence[int]) -> NestArray:
        """Returns a part of `array`, which may move with the loops."""
        firsts, steps = [], []
        for size, count in zip(array.shape, shape, strict=True):
            step = 2 if 2 * count - 1 <= size and self.chance(0.2) else 1
            firsts.append(self.subscript(size - step * (count - 1)))
            steps.append(step)
        if not self.iterations.count:
            # The verifier would refuse a subview that folds to one out of bounds.
            firsts = [Expr()] * len(shape)
        return subview(self.f, array, firsts, shape, steps)
