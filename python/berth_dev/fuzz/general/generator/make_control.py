"""Generates blocks, and the branches, loops and calls that hold them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from berth_dev.fuzz.general.generator import make_buffers as buffers
from berth_dev.fuzz.general.generator import make_sequences as sequences
from berth_dev.fuzz.general.generator.make_buffers import fresh, observe, provide, provide_all
from berth_dev.fuzz.general.generator.scope import Callee, Held, Scope, Slot, roots_of, values_of
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Block, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import Type

MAX_DEPTH = 4
MAX_HELD = 6
FADING = 0.5

BRANCH_STYLES = {
    "scf.if": "if",
    "affine.if": "affine",
    "cf.cond_br": "cf-branch",
    "scf.index_switch": "switch",
    "cf.switch": "cf-switch",
    "scf.execute_region": "region",
}
# A style that ends in ".do" tests at the bottom.
LOOP_STYLES = {
    "scf.for": "for",
    "affine.for": "affine",
    "scf.while": "while",
    "scf.while.do": "while",
    "cf": "cf-loop",
    "cf.do": "cf-loop",
    "cf.irreducible": "irreducible",
    "cf.irreducible.do": "irreducible",
}


def slot_type(scope: Scope, tensors: bool) -> Type:
    held = scope.pick(lambda held: held.type.is_container) if scope.chance(0.5) else None
    held = held or scope.pick(lambda held: not held.type.layout or scope.has("layout"))
    type = held.type if held and scope.chance(0.7) else scope.choose(scope.draft.palette)
    if type.layout and not (type.layout.is_static and type.is_static):
        type = type.with_any_layout()
    if type.kind == "memref" and scope.maybe("layout", 0.2):
        type = replace(type.with_any_layout(), shape=(None,) * type.rank)
    return replace(type, kind="memref") if type.is_tensor and not tensors else type


def make_slots(scope: Scope, count: int, owning_feature: str, tensors: bool = True) -> list[Slot]:
    slots: list[Slot] = []
    for _ in range(count):
        type = slots[-1].type if slots and scope.chance(0.7) else slot_type(scope, tensors)
        owning = buffers.is_plain(type) and scope.maybe(owning_feature, 0.6)
        slots.append(Slot(type, owning or scope.chance(0.75), owning))
    return slots


def populate(scope: Scope, count: int) -> None:
    makers = scope.draft.makers
    for _ in range(count):
        if scope.draft.budget <= 0:
            return
        before = len(scope.statements)
        scope.draft.budget -= 1
        # A maker that finds nothing to work on adds nothing.
        while len(scope.statements) == before:
            (maker,) = scope.draft.random.choices(list(makers), list(makers.values()))
            # So that a short program gets round to its other features.
            makers[maker] *= FADING
            maker(scope)
        if len(scope.held) > MAX_HELD:
            held = scope.choose(scope.held)
            if held.value in scope.unseen:
                buffers.retire(scope, held)
            else:
                scope.held.remove(held)


def close(scope: Scope, arguments: Sequence[Value], yields: Sequence[Held]) -> Block:
    """Ends a block, after reading what it has written and the checksum has not seen."""
    leaving = roots_of(yields)
    for held in list(scope.held):
        if held not in scope.held or held in yields:
            continue
        if held.value in scope.unseen and scope.chance(0.85):
            observe(scope, held)
        is_local = all(root > scope.first_root for root in held.roots)
        if is_local and scope.may_free(held) and held.roots.isdisjoint(leaving):
            is_given = held.value in arguments
            if scope.chance(0.85) if is_given else scope.maybe("dealloc", 0.5):
                buffers.free(scope, held)
    return Block(tuple(arguments), tuple(scope.statements), values_of(yields))


def join(
    scope: Scope, slots: Sequence[Slot], arms: Sequence[tuple[Scope, Sequence[Held]]]
) -> tuple[Value, ...]:
    """Holds the results of a branch whose arms yield these buffers."""
    results = tuple(Value(slot.type) for slot in slots)
    for number, (result, slot) in enumerate(zip(results, slots, strict=True)):
        scope.hold_slot(result, slot, roots_of(yields[number] for _, yields in arms))
    for arm, _ in arms:
        scope.kill(arm.killed)
        scope.unseen += arm.unseen
    return results


def branch_head(scope: Scope, style: str) -> tuple[Expr, int]:
    """Returns the selector, and the number of arms."""
    if style == "affine.if":
        return scope.affine_index or Binary("addi", scope.choose(scope.parameters), 1), 2
    if style == "scf.execute_region":
        return 0, 1
    return scope.selector(), scope.between(2, 4) if "switch" in style else 2


def branch(scope: Scope) -> None:
    if scope.depth >= MAX_DEPTH:
        return
    style = scope.choose_allowed(BRANCH_STYLES)
    selector, count = branch_head(scope, style)
    slots = make_slots(scope, scope.between(0, 2), "dealloc-carried", style != "affine.if")
    arms, blocks = [], []
    for _ in range(count):
        arm = scope.child(may_return=style.startswith("cf"))
        populate(arm, scope.between(0, 2 if count > 1 else 4))
        yields = provide_all(arm, slots)
        blocks.append(close(arm, (), yields))
        arms.append((arm, yields))
    scope.add(tree.Branch(join(scope, slots, arms), style, selector, tuple(blocks)))


def free_conditionally(scope: Scope) -> None:
    """Frees in one arm of a branch, and often later in the other arm of one like it."""
    held = scope.pick(scope.may_free)
    if not held:
        return
    style = "cf.cond_br" if scope.maybe("cf-branch", 0.5) else "scf.if"
    selector = scope.selector()
    observe(scope, held)
    scope.kill(held.roots)
    scope.add(
        tree.Branch((), style, selector, (Block((), (tree.Dealloc((), held.value),)), Block()))
    )
    if scope.chance(0.7):
        buffers.scratch(scope)
        last = (tree.Observe((), held.value, 1),) if buffers.is_data(held) else ()
        arm = Block((), (*last, tree.Dealloc((), held.value)))
        scope.add(tree.Branch((), style, selector, (Block(), arm)))


def replace_conditionally(scope: Scope, slot: Slot, old: Held) -> Held:
    keep, change = scope.child(), scope.child()
    new = fresh(change, slot.type, on_heap=True)
    if slot.owning:
        buffers.free(change, old)
    style = "cf.cond_br" if scope.maybe("cf-branch", 0.5) else "scf.if"
    arms = (Block((), tuple(change.statements), (new.value,)), Block((), (), (old.value,)))
    results = join(scope, [slot], [(change, [new]), (keep, [old])])
    scope.add(tree.Branch(results, style, scope.selector(), arms))
    return scope.held[-1]


def carry_owned(body: Scope, slot: Slot, old: Held) -> Held:
    if old in body.held and body.may_free(old):
        if body.maybe("realloc", 0.7) and buffers.is_resizable(slot.type):
            old = buffers.resize(body, old, slot.type)
        elif body.has("if", "cf-branch") and body.chance(0.4):
            old = replace_conditionally(body, slot, old)
        else:
            return provide(body, slot, body.first_root, reuse=0.4)
        body.kill(old.roots)
        return old
    return provide(body, slot, body.first_root)


def carry(body: Scope, slots: Sequence[Slot], arguments: Sequence[Held]) -> list[Held]:
    """Chooses what the next iteration gets."""
    given = {
        n: carry_owned(body, slot, arguments[n]) for n, slot in enumerate(slots) if slot.owning
    }
    pattern = body.choose(("rotate", "delay", "replace", "sometimes", "any", "any"))
    for number, slot in enumerate(slots):
        if slot.owning:
            continue
        following = (number + 1) % len(slots)
        shifts = pattern == "rotate" or pattern == "delay" and following > 0
        if slot.type.is_sequence and body.chance(0.6):
            given[number] = sequences.grow(body, arguments[number])
        elif shifts and slots[following] == slot:
            given[number] = arguments[following]
        elif pattern == "sometimes" and body.has("if", "cf-branch"):
            given[number] = replace_conditionally(body, slot, arguments[number])
        else:
            given[number] = provide(body, slot, body.first_root, 0.8 if pattern == "any" else 0)
    return [given[number] for number in range(len(slots))]


def trip_count(scope: Scope, style: str) -> Expr:
    if scope.chance(0.25):
        return scope.between(1, 4)
    opaque = scope.choose(scope.parameters) if style == "affine.for" else scope.scalar()
    if scope.depth < 2 and scope.chance(0.5):
        return opaque
    return Binary("addi", Binary("remui", opaque, 3), scope.between(0, 2))


def loop(scope: Scope) -> None:
    if scope.depth >= MAX_DEPTH:
        return
    style = scope.choose_allowed(LOOP_STYLES)
    count = scope.choose((0, 1, 1, 2, 2, 3, 4))
    slots = make_slots(scope, count, "dealloc-carried", tensors=style != "affine.for")
    if (
        scope.has("realloc")
        and slots
        and buffers.is_resizable(slots[0].type)
        and 0 not in slots[0].type.shape
    ):
        slots[0] = Slot(replace(slots[0].type, shape=(None,)), writable=True, owning=True)
    if count > 1 and scope.chance(0.5) and not slots[0].owning:
        slots = [slots[0]] * count
    least = 0 if slots else 1
    inits, trips = provide_all(scope, slots), trip_count(scope, style)
    add_loop(
        scope, style, trips, slots, inits, lambda body, _: populate(body, body.between(least, 3))
    )


def add_loop(
    scope: Scope,
    style: str,
    trips: Expr,
    slots: Sequence[Slot],
    inits: Sequence[Held],
    work: Callable[[Scope, Value], object],
    hand_on: Callable[[Scope, Sequence[Slot], Sequence[Held]], list[Held]] = carry,
) -> list[Held]:
    """Adds a loop, and returns what it carries out. `work` writes each body, given its count."""
    # A carried value may be any buffer in sight. None of those is freed in the loop, so only those
    # on the stack need to be told apart.
    on_stack = roots_of([*scope.held, *scope.uninitialized, *inits]) & scope.draft.stack
    reached, blocks = list(inits), []
    for _ in range(2 + scope.maybe("cf-switch", 0.7) if "irreducible" in style else 1):
        body, index = scope.repeated_child(may_return=style.startswith("cf")), Value()
        body.scalars.append(index)
        if style == "affine.for":
            body.affine_index = index
        arguments = [body.hold_slot(Value(s.type), s, body.new_root() | on_stack) for s in slots]
        work(body, index)
        yields = hand_on(body, slots, arguments)
        blocks.append(close(body, (index, *values_of(arguments)), yields))
        reached += yields
        scope.unseen += body.unseen
    roots = roots_of(held for n, held in enumerate(reached) if not slots[n % len(slots)].owning)
    results = [scope.hold_slot(Value(slot.type), slot, roots) for slot in slots]
    start = scope.selector() if len(blocks) > 1 else 0
    scope.add(tree.Loop(values_of(results), style, trips, start, values_of(inits), tuple(blocks)))
    return results


def parallel(scope: Scope) -> None:
    if scope.depth >= MAX_DEPTH:
        return
    styles = ["scf.forall"]
    if not scope.has("tensor") or scope.has("tensor-affine"):
        styles += ["scf.parallel", "affine.parallel"]
    style = scope.choose(styles)
    is_tensor = style == "scf.forall" and scope.maybe("tensor", 0.7)
    size = (
        None if style != "affine.parallel" and scope.maybe("dynamic", 0.5) else scope.between(2, 4)
    )
    target = buffers.allocate(scope, Type("tensor" if is_tensor else "memref", "i64", (size,)))
    body, index = scope.repeated_child(), Value()
    body.pure, body.uninitialized = True, []
    body.held = [replace(held, writable=held.type.is_immutable) for held in body.held]
    body.scalars.append(index)
    fresh(body)
    populate(body, scope.between(0, 3))
    source = body.pick(buffers.has_elements)
    value = buffers.load(body, source) if source else index
    block = replace(close(body, (index,), ()), yields=(value,))
    buffers.write(scope, target, lambda out: tree.Parallel(out, target.value, style, block))


def alloca_scope(scope: Scope) -> None:
    # Stock lowering fails on a loop in this op, so its body leaves the loops to calls.
    types = [type for type in scope.draft.palette if type.kind == "memref" and not type.is_table]
    if not types:
        return
    body = scope.child()
    body.flat = True
    body.held = [held for held in body.held if held.type.kind == "memref"]
    body.draft = replace(scope.draft, palette=types)
    for _ in range(scope.between(1, 2)):
        fresh(body)
    slots = [Slot(scope.choose(types), writable=True) for _ in range(scope.between(0, 1))]
    yields = provide_all(body, slots, body.first_root)
    block = close(body, (), yields)
    scope.add(tree.Branch(join(scope, slots, [(body, yields)]), "memref.alloca_scope", 0, (block,)))


def early_return(scope: Scope) -> None:
    slots = scope.callee.results
    if scope.may_return and scope.depth > 0 and not any(slot.owning for slot in slots):
        values = values_of(provide_all(scope, slots, stack_since=0))
        scope.add(tree.Return((), scope.selector(), values))


def define(caller: Scope, callee: Callee, depth: int, count: int) -> None:
    fuel, parameters = Value(), (Value(), Value())
    scope = Scope(caller.draft, callee, fuel, parameters, callee.pure, depth)
    scope.first_root = next(scope.draft.numbers)
    given = [scope.hold_slot(Value(s.type), s, scope.new_root()) for s in callee.parameters]
    scope.unseen = [value for value in scope.unseen if scope.chance(0.5)]
    if not given:
        fresh(scope)
    populate(scope, count)
    if depth > 0 and scope.maybe("recursion", 0.5):
        recurse(scope)
        populate(scope, 1)
    yields = provide_all(scope, callee.results, stack_since=0)
    callee.function.body = close(scope, (fuel, *parameters, *values_of(given)), yields)
    callee.finished = True


def add_call(scope: Scope, callee: Callee, fuel: Expr) -> list[Held]:
    given = provide_all(scope, callee.parameters)
    scalars = [scope.choose((p, p, Binary("addi", scope.scalar(), 1))) for p in scope.parameters]
    lent = [held for held, slot in zip(given, callee.parameters, strict=True) if not slot.owning]
    scope.unseen += values_of(lent)
    roots = roots_of(lent) | scope.new_root()
    results = [scope.hold_slot(Value(slot.type), slot, roots) for slot in callee.results]
    scope.add(tree.Call(values_of(results), callee.function, (fuel, *scalars, *values_of(given))))
    return results


def call(scope: Scope) -> None:
    known = [c for c in scope.draft.callees if c.finished and c.pure >= scope.pure]
    if known and scope.chance(0.4):
        add_call(scope, scope.choose(known), scope.fuel)
        return
    if scope.depth >= MAX_DEPTH:
        return
    count = scope.between(0, 2)
    slots = make_slots(scope, count + scope.choose((0, 1, 1, 2, 2, 3)), "dealloc-calls")
    name, public = f"f{len(scope.draft.callees)}", scope.maybe("public", 0.6)
    function = tree.Function(name, public, tuple(slot.type for slot in slots[count:]))
    callee = Callee(function, slots[:count], slots[count:], scope.pure or scope.chance(0.3))
    scope.draft.callees.append(callee)
    define(scope, callee, scope.depth + 1, scope.between(0, 3))
    for _ in range(scope.choose((1, 1, 2))):
        add_call(scope, callee, scope.fuel)


def recurse(scope: Scope) -> None:
    """Calls a function that is still being written. Every cycle has such a call; it burns fuel."""
    open_ones = [c for c in scope.draft.callees if not c.finished and c.pure >= scope.pure]
    if not open_ones:
        return
    callee = scope.choose(open_ones)
    stop, go = scope.child(), scope.child()
    results = add_call(go, callee, Binary("subi", scope.fuel, 1))
    slots = callee.results
    go.kill(roots_of(held for held in results if held.owned))
    arms = [(stop, provide_all(stop, slots)), (go, results)]
    blocks = tuple(close(arm, (), yields) for arm, yields in arms)
    style = "cf.cond_br" if scope.maybe("cf-branch", 0.5) else "scf.if"
    selector = Binary("minui", scope.fuel, 1)
    scope.add(tree.Branch(join(scope, slots, arms), style, selector, blocks))
