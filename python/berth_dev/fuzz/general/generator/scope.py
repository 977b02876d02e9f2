"""What the generator knows at one point of the program that it is writing.

Each buffer value has roots: the allocations that it may refer to. Freeing a root, or handing it to
a new owner, forgets every value that has it. So no path uses freed memory, taken or not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random
from typing import Literal, TypeVar

from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import Type

T = TypeVar("T")
Roots = frozenset[int]


@dataclass(frozen=True)
class Held:
    value: Value
    roots: Roots
    writable: bool
    # Whether the value is the whole of its one root, and may be freed here.
    owned: bool = False

    @property
    def type(self) -> Type:
        return self.value.type


@dataclass(frozen=True)
class Slot:
    """What a parameter, a result or a carried value promises about any buffer in it."""

    type: Type
    writable: bool
    owning: bool = False


@dataclass(eq=False)
class Callee:
    function: tree.Function
    parameters: Sequence[Slot]
    results: Sequence[Slot]
    # A pure callee uses no writable global and waits for no task, so parallel code may call it.
    pure: bool
    finished: bool = False


@dataclass
class Draft:
    """What the scopes of one program share."""

    random: Random
    features: frozenset[str]
    budget: int
    alignment: int
    # What may be added next, and its weight.
    makers: dict[Callable[[Scope], object], float]
    use_tasks: Callable[[Scope], object]
    palette: list[Type] = field(default_factory=list)
    callees: list[Callee] = field(default_factory=list)
    outlined: dict[tuple[str, Type], tree.Function] = field(default_factory=dict)
    globals: list[tree.Global] = field(default_factory=list)
    numbers: count[int] = field(default_factory=count)
    heap: set[int] = field(default_factory=set)
    stack: set[int] = field(default_factory=set)
    escaped: set[int] = field(default_factory=set)


@dataclass
class Scope:
    draft: Draft
    callee: Callee
    # The function's scalar parameters: the recursion left, then numbers from 1 up.
    fuel: Expr
    parameters: tuple[Expr, ...]
    pure: bool
    depth: int = 0
    may_return: bool = True
    # Only ops without loops may go here; see `alloca_scope`.
    flat: bool = False
    # Nothing is observed here, so that a loop has no effect but on its buffers.
    quiet: bool = False
    # In the function's own region, where any index is an affine symbol.
    outermost: bool = True
    affine_index: Value | None = None
    # In an `omp.parallel` of this function.
    in_team: bool = False
    # Directly in a task, the dialect of the tasks that it may start and wait for, if any.
    nested_tasks: Literal["", "async", "omp"] = ""
    scalars: list[Expr] = field(default_factory=list)
    selectors: list[Expr] = field(default_factory=list)
    sizes: list[Expr] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    uninitialized: list[Held] = field(default_factory=list)
    # The rest is about this block alone.
    statements: list[tree.Statement] = field(default_factory=list)
    unseen: list[Value] = field(default_factory=list)
    killed: set[int] = field(default_factory=set)
    first_root: int = 0

    def child(self, may_return: bool = False) -> Scope:
        return replace(
            self,
            depth=self.depth + 1,
            outermost=False,
            nested_tasks="",
            may_return=self.may_return and may_return,
            scalars=list(self.scalars),
            selectors=list(self.selectors),
            sizes=list(self.sizes),
            held=list(self.held),
            uninitialized=list(self.uninitialized),
            statements=[],
            unseen=[],
            killed=set(),
            first_root=next(self.draft.numbers),
        )

    def repeated_child(self, may_return: bool = False) -> Scope:
        inner = self.child(may_return)
        inner.held = [replace(held, owned=False) for held in self.held]
        inner.uninitialized = [replace(held, owned=False) for held in self.uninitialized]
        return inner

    def has(self, *features: str) -> bool:
        return not self.draft.features.isdisjoint(features)

    def chance(self, probability: float) -> bool:
        return self.draft.random.random() < probability

    def maybe(self, feature: str, probability: float) -> bool:
        return self.has(feature) and self.chance(probability)

    def between(self, low: int, high: int) -> int:
        return self.draft.random.randint(low, high)

    def choose(self, items: Sequence[T]) -> T:
        return self.draft.random.choice(items)

    def choose_allowed(self, features: Mapping[T, str]) -> T:
        """Returns one of the keys whose feature is on, or that needs none."""
        return self.choose([key for key, name in features.items() if not name or self.has(name)])

    def scalar(self) -> Expr:
        """Returns a small number that the compiler does not know."""
        return self.choose([*self.parameters, *self.scalars, *self.scalars[-1:] * 2])

    def seed(self) -> Expr:
        salt = self.between(1, 99)
        return salt if self.chance(0.3) else Binary("addi", self.scalar(), salt)

    def selector(self) -> Expr:
        """Returns a selector, often one that was used before, so that branches are correlated."""
        if not self.selectors or self.chance(0.6):
            scalar = self.scalar()
            self.selectors.append(scalar if self.chance(0.6) else Binary("divui", scalar, 2))
            return self.selectors[-1]
        return self.choose(self.selectors)

    def new_root(self, *kinds: set[int]) -> Roots:
        root = next(self.draft.numbers)
        for kind in kinds:
            kind.add(root)
        return frozenset({root})

    def add(self, statement: tree.Statement) -> None:
        self.statements.append(statement)

    def hold(self, held: Held) -> Held:
        if held.type.is_immutable:
            held = Held(held.value, frozenset(), writable=True)
        self.held.append(held)
        self.unseen.append(held.value)
        return held

    def hold_slot(self, value: Value, slot: Slot, roots: Roots) -> Held:
        roots = self.new_root(self.draft.heap) if slot.owning else roots
        return self.hold(Held(value, roots, slot.writable, slot.owning))

    def pick(self, wanted: Callable[[Held], bool] = lambda _: True) -> Held | None:
        """Returns a buffer in scope.

        The latest are likelier, so that values build on each other.
        """
        found = [held for held in self.held if wanted(held)]
        return self.choose(found + found[-2:]) if found else None

    def may_free(self, held: Held) -> bool:
        return held.owned and held.roots.isdisjoint(self.draft.escaped)

    def may_escape(self, held: Held) -> bool:
        frees = ("dealloc", "dealloc-carried", "dealloc-calls", "realloc", "alloca", "alloca-scope")
        return held.roots <= self.draft.heap or not self.has(*frees)

    def is_on_stack(self, held: Held, since: int) -> bool:
        return any(root >= since for root in held.roots & self.draft.stack)

    def kill(self, roots: Iterable[int]) -> None:
        self.killed.update(roots)
        self.held = [held for held in self.held if held.roots.isdisjoint(self.killed)]
        self.uninitialized = [
            held for held in self.uninitialized if held.roots.isdisjoint(self.killed)
        ]


def roots_of(group: Iterable[Held]) -> Roots:
    return frozenset(root for held in group for root in held.roots)


def values_of(group: Iterable[Held]) -> tuple[Value, ...]:
    return tuple(held.value for held in group)
