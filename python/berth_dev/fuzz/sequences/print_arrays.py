"""Writes the statements that make and change tensors and memrefs."""

from collections.abc import Callable

from berth_dev.fuzz.sequences.tree import (
    MODULUS,
    Index,
    SequenceStatement,
    Shape,
    VariableType,
    constant,
    require,
)
from berth_dev.fuzz.sequences.values import pattern, with_item
from berth_dev.fuzz.sequences.writer import SequenceWriter, dialect


def _scalar(w: SequenceWriter, number: str) -> str:
    return w.convert(w.arith("remui", number, MODULUS), "index", w.scalar)


def _known(index: Index) -> int | None:
    return index.number if index.op == "constant" else None


def _generic(
    w: SequenceWriter, arrays: list[str], type: VariableType, compute: Callable[[list[str]], str]
) -> str:
    """Prints a `linalg.generic`.

    The last of `arrays` is the output. `compute` gives an index from a scalar of each.
    """
    rank, spelled = len(type.sizes), w.spell(type)
    axes = ", ".join(f"d{axis}" for axis in range(rank))
    maps = ", ".join([f"affine_map<({axes}) -> ({axes})>"] * len(arrays))
    iterators = ", ".join(['"parallel"'] * rank)
    inputs = f"ins({arrays[0]} : {spelled}) " if len(arrays) > 1 else ""
    is_tensor = type.kind == "tensor"
    results = w.ops(
        is_tensor,
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} "
        f"{inputs}outs({arrays[-1]} : {spelled}) {{",
    )
    scalars = [w.fresh() for _ in arrays]
    with w.region(f"}} -> {spelled}" if is_tensor else "}"):
        w.line(f"^bb0({', '.join(f'{scalar}: {w.scalar}' for scalar in scalars)}):")
        w.line(f"linalg.yield {_scalar(w, compute(scalars))} : {w.scalar}")
    return [*arrays, *results][-1]


def fill(w: SequenceWriter, s: SequenceStatement) -> None:
    result, sizes = s.results[0], s.indices[1:]
    type = result.type
    if s.form == "constant":
        require(all(index.op == "constant" for index in s.indices))
        array = pattern(tuple(size.number for size in sizes), s.indices[0].number, 5)
        type = VariableType("tensor", array.shape)
        data = b"".join(v.to_bytes(int(w.scalar[1:]) // 8, "little") for v in array.values).hex()
        literal = f'"0x{data}"' if data else ""
        w.set(result, w.op(f"arith.constant dense<{literal}> : {w.spell(type)}"), type)
        return
    seed, spelled = w.index(s.indices[0]), w.spell(type)
    open_sizes = [w.index(n) for n, known in zip(sizes, type.sizes, strict=True) if known is None]
    maker = "tensor.empty" if type.kind == "tensor" else "memref.alloc"
    blank = w.op(f"{maker}({', '.join(open_sizes)}) : {spelled}")

    def compute(_: list[str]) -> str:
        total = seed
        for axis in range(len(sizes)):
            at = w.op(f"linalg.index {axis} : index")
            total = w.arith("addi", total, w.arith("muli", at, 5 * (3 * axis + 1)))
        return total

    if s.form != "uniform":
        w.scope[result] = _generic(w, [blank], type, compute)
        return
    text = f"linalg.fill ins({_scalar(w, seed)} : {w.scalar}) outs({blank} : {spelled})"
    filled = w.ops(1, f"{text} -> {spelled}") if type.kind == "tensor" else w.ops(0, text)
    w.scope[result] = [blank, *filled][-1]


def _changed(w: SequenceWriter, s: SequenceStatement, value: str) -> None:
    """Binds the result of a write.

    A memref is changed in place, and the statement then has none.
    """
    for result in s.results:
        w.set(result, value, s.operands[0].type)


def write(w: SequenceWriter, s: SequenceStatement) -> None:
    target, type = w.get(s.operands[0]), s.operands[0].type
    scalar = _scalar(w, w.index(s.indices[0]))
    place = f"{target}[{', '.join(map(w.index, s.indices[1:]))}] : {w.spell(type)}"
    if dialect(type) == "tensor":
        _changed(w, s, w.op(f"tensor.insert {scalar} into {place}"))
    else:
        w.line(f"memref.store {scalar}, {place}")


def update(w: SequenceWriter, s: SequenceStatement) -> None:
    type, seed = s.operands[0].type, w.index(s.indices[0])
    arrays = [w.cast(w.get(operand), operand.type, type) for operand in reversed(s.operands)]

    def compute(scalars: list[str]) -> str:
        *others, old = (w.convert(scalar, w.scalar, "index") for scalar in scalars)
        total = w.arith("muli", old, 3)
        for term in (seed, *others):
            total = w.arith("addi", total, term)
        return total

    _changed(w, s, _generic(w, arrays, type, compute))


def _sizes(w: SequenceWriter, value: str, type: VariableType) -> tuple[str, ...]:
    return tuple(
        w.dim(value, type, axis) if size is None else str(size)
        for axis, size in enumerate(type.sizes)
    )


def _window(w: SequenceWriter, axis: int, start: str, sizes: tuple[str, ...]) -> str:
    """Returns the text of a slice. MLIR refuses a static offset in a dimension of size 0."""
    zeros = tuple(w.index(constant(0)) if size == "0" else "0" for size in sizes)
    offsets = with_item(zeros, axis, start)
    return f"[{', '.join(offsets)}] [{', '.join(sizes)}] [{', '.join('1' * len(sizes))}]"


def slice_(w: SequenceWriter, s: SequenceStatement) -> None:
    source, type = w.get(s.operands[0]), s.operands[0].type
    start, size = s.indices
    extent = w.index(size) if _known(size) is None else str(size.number)
    window = _window(w, s.axis, w.index(start), with_item(_sizes(w, source, type), s.axis, extent))
    piece = VariableType("tensor", with_item(type.sizes, s.axis, _known(size)))
    text = f"tensor.extract_slice {source}{window} : {w.spell(type)} to {w.spell(piece)}"
    w.set(s.results[0], w.op(text), piece)


def paste(w: SequenceWriter, s: SequenceStatement) -> None:
    target, piece = s.operands
    window = _window(w, s.axis, w.index(s.indices[0]), _sizes(w, w.get(piece), piece.type))
    types = f"{w.spell(piece.type)} into {w.spell(target.type)}"
    text = f"tensor.insert_slice {w.get(piece)} into {w.get(target)}{window} : {types}"
    _changed(w, s, w.op(text))


def reshape(w: SequenceWriter, s: SequenceStatement) -> None:
    """Prints the collapse of a matrix, or the expansion of a vector into rows of `s.axis`
    values."""
    source, type = w.get(s.operands[0]), s.operands[0].type
    first, last = type.sizes[0], type.sizes[-1]
    shape: Shape
    # Upstream cannot bufferize a reshape that has a static 0 beside a dynamic size.
    require(0 not in type.sizes or None not in type.sizes)
    if s.form == "collapse":
        shape = (None if first is None or last is None else first * last,)
        text = f"tensor.collapse_shape {source} [[0, 1]]"
    else:
        shape = (None if first is None else first // s.axis, s.axis)
        rows = w.arith("divui", w.dim(source, type, 0), s.axis) if first is None else shape[0]
        text = f"tensor.expand_shape {source} [[0, 1]] output_shape [{rows}, {s.axis}]"
    new = VariableType("tensor", shape)
    w.set(s.results[0], w.op(f"{text} : {w.spell(type)} into {w.spell(new)}"), new)
