"""Generates the ops on sequences and slots.

Each one that is held has an element, on every path, so a position modulo the length is in range.
"""

from collections.abc import Callable
from dataclasses import replace

from berth_dev.fuzz.general.generator.make_buffers import (
    create,
    element_for,
    element_type,
    fill,
    has_elements,
    stir,
)
from berth_dev.fuzz.general.generator.scope import Held, Scope
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Expr, Length, Value
from berth_dev.fuzz.general.program.valuetypes import Type


def sequence_type(scope: Scope, may_be_slots: bool = True) -> Type | None:
    """Returns a type of sequence that can hold a buffer in scope."""
    model = scope.pick(has_elements)
    if not model:
        return None
    shape = tuple(None if scope.chance(0.15) else size for size in model.type.shape)
    item = Type("tensor", model.type.element, shape)
    return Type("slots" if may_be_slots and scope.maybe("slots", 0.7) else "seq", item)


def position_in(scope: Scope, sequence: Held) -> Expr:
    index = Binary("remui", scope.seed(), Length(sequence.value))
    positions: list[Expr] = [0, -1, index, index, Binary("subi", index, Length(sequence.value))]
    return scope.choose(positions)


def successor(scope: Scope, old: Held, value: Value) -> Held:
    """Holds a changed sequence.

    The old one is often forgotten, so that the change may be made in place.
    """
    if old in scope.held and scope.chance(0.7):
        scope.held.remove(old)
    return scope.hold(Held(value, scope.new_root(), writable=True))


def insert(scope: Scope, sequence: Held, element: Held, position: Expr | None) -> Held:
    result = Value(sequence.type)
    scope.add(tree.Insert((result,), sequence.value, element.value, position))
    return successor(scope, sequence, result)


def grow(scope: Scope, sequence: Held, element: Held | None = None) -> Held:
    """Inserts, and often erases too, as a queue does."""
    position = position_in(scope, sequence) if scope.chance(0.35) else None
    longer = insert(scope, sequence, element or element_for(scope, sequence.type), position)
    if longer.type.kind == "slots" or scope.chance(0.6):
        return longer
    result = Value(longer.type)
    position = position_in(scope, longer) if scope.chance(0.85) else None
    scope.add(tree.Erase((result,), longer.value, position))
    return successor(scope, longer, result)


def hold_own(scope: Scope, value: Value) -> Held:
    return scope.hold(Held(value, scope.new_root(scope.draft.heap), writable=True, owned=True))


def read(scope: Scope, sequence: Held) -> Held:
    result = Value(element_type(scope, sequence.type.item))
    scope.add(tree.At((result,), sequence.value, position_in(scope, sequence)))
    return hold_own(scope, result)


def put(scope: Scope, sequence: Held, element: Held | None = None) -> None:
    if sequence.type.kind == "seq" or not sequence.writable or scope.chance(0.2):
        grow(scope, sequence, element)
        return
    element = element or element_for(scope, sequence.type)
    scope.add(tree.SetSlot((), sequence.value, element.value, position_in(scope, sequence)))
    scope.unseen.append(sequence.value)


def update(scope: Scope, sequence: Held) -> None:
    """Writes to an element that the sequence may still have, and puts it back."""
    element = read(scope, sequence)
    changed = stir(scope, element, element) if scope.chance(0.7) else fill(scope, element)
    put(scope, sequence, changed)


def join(scope: Scope, sequence: Held) -> None:
    item = sequence.type.item
    shape = item.shape
    ways = [
        (axis, (*shape[:axis], None, *shape[axis + 1 :]))
        for axis in range(item.rank)
        if None not in shape[:axis] + shape[axis + 1 :]
    ]
    if item.is_static and item.rank < 2:
        ways += [(axis, (*shape[:axis], None, *shape[axis:])) for axis in range(item.rank + 1)]
    if ways:
        axis, shape = scope.choose(ways)
        result = Value(element_type(scope, replace(item, shape=shape)))
        scope.add(tree.Join((result,), sequence.value, axis))
        hold_own(scope, result)


def split(scope: Scope, source: Held) -> Held:
    shape, axis = list(source.type.shape), scope.between(0, source.type.rank - 1)
    size: Expr | None = None
    if scope.chance(0.6):
        size, shape[axis] = scope.choose((2, 3, scope.choose(scope.parameters))), None
    elif scope.chance(0.7):
        del shape[axis]
    else:
        shape[axis] = 1
    result = Value(Type("seq", replace(source.type, shape=tuple(shape))))
    scope.add(tree.Split((result,), source.value, axis, size))
    return scope.hold(Held(result, frozenset(), writable=True))


def count(scope: Scope, sequence: Held) -> None:
    """Lets the length steer branches and loops, and set sizes."""
    scope.scalars.append(Binary("remui", Length(sequence.value), 5))
    scope.sizes.append(Length(sequence.value))


def start(scope: Scope) -> None:
    whole = scope.pick(lambda held: has_elements(held) and held.type.is_tensor)
    if whole and whole.type.rank and scope.chance(0.35):
        split(scope, whole)
    elif type := sequence_type(scope):
        elements = [element_for(scope, type).value for _ in range(scope.between(1, 3))]
        scope.hold(create(scope, type, elements))


def use_sequence(scope: Scope) -> None:
    uses: list[Callable[[Scope, Held], object]] = [put, put, read, read, update, join, count]
    if not scope.pick(lambda held: held.type.is_sequence) or scope.chance(0.15):
        start(scope)
    for _ in range(scope.between(1, 2)):
        if sequence := scope.pick(lambda held: held.type.is_sequence):
            scope.choose(uses)(scope, sequence)
