"""Prints affine nests and linalg ops with indexing maps."""

from collections.abc import Sequence
from contextlib import ExitStack

from berth_dev.fuzz.general.printer.print_buffers import (
    linalg_operands,
    mixed,
    print_generic,
    result_arrow,
)
from berth_dev.fuzz.general.printer.writer import Writer
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Invalid, Subscript
from berth_dev.fuzz.lines import commas, typed


def subscript_text(subscript: Subscript, indices: Sequence[str]) -> str:
    pairs = zip(indices, subscript.factors, strict=True)
    terms = [index if factor == 1 else f"{index} * {factor}" for index, factor in pairs if factor]
    text = " + ".join(terms + [str(subscript.offset)] * bool(subscript.offset or not terms))
    return f"({text}) mod {subscript.modulus}" if subscript.modulus else text


def dimensions(count: int) -> list[str]:
    return [f"d{number}" for number in range(count)]


def print_layer(out: Writer, layer: tree.Layer) -> list[str]:
    sources, loops = tuple(source.buffer for source in layer.sources), dimensions(layer.depth)
    if layer.op == "linalg.generic":
        forms = [
            commas(subscript_text(s, loops) for s in access.subscripts) for access in layer.accesses
        ]
        maps = [f"affine_map<({commas(loops)}) -> ({text})>" for text in forms]
        written = {subscript.loop for subscript in layer.subscripts}
        kinds = ["parallel" if loop in written else "reduction" for loop in range(layer.depth)]
        read = sources + (layer.target,) * layer.accumulates
        return print_generic(
            out, layer, sources, lambda names: mixed(out, names, read), maps, kinds
        )
    inputs = typed([out.use(source) for source in sources], [source.type for source in sources])
    kept = {subscript.loop for subscript in layer.sources[0].subscripts}
    added = commas(loop for loop in range(layer.depth) if loop not in kept)
    tail = {
        "linalg.transpose": " permutation = [1, 0]",
        "linalg.broadcast": f" dimensions = [{added}]",
    }.get(layer.op, result_arrow(layer.target))
    operands = linalg_operands(out, inputs, layer.target)
    return out.ops(len(layer.results), f"{layer.op} {operands}{tail}")


def upper_bound(out: Writer, limits: Sequence[tree.Expr]) -> str:
    symbols = [limit for limit in limits if not isinstance(limit, int)]
    if len(limits) == 1:
        return out.uses(symbols) or str(limits[0])
    names = [f"s{number}" for number in range(len(symbols))]
    results = commas([*names, *(limit for limit in limits if isinstance(limit, int))])
    return f"min affine_map<()[{commas(names)}] -> ({results})>()[{out.uses(symbols)}]"


def print_nest(out: Writer, nest: tree.Nest) -> list[str]:
    is_static = all(isinstance(limit, int) for loop in nest.ranges for limit in loop.limits)
    if not is_static and not out.in_function_region:
        raise Invalid("a bound is no affine symbol")
    ends = [upper_bound(out, loop.limits) for loop in nest.ranges]
    indices: list[str] = []

    def place(access: tree.Access) -> str:
        subscripts = commas(subscript_text(subscript, indices) for subscript in access.subscripts)
        return f"{out.use(access.buffer)}[{subscripts}] : {access.buffer.type}"

    with ExitStack() as regions:
        for loop, end in zip(nest.ranges, ends, strict=True):
            start = f"affine_map<(d0) -> (d0)>({indices[-1]})" if loop.triangular else "0"
            indices.append(out.fresh())
            out.line(f"affine.for {indices[-1]} = {start} to {end} step {loop.step} {{")
            regions.enter_context(out.region())
        if nest.guard:
            loops = dimensions(len(indices))
            condition = (
                f"affine_set<({commas(loops)}) : ({subscript_text(nest.guard, loops)} >= 0)>"
            )
            out.line(f"affine.if {condition}({commas(indices)}) {{")
            regions.enter_context(out.region())
        read = nest.accesses if nest.accumulates else nest.sources
        names = [out.op(f"affine.load {place(access)}") for access in read]
        value = mixed(out, names, [access.buffer for access in read])
        value = out.to_element(value, nest.target.type.element)
        out.line(f"affine.store {value}, {place(nest.accesses[-1])}")
    return []
