"""Generates views of buffers, and what cuts and joins tensors."""

from dataclasses import replace
from math import prod

from berth_dev.fuzz.general.generator.make_buffers import (
    allocate,
    allocate_like,
    fresh,
    has_elements,
    initialize,
    is_plain,
    overwrite,
    retype,
    subview,
    window_type,
    write,
)
from berth_dev.fuzz.general.generator.scope import Held, Scope
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import ELEMENT_BITS, Layout, Type, times


def random_window(scope: Scope, buffer: Value, one_row: bool = False) -> tree.Window:
    axes: list[tuple[Expr, Expr, int]] = []
    for axis, limit in enumerate(tree.sizes_of(buffer)):
        if one_row and axis == 0:
            axes.append((Binary("remui", scope.scalar(), limit), 1, 1))
        elif not isinstance(limit, int):
            half = Binary("divui", limit, 2)
            axes.append((half if scope.chance(0.5) else 0, Binary("subi", limit, half), 1))
        else:
            step = scope.choose((1, 1, 2))
            size = scope.between(1, (limit + step - 1) // step)
            # Upstream's getDroppedDims crashes if a step tells two axes of size 1 apart.
            step = 1 if one_row and size == 1 else step
            room = limit - (size - 1) * step
            opaque = Binary("remui", scope.scalar(), room)
            axes.append((opaque if scope.chance(0.3) else scope.between(0, room - 1), size, step))
    offsets, sizes, steps = zip(*axes, strict=True)
    return tree.Window(offsets, sizes, steps)


def offer(scope: Scope, source: Held, view: Held) -> None:
    """Holds a view. Its source is often forgotten, so that only the view keeps the buffer live."""
    if view is source:
        return
    scope.hold(view)
    if scope.chance(0.4):
        scope.held.remove(source)
    elif scope.chance(0.5):
        overwrite(scope)
        scope.unseen.append(source.value)


def take_subview(scope: Scope) -> None:
    if source := scope.pick(lambda held: has_elements(held) and held.type.rank > 0):
        one_row = source.type.rank == 2 and scope.chance(0.4)
        window = random_window(scope, source.value, one_row)
        offer(scope, source, subview(scope, source, window, one_row))


def insert_slice(scope: Scope) -> None:
    target = scope.pick(lambda held: has_elements(held) and held.type.is_tensor)
    if not target or not target.type.rank:
        return
    window = random_window(scope, target.value)
    type = window_type(target.type, window)
    part = scope.pick(lambda held: held.type == type) if type.is_static else None
    if scope.chance(0.4):
        part = initialize(scope, subview(scope, target, window))
    source = part or initialize(scope, allocate(scope, type, window.sizes))
    write(scope, target, lambda out: tree.InsertSlice(out, target.value, source.value, window))


def concat(scope: Scope) -> None:
    first = scope.pick(lambda held: held.type.is_tensor and held.type.rank == 1)
    if not first:
        return
    flat = replace(first.type, shape=(None,))
    second = scope.pick(lambda held: held.type.casts_to(flat)) if scope.chance(0.5) else None
    head, tail = first.type.shape[0], second.type.shape[0] if second else 1
    result = Value(replace(flat, shape=(None if head is None or tail is None else head + tail,)))
    scope.add(tree.Concat((result,), first.value, second.value if second else 1))
    scope.hold(replace(first, value=result))


def forget(scope: Scope, type: Type) -> Type:
    """Returns a type that this one casts to."""
    if type.is_tensor or not type.layout and scope.chance(0.6):
        return replace(type, shape=(None,) * type.rank)
    shape = type.shape if scope.chance(0.5) else (None,) * type.rank
    return replace(type.with_any_layout(), shape=shape)


def cast(scope: Scope) -> None:
    if source := scope.pick(has_elements):
        offer(scope, source, retype(scope, "cast", source, forget(scope, source.type)))


def cast_space(scope: Scope) -> None:
    if source := scope.pick(lambda held: held.type.space != 0):
        type = replace(source.type, space=0)
        offer(scope, source, retype(scope, "memory_space_cast", source, type))


def reshape(scope: Scope) -> None:
    source = scope.pick(lambda held: has_elements(held) and held.type.rank > 0)
    if not source:
        return
    type, size = source.type, source.type.shape[0]
    if type.rank == 2 and not type.is_tensor and (type.layout or scope.chance(0.3)):
        layout = Layout(type.strided.strides[::-1], type.strided.offset)
        type = replace(type, shape=type.shape[::-1], layout=layout)
        offer(scope, source, retype(scope, "transpose", source, type))
    elif type.rank == 2:
        type = replace(type, shape=(times(*type.shape),))
        offer(scope, source, retype(scope, "collapse_shape", source, type))
    elif size and not type.layout:
        rows = scope.choose([rows for rows in range(1, size + 1) if size % rows == 0])
        type = replace(type, shape=(rows, size // rows))
        offer(scope, source, retype(scope, "expand_shape", source, type))


def reinterpret(scope: Scope) -> None:
    source = scope.pick(lambda h: has_elements(h) and is_plain(h.type) and h.type.is_static)
    if source:
        count = prod(size or 0 for size in source.type.shape)
        offset, stride = scope.between(0, count - 1), scope.between(1, 3)
        size = scope.between(1, (count - offset + stride - 1) // stride)
        layout = Layout((stride,), offset) if (stride, offset) != (1, 0) else None
        type = replace(source.type, shape=(size,), layout=layout)
        offer(scope, source, retype(scope, "reinterpret_cast", source, type))


def carve(scope: Scope) -> None:
    """Makes a pool of bytes and views of it, which may overlap, as a program's own arena does."""
    size = scope.choose((32, 48))
    pool = allocate(scope, Type("memref", "i8", (size,)))
    alloc = scope.statements[-1]
    assert isinstance(alloc, tree.Alloc)
    alloc.alignment = max(alloc.alignment, 8)
    is_initialized = scope.chance(0.4)
    if is_initialized:
        initialize(scope, pool)
    for _ in range(scope.between(1, 3)):
        element = scope.choose(("i64", "i32", "i16", "i8"))
        count = scope.between(1, 3)
        places = (size - count * ELEMENT_BITS[element] // 8) // 8 + 1
        opaque = Binary("muli", Binary("remui", scope.scalar(), places), 8)
        view = replace(pool, value=Value(Type("memref", element, (count,))), owned=False)
        shift = opaque if scope.chance(0.5) else 8 * scope.between(0, places - 1)
        scope.add(tree.ByteView((view.value,), pool.value, shift))
        if is_initialized:
            scope.hold(view)
        else:
            initialize(scope, view)


def select(scope: Scope) -> None:
    first = scope.pick()
    if not first or first.type.layout and not scope.has("layout"):
        return
    second = scope.pick(lambda held: held.type == first.type and held != first)
    if not second and first.type.layout:
        return
    if first.type.is_tensor and not first.type.is_static:
        second = initialize(scope, allocate_like(scope, first))
    second = second or fresh(scope, first.type)
    result = Value(first.type)
    scope.add(tree.Select((result,), scope.selector(), (first.value, second.value)))
    offer(scope, first, Held(result, first.roots | second.roots, first.writable & second.writable))
