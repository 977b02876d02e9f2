"""Prints the ops on sequences, slots and tapes, and the hash of a value of any kind."""

from dataclasses import replace

from berth_dev.fuzz.general.printer.writer import Writer
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Expr, Value
from berth_dev.fuzz.general.program.valuetypes import INDEX, Type
from berth_dev.fuzz.lines import commas


def place(out: Writer, sequence: Value, position: Expr | None) -> str:
    return out.use(sequence) + ("" if position is None else f"[{out.use(position)}]")


def put(out: Writer, element: Value, sequence: Value, position: Expr | None) -> str:
    operands = f"{out.use(element)} into {place(out, sequence, position)}"
    return f"{operands} : {element.type} into {sequence.type}"


def push(out: Writer, tape: Value, item: Expr) -> None:
    name, type = out.use(item), tape.type.item
    if type.kind == "scalar":
        name = out.to_element(name, type.element)
    out.line(f"berth.tape.push {out.use(tape)}, {name} : {tape.type}")


def pop(out: Writer, tape: Value) -> Value:
    name, type = out.op(f"berth.tape.pop {out.use(tape)} : {tape.type}"), tape.type.item
    if type.kind == "scalar":
        return out.named(out.from_element(name, type.element))
    return out.named(name, type)


def print_at(out: Writer, sequence: Value, position: Expr, type: Type) -> str:
    return out.op(f"berth.seq.at {place(out, sequence, position)} : {sequence.type} -> {type}")


def create(out: Writer, type: Type, items: tuple[Expr, ...]) -> str:
    if type.kind == "tape":
        made = out.named(out.op(f"berth.tape.create : {type}"), type)
        for item in items:
            push(out, made, item)
        return out.use(made)
    elements = [item for item in items if isinstance(item, Value)]
    if type.kind == "slots":
        made = out.named(out.op(f"berth.seq.slots {out.use(len(items))} : {type}"), type)
        for position, element in enumerate(elements):
            out.line(f"berth.seq.store {put(out, element, made, position)}")
        return out.use(made)
    if elements and all(element.type.is_tensor for element in elements):
        signature = f"({commas(element.type for element in elements)}) -> {type}"
        return out.op(f"berth.seq.construct {out.uses(elements)} : {signature}")
    name = out.op(f"berth.seq.empty : {type}")
    for element in elements:
        name = out.op(f"berth.seq.insert {put(out, element, out.named(name, type), None)}")
    return name


def print_container_op(out: Writer, statement: tree.OnContainer) -> list[str]:
    type = statement.results[0].type if statement.results else INDEX
    match statement:
        case tree.Create():
            return [create(out, type, statement.items)]
        case tree.At():
            return [print_at(out, statement.sequence, statement.position, type)]
        case tree.Push():
            push(out, statement.tape, statement.value)
            return []
        case tree.Pop():
            return [out.use(pop(out, statement.tape))]
        case tree.Insert():
            text = f"insert {put(out, statement.element, statement.sequence, statement.position)}"
        case tree.SetSlot():
            text = f"store {put(out, statement.element, statement.sequence, statement.position)}"
        case tree.Erase():
            text = f"erase {place(out, statement.sequence, statement.position)} : {type}"
        case tree.Join(sequence=sequence):
            axis = f"axis {statement.axis}" + " stack" * (type.rank > sequence.type.item.rank)
            text = f"concat {out.use(sequence)} {axis} : {sequence.type} -> {type}"
        case tree.Split(source=source, size=size):
            by, index = ("", "") if size is None else (f" by {out.use(size)}", ", index")
            axis = f"axis {statement.axis}" + " squeeze" * (type.item.rank < source.type.rank)
            text = f"split {out.use(source)}{by} {axis} : ({source.type}{index}) -> {type}"
    return out.ops(len(statement.results), f"berth.seq.{text}")


def digest_of(out: Writer, value: Value, digest: str) -> str:
    type = value.type
    if type.kind == "scalar":
        return out.multiply_add(digest, tree.HASH_FACTOR, out.use(value))
    if type.kind == "tape":
        top = pop(out, value)
        push(out, value, top)
        return digest_of(out, top, digest)

    def step(indices: list[str], so_far: list[str]) -> list[str]:
        if not type.is_sequence:
            return [digest_of(out, out.named(out.load(value, commas(indices))), so_far[0])]
        item = replace(type.item, kind="memref") if type.kind == "slots" else type.item
        element = out.named(print_at(out, value, out.named(indices[0]), item), item)
        return [digest_of(out, element, so_far[0])]

    sizes = (tree.Length(value),) if type.is_sequence else tree.sizes_of(value)
    return out.nest(sizes, [digest], INDEX, step)[0]


def print_observe(out: Writer, observe: tree.Observe) -> list[str]:
    digest = digest_of(out, observe.buffer, out.use(observe.salt))
    high = out.op(f"arith.shrui {digest}, {out.use(tree.HASH_SHIFT)} : index")
    out.add_to_checksum(out.op(f"arith.xori {digest}, {high} : index"))
    return []
