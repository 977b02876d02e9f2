"""Generates what makes, writes, reads and frees buffers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

from berth_dev.fuzz.general.generator.scope import Held, Scope, Slot
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Block, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import ELEMENT_BITS, Layout, Type

DYNAMIC_FEATURES = ("dynamic", "bounded", "data-sizes", "growing")


def is_data(held: Held) -> bool:
    return isinstance(held.type.element, str)


def has_elements(held: Held) -> bool:
    return is_data(held) and 0 not in held.type.shape


def is_plain(type: Type) -> bool:
    return type.kind == "memref" and not type.layout


def dynamic_size(scope: Scope) -> Expr:
    if scope.sizes and scope.chance(0.4):
        return scope.choose(scope.sizes)
    kind = scope.choose_allowed({name: name for name in DYNAMIC_FEATURES})
    other = scope.pick(lambda held: not held.type.is_static)
    if other and kind in ("dynamic", "growing") and scope.chance(0.7):
        dim = tree.Dim(other.value, other.type.shape.index(None))
        return Binary("addi", dim, 1) if kind == "growing" else dim
    parameter, limit = scope.choose(scope.parameters), scope.between(2, 9)
    choices: list[Expr] = [parameter, Binary("addi", parameter, limit)]
    if kind == "bounded":
        choices = [
            Binary(scope.choose(("minui", "minsi")), parameter, limit),
            Binary("addi", Binary("remui", scope.scalar(), limit), 1),
            *(Binary("addi", index, 1) for index in scope.scalars if isinstance(index, Value)),
        ]
    elif kind == "data-sizes":
        source = scope.pick(has_elements)
        choices = [Binary("addi", load(scope, source) if source else tree.Input(1), 1)]
    scope.sizes.append(scope.choose(choices))
    return scope.sizes[-1]


def retype(scope: Scope, op: tree.RetypeOp, source: Held, type: Type) -> Held:
    if type == source.type and op == "cast":
        return source
    result = Value(type)
    scope.add(tree.Retype((result,), op, source.value))
    return replace(source, value=result, owned=source.owned and op == "cast")


def allocate(scope: Scope, type: Type, sizes: Sequence[Expr] = (), on_heap: bool = False) -> Held:
    """Returns an uninitialized buffer of exactly this type, through a view if no allocation has
    it."""
    if type.layout and not type.layout.is_static:
        plain = allocate(scope, replace(type, layout=None), sizes, on_heap)
        return retype(scope, "cast", plain, type)
    if type.layout and not scope.has("layout-alloc"):
        reach = zip(type.shape, type.layout.strides, strict=True)
        count = 1 + (type.layout.offset or 0) + sum(((n or 1) - 1) * (by or 0) for n, by in reach)
        flat = allocate(scope, replace(type, shape=(count,), layout=None), (), on_heap)
        return retype(scope, "reinterpret_cast", flat, type)
    if not sizes and not type.is_static and not scope.has(*DYNAMIC_FEATURES):
        shape = tuple(scope.between(1, 6) if size is None else size for size in type.shape)
        return retype(scope, "cast", allocate(scope, replace(type, shape=shape), (), on_heap), type)

    sizes = sizes or [dynamic_size(scope) if size is None else size for size in type.shape]
    is_memref = not type.is_tensor
    stack = is_memref and not on_heap and (scope.flat or scope.maybe("alloca", 0.4))
    alignment = scope.draft.alignment if is_memref and scope.maybe("alignment", 0.5) else 0
    value = Value(type)
    scope.add(tree.Alloc((value,), tuple(sizes), alignment, stack))
    roots = scope.new_root(scope.draft.stack if stack else scope.draft.heap)
    return Held(value, roots, writable=True, owned=is_memref and not stack)


def allocate_like(scope: Scope, model: Held) -> Held:
    return allocate(scope, replace(model.type, layout=None), tree.sizes_of(model.value))


def write(scope: Scope, target: Held, make: Callable[[tuple[Value, ...]], tree.Statement]) -> Held:
    """Adds the statement that `make` builds from its results, and holds what it leaves."""
    results = (Value(target.type),) if target.type.is_tensor else ()
    scope.add(make(results))
    if results:
        return scope.hold(replace(target, value=results[0]))
    if target in scope.uninitialized:
        scope.uninitialized.remove(target)
    if target not in scope.held:
        return scope.hold(target)
    scope.unseen.append(target.value)
    return target


def fill_style(scope: Scope, type: Type) -> str:
    styles = {"scf.for": "", "linalg.fill": "linalg", "linalg.generic": "linalg"}
    if type.is_tensor:
        styles |= {"tensor.generate": "tensor-ops", "tensor.splat": "tensor-ops"}
    elif type.is_static:
        styles |= {"affine.for": "affine"}
    return scope.choose_allowed(styles)


def outlined(scope: Scope, job: str, type: Type) -> tree.Function:
    """Returns a function that fills or observes one buffer."""
    if (job, type) not in scope.draft.outlined:
        buffer, seed = Value(type), Value()
        results = (Value(type),) if job == "fill" and type.is_tensor else ()
        work: tree.Statement = tree.Observe((), buffer, seed)
        if job == "fill":
            work = tree.Fill(results, buffer, fill_style(scope, type), seed)
        name = f"{job}{len(scope.draft.outlined)}"
        body = Block((buffer, seed), (work,), results)
        scope.draft.outlined[job, type] = tree.Function(name, False, (type,) * len(results), body)
    return scope.draft.outlined[job, type]


def fill(scope: Scope, target: Held) -> Held:
    seed = scope.seed()
    if scope.flat or scope.maybe("helpers", 0.7):
        callee = outlined(scope, "fill", target.type)
        return write(scope, target, lambda out: tree.Call(out, callee, (target.value, seed)))
    style = fill_style(scope, target.type)
    return write(scope, target, lambda out: tree.Fill(out, target.value, style, seed))


def stir(scope: Scope, target: Held, source: Held) -> Held:
    return write(scope, target, lambda out: tree.Stir(out, target.value, source.value))


def copy_or_map(scope: Scope, target: Held, source: Held) -> Held:
    is_new = target not in scope.held
    if source.type.element == target.type.element and source != target:
        if not target.type.is_tensor and scope.maybe("copy", 0.6):
            return write(
                scope, target, lambda out: tree.Copy(out, target.value, "memref.copy", source.value)
            )
        if scope.maybe("linalg", 0.3):
            return write(
                scope, target, lambda out: tree.Copy(out, target.value, "linalg.copy", source.value)
            )
    if not scope.has("linalg"):
        return stir(scope, target, source)
    other = source.type.is_static and scope.pick(lambda held: is_alike(held, source))
    sources = (source.value, other.value) if other and scope.chance(0.5) else (source.value,)
    accumulates = not is_new and scope.chance(0.5)
    return write(scope, target, lambda out: tree.Map(out, target.value, sources, accumulates))


def is_alike(one: Held, other: Held) -> bool:
    return is_data(one) and (one.type.kind, one.type.shape) == (other.type.kind, other.type.shape)


def window_type(type: Type, window: tree.Window, drops_axis: bool = False) -> Type:
    shape = tuple(size if isinstance(size, int) else None for size in window.sizes)
    if type.is_tensor:
        return replace(type, shape=shape[drops_axis:])
    strides, offset = type.strided
    for at, stride in zip(window.offsets, strides, strict=True):
        if offset is not None and isinstance(at, int) and stride is not None:
            offset += at * stride
        elif at != 0:
            offset = None
    strides = tuple(by and by * step for by, step in zip(strides, window.steps, strict=True))
    return replace(type, shape=shape[drops_axis:], layout=Layout(strides[drops_axis:], offset))


def subview(scope: Scope, source: Held, window: tree.Window, drops_axis: bool = False) -> Held:
    result = Value(window_type(source.type, window, drops_axis))
    scope.add(tree.Subview((result,), source.value, window))
    return replace(source, value=result, owned=False)


def fill_range(scope: Scope, target: Held, offset: Expr, size: Expr, step: int = 1) -> None:
    part = subview(scope, target, tree.Window((offset,), (size,), (step,)))
    fill(scope, part)
    scope.held.remove(part)


def fill_table(scope: Scope, table: Held) -> Held:
    body, index = scope.repeated_child(), Value()
    body.scalars.append(index)
    entry = fresh(body, table.type.item, on_heap=True)
    body.add(tree.Store((), table.value, index, entry.value))
    block = Block((index,), tuple(body.statements))
    trips = next(iter(tree.sizes_of(table.value)), 1)
    return write(scope, table, lambda _: tree.Loop((), "scf.for", trips, 0, (), (block,)))


def initialize(scope: Scope, target: Held) -> Held:
    type = target.type
    if type.is_table:
        return fill_table(scope, target)
    size = type.shape[0] if type.rank == 1 else None
    if size and size > 1 and not type.is_tensor and scope.maybe("late-init", 0.25):
        half = size // 2
        interleaved = scope.chance(0.5)
        fill_range(scope, target, 0, size - half, 1 + interleaved)
        if scope.chance(0.5):
            scratch(scope)
        fill_range(scope, target, 1 if interleaved else size - half, half, 1 + interleaved)
        scope.uninitialized = [held for held in scope.uninitialized if held != target]
        return scope.hold(target)
    source = scope.pick(lambda held: has_elements(held) and held.roots.isdisjoint(target.roots))
    if not source or scope.flat or scope.chance(0.65):
        return fill(scope, target)
    if type.is_static and is_alike(source, target) and scope.chance(0.7):
        return copy_or_map(scope, target, source)
    return stir(scope, target, source)


def fresh(scope: Scope, type: Type | None = None, on_heap: bool = False) -> Held:
    type = type or scope.choose(scope.draft.palette)
    if not type.is_container:
        return initialize(scope, allocate(scope, type, (), on_heap))
    # Any container that is held has an item, so any path may read one.
    count = 1 if type.kind == "tape" else scope.between(1, 3)
    return scope.hold(create(scope, type, [item_for(scope, type) for _ in range(count)]))


def create(scope: Scope, type: Type, items: Sequence[Expr] = ()) -> Held:
    value = Value(type)
    scope.add(tree.Create((value,), tuple(items)))
    return Held(value, scope.new_root(), writable=True)


def element_type(scope: Scope, type: Type) -> Type:
    """Returns the tensor type, or often the memref type, as which an element goes in or comes
    out."""
    return type if scope.maybe("tensor", 0.8) else replace(type, kind="memref")


def item_for(scope: Scope, container: Type) -> Expr:
    type = container.item
    if type.kind == "scalar":
        source = scope.pick(has_elements) if scope.chance(0.6) else None
        return load_number(scope, source) if source else scope.seed()
    if container.is_sequence:
        return element_for(scope, container).value
    if type.is_tensor:
        return provide(scope, Slot(type, writable=False)).value
    return escaping(scope, type).value


def element_for(scope: Scope, sequence: Type) -> Held:
    def fits(held: Held) -> bool:
        as_tensor = Type("tensor", held.type.element, held.type.shape)
        return has_elements(held) and as_tensor.casts_to(sequence.item)

    held = scope.pick(fits) if scope.chance(0.75) else None
    return held or fresh(scope, element_type(scope, sequence.item))


def escaping(scope: Scope, type: Type) -> Held:
    """Returns a buffer for a table or a tape, which the program will not free."""
    held = scope.pick(lambda held: held.type == type and held.writable and scope.may_escape(held))
    held = held if held and scope.chance(0.6) else fresh(scope, type, on_heap=True)
    scope.draft.escaped |= held.roots
    return held


def load_number(scope: Scope, source: Held) -> Value:
    result = Value()
    scope.add(tree.Load((result,), source.value, scope.seed()))
    return result


def small(scope: Scope, number: Expr) -> Expr:
    return Binary("remui", number, Binary("addi", scope.choose(scope.parameters), 2))


def load(scope: Scope, source: Held) -> Expr:
    return small(scope, load_number(scope, source))


def load_entry(scope: Scope, table: Held, position: Expr) -> Held:
    result = Value(table.type.item)
    scope.add(tree.Load((result,), table.value, position))
    return Held(result, scope.new_root(), table.writable)


def observe(scope: Scope, held: Held) -> None:
    # To look at a tape is to pop and push.
    if scope.quiet or held.type.kind == "tape" and not held.writable:
        return
    scope.unseen = [value for value in scope.unseen if value is not held.value]
    if held.type.is_table:
        observe(scope, load_entry(scope, held, scope.seed()))
    elif scope.flat or scope.maybe("helpers", 0.85 if is_data(held) else 0.3):
        scope.add(tree.Call((), outlined(scope, "observe", held.type), (held.value, scope.seed())))
    else:
        scope.add(tree.Observe((), held.value, scope.seed()))
    if is_plain(held.type) and scope.maybe("alignment", 0.4):
        scope.add(tree.CheckAddress((), held.value, scope.draft.alignment))


def free(scope: Scope, held: Held) -> None:
    scope.add(tree.Dealloc((), held.value))
    scope.kill(held.roots)


def retire(scope: Scope, held: Held) -> None:
    """Reads a buffer for the last time, so that its bytes may be used again."""
    observe(scope, held)
    scope.held.remove(held)
    if scope.may_free(held) and scope.maybe("dealloc", 0.6):
        free(scope, held)


def provide(scope: Scope, slot: Slot, stack_since: int | None = None, reuse: float = 0.7) -> Held:
    """Returns a buffer for a slot, which is on no stack that was made after the root
    `stack_since`."""

    def fits(held: Held) -> bool:
        return (
            held.type.casts_to(slot.type)
            and held.writable >= slot.writable
            and (not slot.owning or scope.may_free(held))
            and (stack_since is None or not scope.is_on_stack(held, stack_since))
        )

    held = scope.pick(fits) if scope.chance(reuse) else None
    held = held or fresh(scope, slot.type, on_heap=slot.owning or stack_since is not None)
    held = retype(scope, "cast", held, slot.type)
    if slot.owning:
        scope.kill(held.roots)
    return held


def provide_all(scope: Scope, slots: Sequence[Slot], stack_since: int | None = None) -> list[Held]:
    # Ownership moves first, so that no other slot gets an alias of what was moved.
    order = sorted(range(len(slots)), key=lambda number: not slots[number].owning)
    given = {number: provide(scope, slots[number], stack_since) for number in order}
    return [given[number] for number in range(len(slots))]


def scratch(scope: Scope) -> None:
    retire(scope, fresh(scope))


def derive(scope: Scope) -> None:
    if source := scope.pick(has_elements):
        copy_or_map(scope, allocate_like(scope, source), source)


def reserve(scope: Scope) -> None:
    scope.uninitialized.append(allocate(scope, scope.choose(scope.draft.palette)))


def use_reserved(scope: Scope) -> None:
    if scope.uninitialized:
        initialize(scope, scope.choose(scope.uninitialized))


def overwrite(scope: Scope) -> None:
    target = scope.pick(lambda held: held.writable and is_data(held))
    if not target:
        return
    alike = scope.pick(lambda held: is_alike(held, target))
    source = scope.pick(has_elements)
    if alike and scope.chance(0.5):
        is_sure = target.type.is_static or not target.type.is_tensor
        copy_or_map(scope, target, alike if is_sure else target)
    elif source and scope.chance(0.6):
        stir(scope, target, source)
    else:
        fill(scope, target)


def store_element(scope: Scope) -> None:
    if target := scope.pick(lambda held: held.writable and has_elements(held)):
        position, value = scope.seed(), scope.seed()
        write(scope, target, lambda out: tree.Store(out, target.value, position, value))


def store_every_other(scope: Scope) -> None:
    """Adds a loop that looks as if it overwrote the whole buffer."""
    if target := scope.pick(lambda held: held.writable and is_data(held)):
        is_affine = target.type.is_static and not target.type.is_tensor and scope.has("affine")
        style, seed = "affine.for" if is_affine else "scf.for", scope.seed()
        write(scope, target, lambda out: tree.Fill(out, target.value, style, seed, step=2))


def load_element(scope: Scope) -> None:
    if source := scope.pick(has_elements):
        scope.scalars.append(load(scope, source))


def observe_any(scope: Scope) -> None:
    if held := scope.pick():
        observe(scope, held)


def free_any(scope: Scope) -> None:
    if held := scope.pick(scope.may_free):
        observe(scope, held)
        free(scope, held)


def is_resizable(type: Type) -> bool:
    return is_plain(type) and type.rank == 1 and not type.space and not type.is_table


def resize(scope: Scope, source: Held, type: Type) -> Held:
    result, more = Value(type), scope.between(0, 3)
    old, new = tree.sizes_of(source.value)[0], type.shape[0]
    size = Binary("addi", old, more) if new is None else new
    scope.add(tree.Realloc((result,), source.value, size))
    scope.kill(source.roots)
    held = Held(result, scope.new_root(scope.draft.heap), writable=True, owned=True)
    if new is None and more:
        fill_range(scope, held, Binary("subi", tree.Dim(result, 0), more), more)
    elif new and isinstance(old, int) and new > old:
        fill_range(scope, held, old, new - old)
    return scope.hold(held)


def resize_any(scope: Scope) -> None:
    source = scope.pick(lambda held: scope.may_free(held) and is_resizable(held.type))
    if source and source.writable and 0 not in source.type.shape:
        size = scope.between(1, 9) if source.type.is_static else 1
        resize(scope, source, replace(source.type, shape=(scope.choose((size, None)),)))


def small_numbers(scope: Scope, element: str, count: int) -> tuple[int, ...]:
    limit = (1 << min(ELEMENT_BITS[element], 7)) - 1
    return tuple(scope.between(0, limit) for _ in range(count))


def use_global(scope: Scope) -> None:
    known = [g for g in scope.draft.globals if g.constant or not scope.pure]
    if known and scope.chance(0.6):
        symbol = scope.choose(known)
    else:
        type = replace(scope.choose(scope.draft.palette), layout=None)
        if isinstance(type.element, Type) or "<" in type.element or 0 in type.shape:
            return
        shape = tuple(size or 3 for size in type.shape)
        contents = small_numbers(scope, type.element, prod(shape))
        constant = type.is_tensor or scope.pure or scope.chance(0.5)
        name = f"global{len(scope.draft.globals)}"
        symbol = tree.Global(name, replace(type, shape=shape), constant, contents)
        scope.draft.globals.append(symbol)
    scope.hold(get_global(scope, symbol))


def get_global(scope: Scope, symbol: tree.Global) -> Held:
    value = Value(symbol.type)
    scope.add(tree.GetGlobal((value,), symbol))
    return Held(value, scope.new_root(), not symbol.constant)


def use_table(scope: Scope) -> None:
    table = scope.pick(lambda held: held.type.is_table)
    symbols = [symbol for symbol in scope.draft.globals if symbol.type.is_table]
    if symbols and not scope.pure and (not table or scope.chance(0.5)):
        table = get_global(scope, scope.choose(symbols))
    types = [type for type in scope.draft.palette if type.is_table]
    if not table and not types:
        return
    table = table or fresh(scope, scope.choose(types))
    if not table.writable or scope.chance(0.5):
        scope.hold(load_entry(scope, table, scope.seed()))
        return
    entry = escaping(scope, table.type.item)
    scope.add(tree.Store((), table.value, scope.seed(), entry.value))
    scope.unseen.append(table.value)


def drain_table(scope: Scope) -> None:
    """Fills a table, and later reads each entry and perhaps frees it, as a tape does."""
    types = [type for type in scope.draft.palette if type.is_table]
    table = fresh(scope, scope.choose(types))
    scope.held.remove(table)
    scratch(scope)
    body, index = scope.repeated_child(), Value()
    entry = load_entry(body, table, index)
    observe(body, entry)
    if scope.maybe("dealloc", 0.7):
        free(body, entry)
    block = Block((index,), tuple(body.statements))
    scope.add(tree.Loop((), "scf.for", tree.sizes_of(table.value)[0], 0, (), (block,)))
