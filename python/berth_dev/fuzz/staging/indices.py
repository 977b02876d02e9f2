"""Index expressions, and the iterations that reach a point of the program.

The iterations are listed one by one, so the range of a subscript is exact. An access may therefore
touch the very edge of its array, and be in bounds only thanks to a condition around it.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

_DIVISIONS: dict[str, Callable[[int, int], int]] = {
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}


@dataclass(frozen=True)
class Division:
    op: str
    dividend: "Expr"
    divisor: int


@dataclass(frozen=True)
class Expr:
    """A constant plus multiples of SSA values and of divisions."""

    constant: int = 0
    terms: tuple[tuple[str | Division, int], ...] = ()

    def __add__(self, other: "Expr | int") -> "Expr":
        if isinstance(other, int):
            return Expr(self.constant + other, self.terms)
        return Expr(self.constant + other.constant, self.terms + other.terms)

    def __sub__(self, other: "Expr | int") -> "Expr":
        return self + other * -1

    def __mul__(self, by: int) -> "Expr":
        return Expr(self.constant * by, tuple((atom, factor * by) for atom, factor in self.terms))

    def names(self) -> list[str]:
        found: list[str] = []
        for atom, _ in self.terms:
            found += [atom] if isinstance(atom, str) else atom.dividend.names()
        return list(dict.fromkeys(found))

    def text(self, spell: Callable[[str], str]) -> str:
        parts = []
        for atom, factor in self.terms:
            if isinstance(atom, str):
                part = spell(atom)
            else:
                part = f"(({atom.dividend.text(spell)}) {atom.op} {atom.divisor})"
            parts.append(part if factor == 1 else f"{part} * {factor}")
        if self.constant or not parts:
            parts.append(str(self.constant))
        return " + ".join(parts)


def expr_of(atom: str | Division) -> Expr:
    return Expr(0, ((atom, 1),))


@dataclass(frozen=True)
class Iterations:
    """The value of each index in each iteration.

    An index that depends on data counts with every value that it may have.
    """

    count: int
    columns: dict[str, list[int]]

    def values(self, expr: Expr) -> list[int]:
        sums = [expr.constant] * self.count
        for atom, factor in expr.terms:
            if isinstance(atom, str):
                column = self.columns[atom]
            else:
                column = [_DIVISIONS[atom.op](x, atom.divisor) for x in self.values(atom.dividend)]
            sums = [total + factor * x for total, x in zip(sums, column, strict=True)]
        return sums

    def span(self, expr: Expr) -> tuple[int, int]:
        values = self.values(expr)
        return min(values, default=0), max(values, default=0)

    def _rows(self, exprs: Sequence[Expr]) -> Iterable[tuple[int, ...]]:
        return zip(*map(self.values, exprs), strict=True)

    def _select(self, rows: list[int]) -> "Iterations":
        columns = {name: [column[row] for row in rows] for name, column in self.columns.items()}
        return Iterations(len(rows), columns)

    def ranges(self, lows: Sequence[Expr], ends: Sequence[Expr], step: int) -> list[range]:
        bounds = zip(self._rows(lows), self._rows(ends), strict=True)
        return [range(max(low), min(end), step) for low, end in bounds]

    def within(self, name: str, ranges: list[range]) -> "Iterations":
        inner = self._select([row for row, values in enumerate(ranges) for _ in values])
        inner.columns[name] = [value for values in ranges for value in values]
        return inner

    def split(self, nonnegatives: Sequence[Expr]) -> tuple["Iterations", "Iterations"]:
        """Returns the iterations in which all the expressions are at least 0, and the rest."""
        holds = [min(row) >= 0 for row in self._rows(nonnegatives)]
        then, otherwise = ([i for i, x in enumerate(holds) if x == side] for side in (True, False))
        return self._select(then), self._select(otherwise)
