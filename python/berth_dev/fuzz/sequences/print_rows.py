"""Writes the statements on sequences, slots and tables."""

from berth_dev.fuzz.sequences.tree import SequenceStatement, Variable, VariableType
from berth_dev.fuzz.sequences.writer import SequenceWriter

_COPY_ATTRIBUTES = {
    "copy": "",
    "copy-property": " <{copy = 1 : ui1}>",
    "copy-attribute": " {copy = 1 : ui1}",
    "move-property": " <{copy = 0 : ui1}>",
    "move-attribute": " {copy = 0 : ui1}",
}
EXTRACTS = tuple(_COPY_ATTRIBUTES)


def _element(
    w: SequenceWriter, element: Variable, row: Variable, exact: bool = False
) -> tuple[str, str]:
    """Returns an element's value and its type, which says at least what the row's does, or exactly
    that."""
    type = element.type.refined(row.type.shape)
    if exact:
        type = VariableType(type.kind, row.type.shape)
    return w.cast(w.get(element), element.type, type), w.spell(type)


def _subscript(w: SequenceWriter, s: SequenceStatement) -> str:
    return w.get(s.operands[-1]) + "".join(f"[{w.index(index)}]" for index in s.indices)


def construct(w: SequenceWriter, s: SequenceStatement) -> None:
    row = s.results[0]
    text = f"berth.seq.empty : {w.spell(row.type)}"
    if s.form != "empty":
        elements = [_element(w, element, row) for element in s.operands]
        values, types = (", ".join(element[n] for element in elements) for n in (0, 1))
        text = f"berth.seq.construct {values} : ({types}) -> {w.spell(row.type)}"
    w.scope[row] = w.op(text)


def slots(w: SequenceWriter, s: SequenceStatement) -> None:
    row = s.results[0]
    spelled, is_static = w.spell(row.type), row.type.length is not None
    length = "" if is_static and s.form != "krnl-length" else w.index(s.indices[0])
    if row.type.kind == "slots":
        text = f"berth.seq.slots {length} : {spelled}"
    elif s.form == "plain":
        text = f"memref.alloc({length}) : {spelled}"
    else:
        text = f'"krnl.seqalloc"({length}) : ({length and "index"}) -> {spelled}'
    w.scope[row] = w.op(text)


def put(w: SequenceWriter, s: SequenceStatement) -> None:
    """Prints `insert` and `store`."""
    element, row = s.operands
    value, type = _element(w, element, row, exact=s.form == "cast")
    spelled = w.spell(row.type)
    text = f"berth.seq.{s.op} {value} into {{}} : {type} into {spelled}"
    if row.type.kind == "table":
        operands = f"{value}, {w.get(row)}, {w.index(s.indices[0])}"
        types = f"({type}, {spelled}, index) -> ({w.types(s.results)})"
        text = f'"krnl.seq{s.op}"({operands}) : {types}'
    else:
        text = text.format(_subscript(w, s))
    results = w.ops(len(s.results), text)
    if s.form == "frees":
        free(w, SequenceStatement("free", operands=(row,), form="krnl"))
    w.bind(s.results, results)


def share(w: SequenceWriter, s: SequenceStatement) -> None:
    element, row = s.operands
    value, _ = _element(w, element, row, exact=True)
    w.line(f"memref.store {value}, {_subscript(w, s)} : {w.spell(row.type)}")


def remove(w: SequenceWriter, s: SequenceStatement) -> None:
    """Prints `erase` and `unset`."""
    text = f"berth.seq.{s.op} {_subscript(w, s)} : {w.types(s.operands)}"
    w.bind(s.results, w.ops(len(s.results), text))


def extract(
    w: SequenceWriter, row: Variable, position: str, wanted: VariableType, form: str
) -> tuple[str, VariableType]:
    spelled = w.spell(row.type)
    if row.type.kind != "table":
        type = wanted.refined(row.type.shape)
        text = f"berth.seq.at {w.get(row)}[{position}] : {spelled} -> {w.spell(type)}"
        return w.op(text), type
    type = VariableType("memref", row.type.shape)
    if form == "load":
        return w.op(f"memref.load {w.get(row)}[{position}] : {spelled}"), type
    op = f'"krnl.seqextract"({w.get(row)}, {position}){_COPY_ATTRIBUTES[form]}'
    return w.op(f"{op} : ({spelled}, index) -> {w.spell(type)}"), type


def read_element(w: SequenceWriter, s: SequenceStatement) -> None:
    result = s.results[0]
    w.set(result, *extract(w, s.operands[0], w.index(s.indices[0]), result.type, s.form))


def concat(w: SequenceWriter, s: SequenceStatement) -> None:
    row, type = s.operands[0], s.results[0].type
    axis = s.axis % len(type.sizes)
    if (known := row.type.shape) is not None:
        type = type.refined((*known[:axis], None, *known[axis + (s.form != "stack") :]))
    text = f"berth.seq.concat {w.get(row)} axis {s.axis} {s.form}".rstrip()
    w.set(s.results[0], w.op(f"{text} : {w.spell(row.type)} -> {w.spell(type)}"), type)


def _sizes(w: SequenceWriter, s: SequenceStatement) -> tuple[str, str]:
    """Prints the sizes of a split.

    The form is `sizes-SCALAR`, with `-dynamic` after it if their number is not in the type.
    """
    _, scalar, *dynamic = s.form.split("-")
    sizes = [w.index(index) for index in s.indices]
    if scalar != "index":
        sizes = [w.convert(size, "index", scalar) for size in sizes]
    type = f"tensor<{len(sizes)}x{scalar}>"
    value = w.op(f"tensor.from_elements {', '.join(sizes)} : {type}")
    if not dynamic:
        return value, type
    return w.op(f"tensor.cast {value} : {type} to tensor<?x{scalar}>"), f"tensor<?x{scalar}>"


def split(w: SequenceWriter, s: SequenceStatement) -> None:
    text, types = f"berth.seq.split {w.get(s.operands[0])}", w.types(s.operands)
    if s.indices:
        by, type = (w.index(s.indices[0]), "index") if s.form == "by" else _sizes(w, s)
        text, types = f"{text} by {by}", f"{types}, {type}"
    text += f" axis {s.axis}{' squeeze' * (s.form == 'squeeze')}"
    w.scope[s.results[0]] = w.op(f"{text} : ({types}) -> {w.types(s.results)}")


def free(w: SequenceWriter, s: SequenceStatement) -> None:
    value, spelled = w.get(s.operands[0]), w.types(s.operands)
    if s.form == "krnl":
        w.line(f'"krnl.seqdealloc"({value}) : ({spelled}) -> ()')
    else:
        w.line(f"memref.dealloc {value} : {spelled}")
