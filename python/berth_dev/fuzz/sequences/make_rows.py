"""Proposes statements on sequences, slots and tables."""

from dataclasses import replace

from berth_dev.fuzz.sequences.make_arrays import changed, filled
from berth_dev.fuzz.sequences.place import SequencePlace
from berth_dev.fuzz.sequences.print_rows import EXTRACTS
from berth_dev.fuzz.sequences.tree import (
    ARRAYS,
    INDEX,
    ROWS,
    Body,
    Index,
    SequenceStatement,
    Shape,
    Variable,
    VariableType,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import joined, pieces, with_item

_IN_PLACE = ("slots", "table")


def fresh_element(p: SequencePlace, row: VariableType) -> tuple[SequenceStatement, Variable]:
    shape = p.shape(row.shape)
    element = p.new(VariableType(p.array_kind(), p.blurred(shape)))
    return filled(p, element, shape), element


def element_for(p: SequencePlace, row: VariableType) -> tuple[Body, Variable]:
    """Returns the statements that make an array which fits `row`, and that array."""
    fits = [v for v in p.scope if v.type.kind in ARRAYS and row.admits(p.value(v).shape)]
    if fits and p.chance(0.65):
        return (), p.pick(fits.__contains__)
    statement, element = fresh_element(p, row)
    return (statement,), element


def empty(p: SequencePlace, result: Variable) -> SequenceStatement:
    return SequenceStatement("construct", (result,), form="empty" if p.chance(0.9) else "")


def construct(p: SequencePlace) -> Body:
    if p.chance(0.25):
        return (empty(p, p.target(p.row_type("seq", p.shape()))),)
    first, shape = p.array(("tensor",))
    mixes = p.chance(0.1)
    others = [
        p.array(("tensor",), lambda found: mixes or len(found) == len(shape))
        for _ in range(p.random.randrange(4))
    ]
    result = p.target(p.row_type("seq", shape, *(found for _, found in others)))
    return (SequenceStatement("construct", (result,), (first, *(other for other, _ in others))),)


def inserted(
    p: SequencePlace, element: Variable, row: Variable, length: int, result: Variable
) -> SequenceStatement:
    is_table = row.type.kind == "table"
    if p.chance(0.4):
        end = (Index("length", variable=row),) if is_table or p.chance(0.2) else ()
        statement = SequenceStatement("insert", (result,), (element, row), end)
    else:
        position = p.position(row, length, p.random.randint(0, length), beyond=1)
        statement = SequenceStatement("insert", (result,), (element, row), (position,))
    return replace(statement, form="frees") if is_table and p.chance(0.2) else statement


def insert(p: SequencePlace) -> Body:
    # Whether the two tables of a `krnl.seqinsert` share their elements is not defined.
    require(not p.style.aliases)
    row, value = p.row(ROWS)
    before, element = element_for(p, row.type)
    open_length = replace(row.type, length=None)
    result = p.successor(row) if row.type == open_length else p.target(open_length)
    return (*before, inserted(p, element, row, len(value.items), result))


def erase(p: SequencePlace) -> Body:
    row, value = p.row(("seq",), least=1)
    length = len(value.items)
    position = () if p.chance(0.35) else (p.position(row, length, p.random.randrange(length)),)
    return (SequenceStatement("erase", (p.successor(row),), (row,), position),)


def _stored(
    p: SequencePlace, element: Variable, row: Variable, position: Index
) -> SequenceStatement:
    form = "cast" if row.type.shape is not None and p.chance(0.3) else ""
    return SequenceStatement("store", (), (element, row), (position,), form)


def take_element(p: SequencePlace) -> Body:
    """Takes an element out, and may change it, and may then put it back."""
    row, value = p.row(ROWS, least=1)
    length = len(value.items)
    slot = p.random.randrange(length)
    shape, position = value.element_at(slot).shape, p.position(row, length, slot)
    form = p.random.choice([*EXTRACTS, "load", "load"]) if row.type.kind == "table" else ""
    kind = "view" if form == "load" and not p.style.aliases else p.array_kind()
    element = p.array_target(kind, shape)
    body = [SequenceStatement("at", (element,), (row,), (position,), form)]
    if kind != "view" and p.chance(0.5):
        body.append(changed(p, element, shape))
        element = (*body[-1].results, element)[0]
    if p.chance(0.4):
        if row.type.kind in _IN_PLACE:
            body.append(_stored(p, element, row, position))
        elif p.chance(0.5):
            body.append(inserted(p, element, row, length, p.successor(row)))
        else:
            rest = p.successor(row)
            body.append(SequenceStatement("erase", (rest,), (row,), (position,)))
            body.append(inserted(p, element, rest, length - 1, rest))
    return tuple(body)


def _signed(p: SequencePlace, axis: int, rank: int) -> int:
    return axis - rank if p.chance(0.3) else axis


def concatenated(
    p: SequencePlace, row: Variable, shape: Shape, axis: int, stack: bool
) -> SequenceStatement:
    result = p.array_target(p.array_kind(), shape)
    form = "stack" if stack else ""
    return SequenceStatement(
        "concat", (result,), (row,), form=form, axis=_signed(p, axis, len(shape))
    )


def concat(p: SequencePlace) -> Body:
    row, value = p.row(("seq",))
    elements = value.elements()
    known = elements[0].shape if elements else row.type.shape or ()
    require(all(len(element.shape) == len(known) for element in elements))
    require(elements or row.type.shape is not None)
    stack = not known or (len(known) < 3 and p.chance(0.4))
    axis = p.random.randrange(len(known) + stack) if p.chance(0.5) else 0
    shape: Shape = (*known[:axis], None, *known[axis + (not stack) :])
    if elements:
        shape = joined(elements, axis, stack).shape
    return (concatenated(p, row, shape, axis, stack),)


def split(p: SequencePlace) -> Body:
    source, shape = p.array(("tensor",), bool)
    axis = p.random.randrange(len(shape))
    form, by = p.random.choice(["by", "by", "sizes", "sizes", "ones", "squeeze"]), []
    if form == "by":
        by = [p.random.randint(1, shape[axis] + 1)]
    elif form == "sizes":
        cuts = sorted(p.random.randint(0, shape[axis]) for _ in range(p.random.randrange(4)))
        by = [end - start for start, end in zip([0, *cuts], [*cuts, shape[axis]], strict=True)]
        form += p.random.choice(["-i64", "-i64-dynamic", "-i32", "-index"])
    shapes: list[Shape] = [piece.shape for piece in pieces(p.value(source), axis, form, by)]
    if not shapes:
        shapes = [with_item(shape, axis) if form == "squeeze" else with_item(shape, axis, None)]
    result = p.target(p.row_type("seq", *shapes))
    indices = tuple(map(constant, by) if p.chance(0.4) else (p.extent(n, varies=0) for n in by))
    return (
        SequenceStatement(
            "split", (result,), (source,), indices, form, _signed(p, axis, len(shape))
        ),
    )


def _put(p: SequencePlace, row: Variable, position: Index) -> Body:
    is_plain = row.type.kind == "table" and p.chance(0.4 if p.style.aliases else 0.1)
    if is_plain and not p.style.aliases:
        # In a block of its own, the buffer is out of reach of any later statement.
        statement, element = fresh_element(p, row.type)
        share = SequenceStatement("share", (), (element, row), (position,))
        return (SequenceStatement("block", form="sealed", bodies=((statement, share),)),)
    before, element = element_for(p, row.type)
    if is_plain:
        return (*before, SequenceStatement("share", (), (element, row), (position,)))
    return (*before, _stored(p, element, row, position))


def slots(p: SequencePlace) -> Body:
    """Makes a new row, with all of its slots set, or some."""
    length = p.random.choice([0, 1, 2, 2, 3, 3, 4, 6])
    type = p.row_type("table" if p.style.krnl else "slots", p.shape())
    is_static = p.style.krnl and p.chance(0.2)
    row = p.target(replace(type, length=length) if is_static else type)
    extent = constant(length) if is_static else p.extent(length)
    form = p.random.choice(["krnl", "krnl", "krnl-length", "plain"])
    made = SequenceStatement("slots", (row,), indices=(extent,), form=form)
    if p.chance(0.4):
        chosen = [slot for slot in range(min(length, 4)) if p.chance(0.8)]
        return (made, *(s for slot in chosen for s in _put(p, row, constant(slot))))
    counter = p.new(INDEX)
    inside = replace(p, scope={**p.scope, counter: 0})
    body = _put(inside, row, Index("counter", variable=counter))
    trips = extent if p.chance(0.5) else Index("length", variable=row)
    return made, SequenceStatement(
        "for", indices=(trips,), form="scf", counter=counter, bodies=(body,)
    )


def store(p: SequencePlace) -> Body:
    row, value = p.row(_IN_PLACE, least=1)
    length = len(value.items)
    position = p.position(row, length, p.random.randrange(length))
    if row.type.kind == "slots" and p.chance(0.2):
        return (SequenceStatement("unset", (), (row,), (position,)),)
    return _put(p, row, position)
