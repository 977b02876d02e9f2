"""Proposes control flow, moves between variables, and what goes into the checksum.

Most bodies start empty, and the generator fills them later.
"""

from dataclasses import replace

from berth_dev.fuzz.sequences.make_arrays import changed, filled
from berth_dev.fuzz.sequences.make_rows import concatenated, element_for, empty, inserted
from berth_dev.fuzz.sequences.place import SequencePlace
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
    binary,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import ModelArray, Row

_TRIPS = [0, 1, 2, 2, 3, 3, 4, 5, 9]


def _for(p: SequencePlace, trips: Index, counter: Variable, body: Body) -> SequenceStatement:
    forms = ["scf"] * 8 + ["affine", "while", "cf"] * 2
    if not p.style.bounded:
        forms += ["recurs", "descends"] * 2
    form = p.random.choice(forms)
    return SequenceStatement("for", indices=(trips,), form=form, counter=counter, bodies=(body,))


def loop(p: SequencePlace) -> Body:
    counter, trips = p.new(INDEX), p.extent(p.random.choice(_TRIPS))
    if p.chance(0.25):
        trips = Index("length", variable=p.row(ROWS)[0])
    return (_for(p, trips, counter, swap(p) if p.chance(0.2) else ()),)


def until(p: SequencePlace) -> Body:
    """Returns a loop that runs until a row has grown or shrunk to some length."""
    require(not p.style.bounded and not p.style.aliases)
    row, value = p.row(("seq", "table"))
    require(row.type.length is None)
    length, count = len(value.items), Index("length", variable=row)
    if row.type.kind == "seq" and length and p.chance(0.5):
        left = binary("subi", count, p.number(p.random.randrange(length)))
        position = () if p.chance(0.5) else (p.number(0),)
        body: Body = (SequenceStatement("erase", (row,), (row,), position),)
    else:
        left = binary("subi", p.number(length + p.random.randrange(5)), count)
        before, element = element_for(p, row.type)
        body = (*before, inserted(p, element, row, length, row))
    form = p.random.choice(["scf", "cf"])
    return (SequenceStatement("while", indices=(left,), form=form, bodies=(body,)),)


def scan(p: SequencePlace) -> Body:
    """Returns a loop that appends a state, or a new array, on each trip, and a join of them."""
    counter, trips = p.new(INDEX), p.random.choice(_TRIPS)
    inside = replace(p, scope={**p.scope, counter: 0})
    if p.chance(0.5):
        element, shape = p.array(("tensor",), lambda found: len(found) < 3)
        step = replace(changed(inside, element, shape), results=(element,))
    else:
        shape = p.shape()
        element = p.new(VariableType("tensor", p.blurred(shape)))
        step = filled(inside, element, shape)
    row = p.new(VariableType("seq", element.type.shape))
    body = (step, SequenceStatement("insert", (row,), (element, row)))
    if element in p.scope and p.chance(0.5):
        body = body[::-1]
    stack = not shape or p.chance(0.5)
    axis = p.random.randrange(len(shape) + stack) if p.chance(0.3) else 0
    known = element.type.sizes
    joined: Shape = (*known[:axis], None, *known[axis + (not stack) :])
    walk = _for(p, p.extent(trips), counter, body)
    return empty(p, row), walk, concatenated(p, row, joined, axis, stack)


def _choice(
    p: SequencePlace, arms: list[Body], results: tuple[Variable, ...] = ()
) -> SequenceStatement:
    op, forms = "if", ["scf", "scf", "scf", "cf", "cf"]
    if not p.style.krnl:
        forms.append("indirect")
    if len(arms) > 2:
        op, forms = "switch", ["scf", "scf", "cf"]
    elif not results:
        forms.append("no_else")
    condition = p.condition(len(arms))
    return SequenceStatement(
        op, results, (), (condition,), p.random.choice(forms), bodies=tuple(arms)
    )


def branch(p: SequencePlace) -> Body:
    return (_choice(p, [()] * p.random.choice([2, 2, 2, 3])),)


def _any(p: SequencePlace) -> Variable:
    kinds = ROWS if p.chance(0.6) else ARRAYS
    return p.pick(lambda variable: variable.type.kind in kinds)


def _like(p: SequencePlace, model: Variable) -> Variable:
    return p.pick(lambda variable: variable.type == model.type and variable != model)


def merge(p: SequencePlace) -> Body:
    """Returns a branch that gives a value from outside, or one that it makes."""
    first = _any(p)
    result = p.new(first.type)

    def arm() -> Body:
        if first.type.kind in ("tensor", "memref") and p.chance(0.5):
            return (filled(p, result, p.shape(first.type.shape)),)
        if first.type.kind == "seq" and p.chance(0.3):
            return (empty(p, result),)
        return (SequenceStatement("move", (result,), (p.pick(lambda v: v.type == first.type),)),)

    return (_choice(p, [arm() for _ in range(p.random.choice([2, 2, 2, 3]))], (result,)),)


def enclosed(p: SequencePlace, body: Body) -> Body:
    """Returns `body` as a function or a region, which gives what its last statement does."""
    results = body[-1].results if body else ()
    forms = ["call", "call", "no_inline", "no_inline", "no_inline", "scf"]
    if p.style.krnl and not results:
        forms += ["krnl"] * 4
    return (SequenceStatement("block", results, form=p.random.choice(forms), bodies=(body,)),)


def block(p: SequencePlace) -> Body:
    return enclosed(p, ())


def again(p: SequencePlace, call: SequenceStatement) -> Body:
    """Returns another call of the same function, on other variables."""
    local = {v for inner in call.nested() for v in (*inner.results, inner.counter) if v}
    read = {v for inner in call.nested() for v in inner.operands} & set(p.scope)
    names: dict[Variable, Variable] = {}
    for old in dict.fromkeys(call.variables()):
        if old in local and old not in read:
            names[old] = p.new(old.type)
        else:
            free = [v for v in p.scope if v.type == old.type and v not in names.values()]
            require(free)
            names[old] = p.random.choice(free)
    return (call.renamed(names),)


def swap(p: SequencePlace) -> Body:
    first = _any(p)
    second = _like(p, first)
    return (SequenceStatement("move", (first, second), (second, first)),)


def move(p: SequencePlace) -> Body:
    source = _any(p)
    if source.type.kind in ARRAYS:
        result = p.array_target(source.type.kind, p.value(source).shape)
    else:
        result = p.target(replace(source.type, length=None), reuse=0.5)
    return (SequenceStatement("move", (result,), (source,)),)


def select(p: SequencePlace) -> Body:
    first = _any(p)
    operands = (first, _like(p, first))
    return (SequenceStatement("select", (p.target(first.type),), operands, (p.condition(),)),)


def observed(p: SequencePlace, variable: Variable, whole: bool = True) -> Body:
    """Returns statements that read a variable.

    A row that has unset slots or elements of several ranks is read slot by slot.
    """
    value = p.scope[variable]
    if isinstance(value, ModelArray):
        return (SequenceStatement("observe", operands=(variable,)),)
    assert isinstance(value, Row)
    is_table = variable.type.kind == "table"
    forms = ["load", "copy", "copy-property"] if is_table else [""] * 9 + ["parallel"]
    ranks = {len(item.shape) for item in value.items if item} or {len(variable.type.shape or ())}
    if whole and all(value.items) and len(ranks) == 1:
        form = p.random.choice(forms)
        return (SequenceStatement("observe", (), (variable,), (), form, axis=ranks.pop()),)
    body = [SequenceStatement("observe", indices=(Index("length", variable=variable),))]
    for slot, item in [(slot, item) for slot, item in enumerate(value.items) if item][:4]:
        element = p.new(VariableType("memref" if is_table else "tensor", (None,) * len(item.shape)))
        body.append(SequenceStatement("at", (element,), (variable,), (constant(slot),), "copy"))
        body.append(SequenceStatement("observe", operands=(element,)))
    return tuple(body)


def observe(p: SequencePlace) -> Body:
    return observed(p, _any(p))
