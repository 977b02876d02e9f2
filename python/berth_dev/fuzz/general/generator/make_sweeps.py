"""Generates the loops that fill a sequence, and the pushes, pops and sweeps of tapes.

No block leaves a tape shorter than it found it, so a pop that follows a push finds an item,
whatever lies between them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from berth_dev.fuzz.general.generator import make_buffers as buffers
from berth_dev.fuzz.general.generator import make_control as control
from berth_dev.fuzz.general.generator import make_sequences as sequences
from berth_dev.fuzz.general.generator.scope import Held, Scope, Slot
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Block, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import Type

SCALARS = ("index", "i64", "i32", "i8", "i1", "f32", "f64", "vector<4xi32>")


def loop_style(scope: Scope) -> str:
    return scope.choose_allowed(control.LOOP_STYLES | {"scf.for": ""})


def scan(scope: Scope) -> None:
    """Adds a loop that appends to a sequence that starts empty, which is then mostly
    concatenated."""
    type = sequences.sequence_type(scope, may_be_slots=False)
    if not type or scope.depth >= control.MAX_DEPTH:
        return
    style = loop_style(scope)
    slots = control.make_slots(scope, scope.between(0, 1), "", tensors=style != "affine.for")
    inits = [buffers.create(scope, type), *buffers.provide_all(scope, slots)]

    def work(body: Scope, _: Value) -> None:
        # The sequence is empty at first, so nothing else may use it.
        del body.held[-len(inits)]
        control.populate(body, body.between(0, 1))

    def append(body: Scope, slots: Sequence[Slot], given: Sequence[Held]) -> list[Held]:
        is_new = body.chance(0.6)
        element = (
            buffers.fresh(body, buffers.element_type(body, type.item))
            if is_new
            else buffers.element_for(body, type)
        )
        if is_new:
            body.unseen.remove(element.value)
        rest = control.carry(body, slots[1:], given[1:])
        return [sequences.insert(body, given[0], element, None), *rest]

    trips = control.trip_count(scope, style)
    trips = trips if isinstance(trips, int) else Binary("addi", trips, 1)
    filled = control.add_loop(scope, style, trips, [Slot(type, True), *slots], inits, work, append)
    if scope.chance(0.6):
        sequences.join(scope, filled[0])
        if scope.chance(0.7):
            scope.held.remove(filled[0])


def tape_type(scope: Scope) -> Type:
    model = scope.pick(buffers.is_data)
    if not model or scope.chance(0.35):
        return Type("tape", Type("scalar", scope.choose(SCALARS)))
    keeps_layout = model.type.layout and scope.maybe("layout", 0.3)
    return Type(
        "tape", model.type.with_any_layout() if keeps_layout else replace(model.type, layout=None)
    )


def held_tape(scope: Scope) -> Held | None:
    return scope.pick(lambda held: held.type.kind == "tape" and held.writable)


def push(scope: Scope, tape: Held) -> None:
    scope.add(tree.Push((), tape.value, buffers.item_for(scope, tape.type)))
    scope.unseen.append(tape.value)


def hand_over(scope: Scope, tape: Held) -> None:
    """Pushes a new buffer, which only the tape then has."""
    item = buffers.fresh(scope, tape.type.item, on_heap=True)
    scope.add(tree.Push((), tape.value, item.value))
    scope.kill(item.roots)


def pop(scope: Scope, tape: Held, owned: bool = False) -> None:
    type = tape.type.item
    result = Value() if type.kind == "scalar" else Value(type)
    scope.add(tree.Pop((result,), tape.value))
    if type.kind == "scalar":
        scope.scalars.append(buffers.small(scope, result))
        if not scope.quiet and scope.chance(0.9):
            scope.add(tree.Observe((), result, scope.seed()))
    else:
        roots = scope.new_root(scope.draft.heap) if owned else scope.new_root()
        scope.hold(Held(result, roots, writable=True, owned=owned))


def use_tape(scope: Scope) -> None:
    """Pushes, and mostly pops some steps later."""
    tape = held_tape(scope) or buffers.fresh(scope, tape_type(scope))
    push(scope, tape)
    if scope.chance(0.6):
        control.populate(scope, scope.between(1, 2))
        pop(scope, tape)


def if_even(scope: Scope, selector: Expr | None, work: Callable[[Scope], object]) -> None:
    if selector is None:
        work(scope)
        return
    arm = scope.child()
    work(arm)
    arms = (control.close(arm, (), ()), Block())
    scope.add(tree.Branch(control.join(scope, (), [(arm, ())]), "scf.if", selector, arms))


def sweep(scope: Scope) -> None:
    """Adds a forward loop that pushes, and a reverse loop that pops as much."""
    if scope.depth >= control.MAX_DEPTH:
        return
    # A long, quiet loop with a tape of its own is one that a budget may replay from checkpoints.
    replays = scope.depth < 2 and scope.chance(0.35)
    styles = [
        ("affine.for" if scope.maybe("affine", 0.5) else "scf.for")
        if replays
        else loop_style(scope)
        for _ in range(2)
    ]
    trips = control.trip_count(scope, "affine.for" if "affine.for" in styles else "")
    if replays:
        trips = scope.between(6, 16)
    elif any(style.endswith(".do") for style in styles):
        trips = Binary("addi", trips, 1)
    shared = None if replays or scope.chance(0.4) else held_tape(scope)
    tapes = [shared] if shared else []
    for _ in range(scope.choose((1, 1, 2)) - len(tapes)):
        tapes.append(buffers.create(scope, tape_type(scope)))
    owning = [
        tape
        for tape in tapes
        if tape is not shared
        and buffers.is_plain(tape.type.item)
        and (replays or scope.chance(0.6))
    ]
    phase = scope.scalar() if not replays and scope.chance(0.2) else None

    def pushes(body: Scope) -> None:
        for tape in tapes:
            (hand_over if tape in owning else push)(body, tape)

    def pops(body: Scope) -> None:
        for tape in reversed(tapes):
            pop(body, tape, owned=tape in owning)

    def forward(body: Scope, count: Value) -> None:
        body.quiet |= replays
        if_even(body, None if phase is None else Binary("addi", count, phase), pushes)
        buffers.overwrite(body)
        control.populate(body, body.between(0, 1))

    def reverse(body: Scope, count: Value) -> None:
        step = Binary("subi", Binary("subi", trips, 1), count)
        if_even(body, None if phase is None else Binary("addi", step, phase), pops)
        control.populate(body, body.between(0, 1))

    for style, work in zip(styles, (forward, reverse), strict=True):
        slots = control.make_slots(
            scope, scope.choose((0, 0, 1)), "dealloc-carried", style != "affine.for"
        )
        control.add_loop(scope, style, trips, slots, buffers.provide_all(scope, slots), work)
        if work is forward:
            control.populate(scope, scope.between(0, 1))
