"""A place in a program, with the values that it first sees, and random choices that suit them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from berth_dev.fuzz.sequences.tree import (
    INDEX,
    Index,
    Shape,
    Variable,
    VariableType,
    binary,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import ModelArray, Row, Value


@dataclass(frozen=True)
class Style:
    """What holds throughout a program."""

    krnl: bool
    aliases: bool
    bounded: bool
    """Whether every trip count and size has a bound that the program shows."""
    memrefs: float
    """The share of arrays that are memrefs."""
    dynamic: float
    """The share of sizes that types leave open."""
    shapes: tuple[tuple[int, ...], ...]
    """The usual ones, so that arrays often fit together."""


@dataclass
class SequencePlace:
    random: Random
    style: Style
    numbers: Iterator[int]
    scope: dict[Variable, Value]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new(self, type: VariableType) -> Variable:
        return Variable(next(self.numbers), type)

    def pick(self, fits: Callable[[Variable], bool]) -> Variable:
        """Returns a variable that fits. The later ones are likelier."""
        found = list(filter(fits, self.scope))
        require(found)
        return self.random.choices(found, range(2, len(found) + 2))[0]

    def array(
        self, kinds: Sequence[str], fits: Callable[[tuple[int, ...]], bool] = lambda _: True
    ) -> tuple[Variable, tuple[int, ...]]:
        variable = self.pick(lambda v: v.type.kind in kinds and fits(self.value(v).shape))
        return variable, self.value(variable).shape

    def value(self, array: Variable) -> ModelArray:
        value = self.scope[array]
        assert isinstance(value, ModelArray)
        return value

    def row(self, kinds: Sequence[str], least: int = 0) -> tuple[Variable, Row]:
        rows = {v: x for v, x in self.scope.items() if isinstance(x, Row)}
        variable = self.pick(lambda v: v.type.kind in kinds and len(rows[v].items) >= least)
        return variable, rows[variable]

    def array_kind(self) -> str:
        return "memref" if self.chance(self.style.memrefs) else "tensor"

    def shape(self, within: Shape | None = None) -> tuple[int, ...]:
        """Returns a usual shape, or one whose first size differs, that agrees with `within`."""
        usual = self.random.choice(self.style.shapes)
        if within is not None:
            usual = next(
                (s for s in self.style.shapes if len(s) == len(within)), (2,) * len(within)
            )
        if usual and self.chance(0.4):
            usual = (self.random.choice([0, 1, 1, 2, 3, 4, 5, 17]), *usual[1:])
        known = within or (None,) * len(usual)
        return tuple(size if own is None else own for own, size in zip(known, usual, strict=True))

    def blurred(self, *shapes: Shape) -> Shape:
        """Returns the shape of a type that admits all the given shapes."""
        return tuple(
            None if len(set(sizes)) > 1 or self.chance(self.style.dynamic / (1 + n)) else sizes[0]
            for n, sizes in enumerate(zip(*shapes, strict=True))
        )

    def row_type(self, kind: str, *shapes: Shape) -> VariableType:
        """Returns a type of row, often one that the program has, so that rows can take each other's
        place."""
        types = [v.type for v in self.scope if v.type.kind == kind and v.type.length is None]
        types = [type for type in types if all(map(type.admits, shapes))]
        if types and self.chance(0.6):
            return self.random.choice(types)
        if len(set(map(len, shapes))) > 1 or (kind != "table" and self.chance(0.08)):
            return VariableType(kind, None)
        return VariableType(kind, self.blurred(*shapes))

    def target(self, type: VariableType, reuse: float = 0.3) -> Variable:
        """Returns a variable to assign to: a new one, or one in scope, which loops and branches
        then carry."""
        found = [variable for variable in self.scope if variable.type == type]
        return self.random.choice(found) if found and self.chance(reuse) else self.new(type)

    def array_target(self, kind: str, shape: Shape) -> Variable:
        found = [v for v in self.scope if v.type.kind == kind and v.type.admits(shape)]
        if found and self.chance(0.3):
            return self.random.choice(found)
        return self.new(VariableType(kind, self.blurred(shape)))

    def successor(self, old: Variable) -> Variable:
        """Returns the variable that a changed value goes to.

        Unless that is `old`, the old value can still be used.
        """
        return old if self.chance(0.6) else self.target(old.type)

    def counter(self) -> tuple[Index, int] | None:
        found = [(v, x) for v, x in self.scope.items() if v.type == INDEX and isinstance(x, int)]
        if not found:
            return None
        variable, count = self.random.choice(found)
        return Index("counter", variable=variable), count

    def number(self, number: int) -> Index:
        return Index("hidden", number) if self.chance(0.4) else constant(number)

    def seed(self) -> Index:
        seed, counter = constant(self.random.randrange(100)), self.counter()
        return binary("addi", counter[0], seed) if counter and self.chance(0.8) else seed

    def extent(self, number: int, varies: float = 0.3) -> Index:
        """Returns a size or a trip count, which is `number` at first."""
        counter = self.counter()
        if counter and number >= counter[1] and self.chance(varies):
            return binary("addi", counter[0], constant(number - counter[1]))
        if not self.style.bounded and self.chance(0.7):
            return Index("hidden", number)
        if self.chance(0.15):
            return binary("remui", Index("hidden", number), constant(number + 2))
        return constant(number)

    def condition(self, cases: int = 2) -> Index:
        counter = self.counter()
        if counter and self.chance(0.7):
            shifted = binary("addi", counter[0], self.number(self.random.randrange(cases)))
            return binary("remui", shifted, constant(cases))
        return Index("constant" if self.chance(0.1) else "hidden", self.random.randrange(cases))

    def position(self, row: Variable, length: int, at: int, beyond: int = 0) -> Index:
        """Returns a position that is `at` at first.

        `beyond` is 1 if the length is a position too.
        """
        count, counter = Index("length", variable=row), self.counter()
        may_be_negative = row.type.kind != "table" and at < length
        if counter and self.chance(0.5):
            shifted = binary("addi", counter[0], constant((at - counter[1]) % (length + beyond)))
            if self.chance(0.3):
                return shifted
            wrapped = binary("remui", shifted, binary("addi", count, constant(beyond)))
            return (
                binary("subi", wrapped, count) if may_be_negative and self.chance(0.3) else wrapped
            )
        if self.chance(0.15):
            return binary("subi", count, constant(length - at))
        return self.number(at - length if may_be_negative and self.chance(0.4) else at)
