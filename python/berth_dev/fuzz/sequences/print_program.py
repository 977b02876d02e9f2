"""Writes a program in MLIR: variables become SSA values, and some bodies become functions."""

from collections.abc import Callable, Sequence

from berth_dev.fuzz.sequences import print_arrays, print_rows
from berth_dev.fuzz.sequences.print_checksum import load_sum, observe
from berth_dev.fuzz.sequences.tree import (
    INDEX,
    Body,
    SequenceProgram,
    SequenceStatement,
    Variable,
    require,
)
from berth_dev.fuzz.sequences.writer import SequenceModule, SequenceWriter

_TRIPS = Variable(-1, INDEX)


def _carried(w: SequenceWriter, s: SequenceStatement) -> list[Variable]:
    """Returns the variables that may have other values after `s`."""
    assigned = dict.fromkeys(result for inner in s.nested() for result in inner.results)
    return [variable for variable in assigned if variable in w.scope or variable in s.results]


def _captured(w: SequenceWriter, s: SequenceStatement) -> list[Variable]:
    used = (v for body in s.bodies for inner in body for v in inner.variables())
    return [variable for variable in dict.fromkeys([*used, *s.results]) if variable in w.scope]


def _passed(w: SequenceWriter, variables: Sequence[Variable]) -> str:
    return f"{', '.join(map(w.get, variables))} : {w.types(variables)}" if variables else ""


def _declared(w: SequenceWriter, variables: Sequence[Variable]) -> str:
    """Gives each variable a new value, as the argument of a block."""
    w.bind(variables, [w.fresh() for _ in variables])
    return ", ".join(f"{w.get(variable)}: {w.spell(variable.type)}" for variable in variables)


def _arm(
    w: SequenceWriter, body: Body, carried: list[Variable], close: str = "}", to: str = "scf"
) -> None:
    with w.region(close):
        _body(w, body)
        w.line(f"{to}.yield {_passed(w, carried)}".rstrip())


def _edge(w: SequenceWriter, block: str, variables: Sequence[Variable]) -> str:
    return f"{block}({_passed(w, variables)})" if variables else block


def _label(w: SequenceWriter, block: str, variables: Sequence[Variable]) -> None:
    w.line(f"{block}({_declared(w, variables)}):" if variables else f"{block}:")


def _function(
    w: SequenceWriter,
    arguments: list[Variable],
    results: list[Variable],
    write: Callable[[SequenceWriter], None],
    no_inline: bool = False,
) -> str:
    inner = SequenceWriter(w.module)
    header = f"private @self({_declared(inner, arguments)}) -> ({w.types(results)})"
    write(inner)
    inner.line(f"return {_passed(inner, results)}".rstrip())
    return w.module.add(inner.function(header + " attributes {no_inline}" * no_inline))


def _signature(w: SequenceWriter, arguments: list[Variable], results: list[Variable]) -> str:
    return f"({w.types(arguments)}) -> ({w.types(results)})"


def _call(
    w: SequenceWriter, callee: str, arguments: list[Variable], results: list[Variable]
) -> None:
    op = "func.call" if callee.startswith("@") else "func.call_indirect"
    text = f"{op} {callee}({', '.join(map(w.get, arguments))})"
    w.bind(results, w.ops(len(results), f"{text} : {_signature(w, arguments, results)}"))


def _outlined(w: SequenceWriter, s: SequenceStatement, body: Body) -> str:
    no_inline = s.form == "no_inline"
    return _function(w, _captured(w, s), _carried(w, s), lambda f: _body(f, body), no_inline)


def _block(w: SequenceWriter, s: SequenceStatement) -> None:
    carried = _carried(w, s)
    if s.form == "krnl":
        require(not carried)
        w.line('"krnl.region"() ({')
        with w.region("}) : () -> ()"):
            w.line("^bb0:")
            _body(w, s.bodies[0])
    elif s.form == "sealed":
        outer = dict(w.scope)
        _body(w, s.bodies[0])
        w.scope = outer
    elif s.form == "scf":
        results = w.ops(len(carried), f"scf.execute_region -> ({w.types(carried)}) {{")
        _arm(w, s.bodies[0], carried)
        w.bind(carried, results)
    else:
        _call(w, _outlined(w, s, s.bodies[0]), _captured(w, s), carried)


def _branches(w: SequenceWriter, s: SequenceStatement, jump: Callable[[list[str]], str]) -> None:
    """Prints the arms as blocks. An empty body is an edge straight to the join."""
    carried, outer, join = _carried(w, s), dict(w.scope), w.fresh("^b")
    blocks = [w.fresh("^b") if body else _edge(w, join, carried) for body in s.bodies]
    w.line(jump(blocks))
    for block, body in zip(blocks, s.bodies, strict=True):
        if body:
            _label(w, block, [])
            _body(w, body)
            w.line(f"cf.br {_edge(w, join, carried)}")
            w.scope = dict(outer)
    _label(w, join, carried)


def _if(w: SequenceWriter, s: SequenceStatement) -> None:
    carried, condition = _carried(w, s), w.condition(s.indices[0])
    if s.form == "cf" and not w.depth:
        _branches(w, s, lambda blocks: f"cf.cond_br {condition}, {', '.join(blocks)}")
    elif s.form == "indirect":
        type = _signature(w, _captured(w, s), carried)
        callees = [w.op(f"func.constant {_outlined(w, s, body)} : {type}") for body in s.bodies]
        callee = w.op(f"arith.select {condition}, {', '.join(callees)} : {type}")
        _call(w, callee, _captured(w, s), carried)
    elif s.form == "no_else":
        require(not carried and not s.bodies[1])
        w.line(f"scf.if {condition} {{")
        _arm(w, s.bodies[0], [])
    else:
        results = w.ops(len(carried), f"scf.if {condition} -> ({w.types(carried)}) {{")
        _arm(w, s.bodies[0], carried, "} else {")
        _arm(w, s.bodies[1], carried)
        w.bind(carried, results)


def _switch(w: SequenceWriter, s: SequenceStatement) -> None:
    """Prints a switch. The last body is the default."""
    carried, case = _carried(w, s), w.index(s.indices[0])
    if s.form == "cf" and not w.depth:
        flag = w.convert(case, "index", "i32")

        def jump(blocks: list[str]) -> str:
            cases = "".join(f", {number}: {block}" for number, block in enumerate(blocks[:-1]))
            return f"cf.switch {flag} : i32, [default: {blocks[-1]}{cases}]"

        _branches(w, s, jump)
        return
    types = f" -> {w.types(carried)}" if carried else ""
    results = w.ops(len(carried), f"scf.index_switch {case}{types}")
    for number, body in enumerate(s.bodies):
        w.line("default {" if number == len(s.bodies) - 1 else f"case {number} {{")
        _arm(w, body, carried)
    w.bind(carried, results)


def _loop(
    w: SequenceWriter,
    s: SequenceStatement,
    carried: list[Variable],
    test: Callable[[], str],
    outer: set[Variable],
) -> None:
    """Prints a loop that tests before each trip, and counts if the statement has a counter."""

    def trip() -> None:
        _body(w, s.bodies[0])
        if s.counter:
            w.scope[s.counter] = w.arith("addi", w.get(s.counter), 1)

    if s.form == "cf" and not w.depth:
        head, body, after = (w.fresh("^b") for _ in range(3))
        w.line(f"cf.br {_edge(w, head, carried)}")
        _label(w, head, carried)
        at_head = dict(w.scope)
        w.line(f"cf.cond_br {test()}, {body}, {after}")
        _label(w, body, [])
        trip()
        w.line(f"cf.br {_edge(w, head, carried)}")
        w.scope = at_head
        _label(w, after, [])
    else:
        names = [w.fresh() for _ in carried]
        firsts = ", ".join(f"{n} = {w.get(v)}" for n, v in zip(names, carried, strict=True))
        type = _signature(w, carried, carried)
        results = w.ops(len(carried), f"scf.while ({firsts}) : {type} {{")
        with w.region("} do {"):
            w.bind(carried, names)
            w.line(f"scf.condition({test()}) {_passed(w, carried)}".rstrip())
        with w.region():
            _label(w, "^bb0", carried)
            trip()
            w.line(f"scf.yield {_passed(w, carried)}".rstrip())
        w.bind(carried, results)
    w.scope = {variable: value for variable, value in w.scope.items() if variable in outer}


def _while(w: SequenceWriter, s: SequenceStatement) -> None:
    def test() -> str:
        return w.arith("cmpi sgt,", w.index(s.indices[0]), 0)

    _loop(w, s, _carried(w, s), test, set(w.scope))


def _recursion(w: SequenceWriter, s: SequenceStatement, counter: Variable) -> None:
    """Prints a loop as a function, which makes its trip before it calls itself, or after if the
    form is `descends`."""
    carried, arguments = _carried(w, s), [counter, _TRIPS, *_captured(w, s)]

    def write(f: SequenceWriter) -> None:
        more = f.arith("cmpi slt,", f.get(counter), f.get(_TRIPS))
        results = f.ops(len(carried), f"scf.if {more} -> ({f.types(carried)}) {{")
        with f.region("} else {"):
            if s.form == "descends":
                last = f.scope[_TRIPS] = f.arith("subi", f.get(_TRIPS), 1)
                _call(f, "@self", arguments, carried)
                f.scope[counter] = last
                _body(f, s.bodies[0])
            else:
                trips = f.get(_TRIPS)
                _body(f, s.bodies[0])
                f.bind([counter, _TRIPS], [f.arith("addi", f.get(counter), 1), trips])
                _call(f, "@self", arguments, carried)
            f.line(f"scf.yield {_passed(f, carried)}".rstrip())
        _arm(f, (), carried)
        f.bind(carried, results)

    w.bind([counter, _TRIPS], [w.constant(0), w.index(s.indices[0])])
    _call(w, _function(w, arguments, carried, write), arguments, carried)
    del w.scope[counter]


def _for(w: SequenceWriter, s: SequenceStatement) -> None:
    carried, counter, trips = _carried(w, s), s.counter, s.indices[0]
    assert counter
    if s.form in ("recurs", "descends"):
        _recursion(w, s, counter)
        return
    if s.form in ("cf", "while"):
        end, outer = w.index(trips), set(w.scope)
        w.scope[counter] = w.constant(0)
        _loop(w, s, [counter, *carried], lambda: w.arith("cmpi slt,", w.get(counter), end), outer)
        return
    to = "affine" if s.form == "affine" and trips.op == "constant" else "scf"
    names, outer_scope = [w.fresh() for _ in (counter, *carried)], dict(w.scope)
    text = f"{to}.for {names[0]} = 0 to {trips.number}"
    if to == "scf":
        text = f"scf.for {names[0]} = {w.constant(0)} to {w.index(trips)} step {w.constant(1)}"
    if carried:
        firsts = ", ".join(f"{n} = {w.get(v)}" for n, v in zip(names[1:], carried, strict=True))
        text += f" iter_args({firsts}) -> ({w.types(carried)})"
    results = w.ops(len(carried), f"{text} {{")
    w.bind([counter, *carried], names)
    _arm(w, s.bodies[0], carried, to=to)
    w.scope = outer_scope
    w.bind(carried, results)


def _move(w: SequenceWriter, s: SequenceStatement) -> None:
    values = list(map(w.get, s.operands))
    for result, value, operand in zip(s.results, values, s.operands, strict=True):
        w.set(result, value, operand.type)


def _select(w: SequenceWriter, s: SequenceStatement) -> None:
    operands = ", ".join([w.condition(s.indices[0]), *map(w.get, s.operands)])
    w.scope[s.results[0]] = w.op(f"arith.select {operands} : {w.types(s.results)}")


_PRINTERS: dict[str, Callable[[SequenceWriter, SequenceStatement], None]] = {
    "block": _block,
    "if": _if,
    "switch": _switch,
    "for": _for,
    "while": _while,
    "move": _move,
    "select": _select,
    "observe": observe,
    "fill": print_arrays.fill,
    "write": print_arrays.write,
    "update": print_arrays.update,
    "slice": print_arrays.slice_,
    "paste": print_arrays.paste,
    "reshape": print_arrays.reshape,
    "construct": print_rows.construct,
    "slots": print_rows.slots,
    "insert": print_rows.put,
    "store": print_rows.put,
    "share": print_rows.share,
    "erase": print_rows.remove,
    "unset": print_rows.remove,
    "at": print_rows.read_element,
    "concat": print_rows.concat,
    "split": print_rows.split,
    "free": print_rows.free,
}


def _body(w: SequenceWriter, body: Body) -> None:
    for statement in body:
        _PRINTERS[statement.op](w, statement)


def text(program: SequenceProgram) -> str:
    """Returns the program as MLIR.

    Raises `InvalidProgram` for a variable out of scope, even in code that does not run.
    """
    w = SequenceWriter(SequenceModule(program.scalar))
    _body(w, program.body)
    w.line(f"return {load_sum(w)[1]} : i64")
    return w.module.text(w.function("@main() -> i64"))
