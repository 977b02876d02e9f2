"""Prints the statements that have no blocks. Each function returns the names of the results."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from berth_dev.fuzz.general.printer.writer import Writer
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Expr, Value
from berth_dev.fuzz.general.program.valuetypes import INDEX, Type
from berth_dev.fuzz.lines import commas, declared, typed


def dense(symbol: tree.Global) -> str:
    assert symbol.contents is not None
    suffix = ".0" if str(symbol.type.element).startswith("f") else ""
    items = [f"{value}{suffix}" for value in symbol.contents]
    for size in reversed(symbol.type.shape):
        assert size
        items = [f"[{commas(items[at : at + size])}]" for at in range(0, len(items), size)]
    return f"dense<{items[0]}>"


def window_text(out: Writer, window: tree.Window) -> str:
    def listed(exprs: tuple[Expr, ...]) -> str:
        return commas(expr if isinstance(expr, int) else out.use(expr) for expr in exprs)

    return f"[{listed(window.offsets)}] [{listed(window.sizes)}] [{commas(window.steps)}]"


def print_alloc(out: Writer, alloc: tree.Alloc) -> str:
    type = alloc.results[0].type
    sizes = out.uses(e for e, size in zip(alloc.sizes, type.shape, strict=True) if size is None)
    op = "tensor.empty" if type.is_tensor else "memref.alloca" if alloc.stack else "memref.alloc"
    attributes = f" {{alignment = {alloc.alignment}}}" if alloc.alignment else ""
    return out.op(f"{op}({sizes}){attributes} : {type}")


def print_dealloc(out: Writer, buffer: Value) -> None:
    name, type = out.use(buffer), replace(buffer.type, space=0)
    # Stock lowering frees in memory space 0 only.
    if buffer.type.space:
        name = out.op(f"memref.memory_space_cast {name} : {buffer.type} to {type}")
    out.line(f"memref.dealloc {name} : {type}")


def print_retype(out: Writer, retype: tree.Retype) -> str:
    type = retype.results[0].type
    details = {
        "collapse_shape": " [[0, 1]]",
        "expand_shape": f" [[0, 1]] output_shape [{commas(type.shape)}]",
        "transpose": " (i, j) -> (j, i)",
        "reinterpret_cast": f" to offset: [{type.strided.offset}], sizes: [{commas(type.shape)}],"
        f" strides: [{commas(type.strided.strides)}]",
    }.get(retype.op, "")
    word = "into" if retype.op.endswith("shape") else "to"
    source = out.use(retype.source)
    return out.op(f"{type.kind}.{retype.op} {source}{details} : {retype.source.type} {word} {type}")


def linalg_operands(out: Writer, inputs: str, target: Value) -> str:
    return (f"ins({inputs}) " if inputs else "") + f"outs({out.use(target)} : {target.type})"


def result_arrow(target: Value) -> str:
    return f" -> {target.type}" if target.type.is_tensor else ""


def print_generic(
    out: Writer,
    write: tree.Write,
    sources: tuple[Value, ...],
    body: Callable[[list[str]], str],
    maps: Sequence[str] = (),
    kinds: Sequence[str] = (),
) -> list[str]:
    """Prints a `linalg.generic`, which is elementwise if no maps and kinds of loops are given."""
    target = write.target
    if not maps:
        axes = commas(f"d{axis}" for axis in range(target.type.rank))
        maps = [f"affine_map<({axes}) -> ({axes})>"] * (len(sources) + 1)
        kinds = ["parallel"] * target.type.rank
    iterators = commas(f'"{kind}"' for kind in kinds)
    inputs = typed([out.use(source) for source in sources], [source.type for source in sources])
    results = out.ops(
        len(write.results),
        f"linalg.generic {{indexing_maps = [{commas(maps)}], iterator_types = [{iterators}]}} "
        f"{linalg_operands(out, inputs, target)} {{",
    )
    with out.region("}" + result_arrow(target)):
        elements = [operand.type.element for operand in (*sources, target)]
        arguments = [out.fresh() for _ in elements]
        out.line(f"{out.fresh('^bb')}({declared(arguments, elements)}):")
        value = out.to_element(body(arguments), target.type.element)
        out.line(f"linalg.yield {value} : {target.type.element}")
    return results


ValueAt = Callable[[list[str]], str]


def print_loops(out: Writer, target: Value, value_at: ValueAt, step: int = 1) -> list[str]:
    def body(indices: list[str], carried: list[str]) -> list[str]:
        buffer = carried[0] if carried else out.use(target)
        return out.store(value_at(indices), buffer, target.type, commas(indices))

    carried = [out.use(target)] if target.type.is_tensor else []
    return out.nest(tree.sizes_of(target), carried, target.type, body, step)


def print_affine_loops(out: Writer, target: Value, value_at: ValueAt, step: int) -> None:
    indices: list[str] = []
    with ExitStack() as loops:
        for size in target.type.shape:
            indices.append(out.fresh())
            out.line(f"affine.for {indices[-1]} = 0 to {size} step {step} {{")
            loops.enter_context(out.region())
            step = 1
        value = out.to_element(value_at(indices), target.type.element)
        out.line(f"affine.store {value}, {out.use(target)}[{commas(indices)}] : {target.type}")


def print_yielding(out: Writer, head: str, closing: str, type: Type, value_at: ValueAt) -> str:
    """Prints a tensor op whose region computes an element from its indices."""
    result = out.op(head + " {")
    with out.region("} : " + closing):
        indices = [out.fresh() for _ in type.shape]
        out.line(f"{out.fresh('^bb')}({declared(indices, [INDEX] * type.rank)}):")
        out.line(f"tensor.yield {out.to_element(value_at(indices), type.element)} : {type.element}")
    return result


def print_concat(out: Writer, concat: tree.Concat) -> str:
    first, second, type = concat.first, concat.second, concat.results[0].type
    if isinstance(second, Value):
        signature = f"({first.type}, {second.type}) -> {type}"
        return out.op(f"tensor.concat dim(0) {out.uses([first, second])} : {signature}")
    head = f"tensor.pad {out.use(first)} low[0] high[1]"
    return print_yielding(out, head, f"{first.type} to {type}", type, lambda _: out.use(second))


def print_fill(out: Writer, fill: tree.Fill) -> list[str]:
    target, seed = fill.target, out.use(fill.seed)

    def value_at(indices: list[str]) -> str:
        value = seed
        for index, step in zip(indices, tree.FILL_STEPS, strict=False):
            value = out.multiply_add(index, step, value)
        return value

    def value_here(_: list[str]) -> str:
        return value_at([out.op(f"linalg.index {n} : index") for n in range(target.type.rank)])

    if fill.style == "scf.for":
        return print_loops(out, target, value_at, fill.step)
    if fill.style == "affine.for":
        print_affine_loops(out, target, value_at, fill.step)
        return []
    if fill.style.startswith("tensor"):
        type = target.type
        sizes = out.uses(size for size in tree.sizes_of(target) if not isinstance(size, int))
        if fill.style == "tensor.generate":
            return [print_yielding(out, f"tensor.generate {sizes}", str(type), type, value_at)]
        sizes = f"[{sizes}]" if sizes else ""
        return [out.op(f"tensor.splat {out.to_element(seed, type.element)}{sizes} : {type}")]
    if fill.style == "linalg.generic":
        return print_generic(out, fill, (), value_here)
    value = f"{out.to_element(seed, target.type.element)} : {target.type.element}"
    text = f"linalg.fill {linalg_operands(out, value, target)}{result_arrow(target)}"
    return out.ops(len(fill.results), text)


def mixed(out: Writer, names: Sequence[str], operands: Sequence[Value]) -> str:
    """Combines an element of each operand."""
    value = out.use(1)
    for name, operand in zip(names, operands, strict=False):
        term = out.from_element(name, operand.type.element)
        value = out.multiply_add(value, tree.MIX_FACTOR, term)
    return value


def print_map(out: Writer, map: tree.Map) -> list[str]:
    read = map.sources + (map.target,) * map.accumulates
    return print_generic(out, map, map.sources, lambda names: mixed(out, names, read))


def print_stir(out: Writer, stir: tree.Stir) -> list[str]:
    def value_at(indices: list[str]) -> str:
        position: Expr = 1
        for index in indices:
            position = tree.Binary("addi", out.named(index), position)
        value = out.load(stir.source, out.uses(tree.indices_at(stir.source, position)))
        return out.multiply_add(value, tree.MIX_FACTOR, out.use(1))

    return print_loops(out, stir.target, value_at)


def print_copy(out: Writer, copy: tree.Copy) -> list[str]:
    source, target = copy.source, copy.target
    if copy.style == "memref.copy":
        text = f"{out.uses([source, target])} : {source.type} to {target.type}"
    else:
        text = linalg_operands(out, f"{out.use(source)} : {source.type}", target)
    return out.ops(len(copy.results), f"{copy.style} {text}{result_arrow(target)}")


def print_simple(out: Writer, statement: tree.Statement) -> list[str]:
    type = statement.results[0].type if statement.results else INDEX
    match statement:
        case tree.Alloc():
            return [print_alloc(out, statement)]
        case tree.Realloc(source=source):
            size = "" if type.is_static else f"({out.use(statement.size)})"
            return [out.op(f"memref.realloc {out.use(source)}{size} : {source.type} to {type}")]
        case tree.Dealloc():
            print_dealloc(out, statement.buffer)
        case tree.GetGlobal(symbol=symbol):
            if type.is_tensor:
                return [out.op(f"arith.constant {dense(symbol)} : {type}")]
            return [out.op(f"memref.get_global @{symbol.name} : {type}")]
        case tree.Argument():
            return [out.use(statement.results[0])]
        case tree.Concat():
            return [print_concat(out, statement)]
        case tree.Subview(source=source):
            op = "tensor.extract_slice" if type.is_tensor else "memref.subview"
            window = window_text(out, statement.window)
            return [out.op(f"{op} {out.use(source)}{window} : {source.type} to {type}")]
        case tree.Retype():
            return [print_retype(out, statement)]
        case tree.ByteView(source=source):
            operands = f"{out.use(source)}[{out.use(statement.shift)}][]"
            return [out.op(f"memref.view {operands} : {source.type} to {type}")]
        case tree.Select():
            condition = out.is_even(statement.selector)
            return [out.op(f"arith.select {condition}, {out.uses(statement.choices)} : {type}")]
        case tree.Fill():
            return print_fill(out, statement)
        case tree.Copy():
            return print_copy(out, statement)
        case tree.Map():
            return print_map(out, statement)
        case tree.Stir():
            return print_stir(out, statement)
        case tree.InsertSlice(source=source):
            target = out.use(statement.target) + window_text(out, statement.window)
            text = f"{out.use(source)} into {target} : {source.type} into {type}"
            return [out.op(f"tensor.insert_slice {text}")]
        case tree.Store(target=buffer):
            indices = out.uses(tree.indices_at(buffer, statement.position))
            return out.store(out.use(statement.value), out.use(buffer), buffer.type, indices)
        case tree.Load(source=source):
            return [out.load(source, out.uses(tree.indices_at(source, statement.position)))]
        case tree.CheckAddress(buffer=buffer):
            operand = f"{out.use(buffer)} : {buffer.type}"
            address = out.named(
                out.op(f"memref.extract_aligned_pointer_as_index {operand} -> index")
            )
            out.add_to_checksum(out.use(tree.Binary("remui", address, statement.alignment)))
        case tree.Call(callee=callee):
            inputs = commas(argument.type for argument in callee.body.arguments)
            signature = f"({inputs}) -> ({commas(callee.result_types)})"
            dialect = "async" if callee.is_async else "func"
            text = f"{dialect}.call @{callee.name}({out.uses(statement.arguments)}) : {signature}"
            return out.ops(len(statement.results), text)
    return []
