"""Writes the code that mixes an index, an array or a row into the checksum, which is a global."""

from collections.abc import Callable

from berth_dev.fuzz.sequences.print_rows import extract
from berth_dev.fuzz.sequences.tree import (
    ARRAY_FACTOR,
    ROWS,
    SUM_FACTOR,
    SequenceStatement,
    VariableType,
)
from berth_dev.fuzz.sequences.writer import SequenceWriter, dialect


def _fold(w: SequenceWriter, end: str, first: str, step: Callable[[str, str], str]) -> str:
    at, sofar = w.fresh(), w.fresh()
    bounds = f"{w.constant(0)} to {end} step {w.constant(1)}"
    last = w.op(f"scf.for {at} = {bounds} iter_args({sofar} = {first}) -> i64 {{")
    with w.region():
        w.line(f"scf.yield {step(at, sofar)} : i64")
    return last


def _mixed(w: SequenceWriter, sofar: str, factor: int, term: str) -> str:
    return w.arith("addi", w.arith("muli", sofar, factor, "i64"), term, "i64")


def _array_digest(w: SequenceWriter, array: str, type: VariableType) -> str:
    sizes = [w.dim(array, type, axis) for axis in range(len(type.sizes))]
    digest = w.constant(1, "i64")
    for size in sizes:
        digest = _mixed(w, digest, ARRAY_FACTOR, w.convert(size, "index", "i64"))

    def visit(place: list[str], sofar: str) -> str:
        if len(place) < len(sizes):
            return _fold(w, sizes[len(place)], sofar, lambda at, inner: visit([*place, at], inner))
        op = "tensor.extract" if dialect(type) == "tensor" else "memref.load"
        scalar = w.op(f"{op} {array}[{', '.join(place)}] : {w.spell(type)}")
        if w.scalar != "i64":
            scalar = w.op(f"arith.extsi {scalar} : {w.scalar} to i64")
        return _mixed(w, sofar, ARRAY_FACTOR, scalar)

    return visit([], digest)


def _row_digest(w: SequenceWriter, s: SequenceStatement) -> str:
    """Prints the hash of a row. `s.axis` is the rank of the elements."""
    row = s.operands[0]
    length = w.length(row)
    first = w.convert(length, "index", "i64")

    def term(at: str) -> str:
        element = extract(w, row, at, VariableType("tensor", (None,) * s.axis), s.form)
        weight = w.convert(w.arith("addi", w.arith("muli", at, 2), 3), "index", "i64")
        return w.arith("muli", _array_digest(w, *element), weight, "i64")

    if s.form != "parallel":
        return _fold(w, length, first, lambda at, sofar: w.arith("addi", sofar, term(at), "i64"))
    at, left, right = w.fresh(), w.fresh(), w.fresh()
    bounds = f"({w.constant(0)}) to ({length}) step ({w.constant(1)})"
    digest = w.op(f"scf.parallel ({at}) = {bounds} init ({first}) -> i64 {{")
    with w.region():
        w.line(f"scf.reduce({term(at)} : i64) {{")
        with w.region():
            w.line(f"^bb0({left}: i64, {right}: i64):")
            w.line(f"scf.reduce.return {w.arith('addi', left, right, 'i64')} : i64")
    return digest


def load_sum(w: SequenceWriter) -> tuple[str, str]:
    """Loads the checksum. Returns its global, and its value."""
    cell = w.op("memref.get_global @sum : memref<i64>")
    return cell, w.op(f"memref.load {cell}[] : memref<i64>")


def observe(w: SequenceWriter, s: SequenceStatement) -> None:
    if not s.operands:
        digest = w.convert(w.index(s.indices[0]), "index", "i64")
    elif s.operands[0].type.kind in ROWS:
        digest = _row_digest(w, s)
    else:
        digest = _array_digest(w, w.get(s.operands[0]), s.operands[0].type)
    cell, old = load_sum(w)
    w.line(f"memref.store {_mixed(w, old, SUM_FACTOR, digest)}, {cell}[] : memref<i64>")
