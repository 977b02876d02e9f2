"""Programs of a few shapes, at any size. The size counts the ops that compute or branch.

Each has one public function, `forward`, and neighbouring ops that cannot all be fused.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

NEST_DEPTH = 100


@dataclass
class ShapeWriter:
    """Writes ops on square tensors, or on memrefs if `buffers` is set."""

    buffers: bool = False
    shared: bool = False
    lines: list[str] = field(default_factory=list)
    count: int = 0

    def __post_init__(self) -> None:
        self.add(f"!t = {'memref' if self.buffers else 'tensor'}<16x16xf32>")

    def add(self, *lines: str) -> None:
        self.lines += lines

    def name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def open(self, name: str = "forward") -> None:
        private = "" if name == "forward" else "private "
        self.add(f"func.func {private}@{name}(%x: !t, %n: index) -> !t {{")
        self.add("%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index")
        if self.shared:
            self.add("%shared = tensor.empty() : !t")

    def close(self, result: str) -> None:
        self.add(f"return {result} : !t", "}")

    def compute(self, op: str, inputs: list[str], tail: str = "") -> str:
        head = f"linalg.{op} ins({', '.join(inputs)} : {', '.join('!t' for _ in inputs)})"
        out = "%shared" if self.shared else self.name()
        if self.buffers:
            self.add(f"{out} = memref.alloc() : !t", f"{head} outs({out} : !t) {tail}")
            return out
        if not self.shared:
            self.add(f"{out} = tensor.empty() : !t")
        result = self.name()
        self.add(f"{result} = {head} outs({out} : !t) {tail or '-> !t'}")
        return result

    def turn(self, value: str) -> str:
        return self.compute("transpose", [value], "permutation = [1, 0]")

    def join(self, left: str, right: str) -> str:
        return self.compute("add", [left, right])

    def condition(self, number: int) -> str:
        limit, holds = self.name(), self.name()
        self.add(f"{limit} = arith.constant {number} : index")
        self.add(f"{holds} = arith.cmpi ult, %n, {limit} : index")
        return holds

    def call(self, callee: str, value: str) -> str:
        result = self.name()
        self.add(f"{result} = func.call @{callee}({value}, %n) : (!t, index) -> !t")
        return result


def chain(out: ShapeWriter, size: int, skip: Callable[[int], int]) -> None:
    """Writes a chain of ops.

    Every second op also reads the value that `skip` gives for its position.
    """
    out.open()
    values = ["%x"]
    for step in range(size):
        last = values[-1]
        values.append(out.join(last, values[skip(step)]) if step % 2 else out.turn(last))
    out.close(values[-1])


def short_skips(out: ShapeWriter, size: int) -> None:
    draw = random.Random(0)
    chain(out, size, lambda step: max(0, step - draw.randint(1, 8)))


def long_skips(out: ShapeWriter, size: int) -> None:
    """Writes skips as in a U-Net: a quarter of all values are live in the middle."""
    chain(out, size, lambda step: step - 1 if 2 * step <= size else size - step)


def one_source(out: ShapeWriter, size: int) -> None:
    """Writes ops that all read one value, as layers read an attention mask."""
    chain(out, size, lambda step: 1)


def one_destination(out: ShapeWriter, size: int) -> None:
    """Writes ops that each update the last one's result, and read a slice of the argument."""
    out.open()
    value = out.turn("%x")
    for step in range(size // 2):
        row, result = out.name(), out.name()
        out.add(
            f"{row} = tensor.extract_slice %x[{step % 16}, 0] [1, 16] [1, 1]"
            " : !t to tensor<16xf32>",
            f"{result} = tensor.insert_slice {row} into {value}[0, {step % 13}] [16, 1] [1, 1]"
            " : tensor<16xf32> into !t",
        )
        value = result
    out.close(out.turn(value))


def layers(out: ShapeWriter, size: int) -> None:
    """Writes products of many widths, with residuals, so that there is something to tile all
    along."""
    draw = random.Random(0)
    out.add("func.func @forward(%x: tensor<512x32xf32>) -> tensor<512x32xf32> {")
    out.add("%zero = arith.constant 0.0 : f32")

    def product(value: str, inner: int, outer: int) -> str:
        weights, empty, zeros, result = (out.name() for _ in range(4))
        left, right, kind = (
            f"tensor<{a}x{b}xf32>" for a, b in ((512, inner), (inner, outer), (512, outer))
        )
        out.add(
            f"{weights} = arith.constant dense_resource<__elided__> : {right}",
            f"{empty} = tensor.empty() : {kind}",
            f"{zeros} = linalg.fill ins(%zero : f32) outs({empty} : {kind}) -> {kind}",
            f"{result} = linalg.matmul ins({value}, {weights} : {left}, {right})"
            f" outs({zeros} : {kind}) -> {kind}",
        )
        return result

    value, kind = "%x", "tensor<512x32xf32>"
    for _ in range(size // 5):
        width = 8 * draw.randint(5, 64)
        branch, result = product(product(value, 32, width), width, 32), out.name()
        out.add(
            f"{result} = linalg.add ins({value}, {branch} : {kind}, {kind})"
            f" outs({branch} : {kind}) -> {kind}"
        )
        value = result
    out.add(f"return {value} : {kind}", "}")


def ifs(out: ShapeWriter, size: int) -> None:
    """Writes branches that may each pass their operand on, so the last value may be any earlier
    one."""
    out.open()
    value = "%x"
    for step in range(size // 2):
        holds, result = out.condition(step), out.name()
        out.add(f"{result} = scf.if {holds} -> !t {{")
        out.add(f"scf.yield {out.turn(value)} : !t", "} else {", f"scf.yield {value} : !t", "}")
        value = result
    out.close(out.turn(value))


def diamonds(out: ShapeWriter, size: int) -> None:
    out.open()
    value = "%x"
    for step in range(size // 3):
        out.add(f"cf.cond_br {out.condition(step)}, ^left{step}, ^right{step}", f"^left{step}:")
        out.add(f"cf.br ^join{step}({out.turn(value)} : !t)", f"^right{step}:")
        out.add(f"cf.br ^join{step}({out.join(value, '%x')} : !t)")
        value = out.name()
        out.add(f"^join{step}({value}: !t):")
    out.close(out.turn(value))


def regions(out: ShapeWriter, size: int) -> None:
    """Writes regions as inlined functions leave them, each with branches of its own."""
    out.open()
    value = "%x"
    for step in range(size // 3):
        holds, result = out.condition(step), out.name()
        out.add(f"{result} = scf.execute_region -> !t {{", f"cf.cond_br {holds}, ^left, ^right")
        out.add("^left:")
        out.add(f"scf.yield {out.turn(value)} : !t", "^right:")
        joined = out.name()
        out.add(f"cf.br ^end({out.join(value, '%x')} : !t)", f"^end({joined}: !t):")
        out.add(f"scf.yield {joined} : !t", "}")
        value = result
    out.close(out.turn(value))


def calls(out: ShapeWriter, count: int, callees: Callable[[int], list[int]]) -> None:
    for number in range(count):
        out.open(f"f{number}" if number else "forward")
        first = value = out.turn("%x")
        for callee in callees(number):
            if callee < count:
                value = out.call(f"f{callee}", value)
        out.close(out.join(value, first))


def call_tree(out: ShapeWriter, size: int) -> None:
    calls(out, size // 3, lambda number: [2 * number + 1, 2 * number + 2])


def call_chain(out: ShapeWriter, size: int) -> None:
    calls(out, size // 3, lambda number: [number + 1])


def call_lattice(out: ShapeWriter, size: int) -> None:
    """Writes functions that each have two callers, so the paths through them cannot be listed."""
    calls(out, size // 4, lambda number: [number + 1, number + 2])


def nests(out: ShapeWriter, size: int) -> None:
    """Writes loop nests, one after another. Each loop carries a value, and has a temporary."""
    out.open()
    value = "%x"
    while size > 2:
        depth = min(NEST_DEPTH, size // 3)
        size -= 3 * depth
        levels = []
        for _ in range(depth):
            result, carried = out.name(), out.name()
            out.add(
                f"{result} = scf.for {out.name()} = %c0 to %n step %c1"
                f" iter_args({carried} = {value}) -> !t {{"
            )
            value = out.turn(carried)
            levels.append((result, carried))
        for result, carried in reversed(levels):
            out.add(f"scf.yield {out.join(value, carried)} : !t", "}")
            value = result
    out.close(out.turn(value))


def shapes() -> Iterator[tuple[str, Callable[[ShapeWriter, int], None], Callable[[], ShapeWriter]]]:
    for write in (
        *(short_skips, long_skips, one_source),
        *(ifs, diamonds, regions),
        *(call_tree, call_chain, call_lattice),
        nests,
    ):
        name = write.__name__.replace("_", "-")
        yield name, write, ShapeWriter
        yield f"{name}-memrefs", write, lambda: ShapeWriter(buffers=True)
    yield "one-destination", one_destination, ShapeWriter
    yield "layers", layers, ShapeWriter
    yield "shared-empty", short_skips, lambda: ShapeWriter(shared=True)


NAMES = [name for name, _, _ in shapes()]


def program(name: str, size: int) -> str:
    write, make = next((write, make) for known, write, make in shapes() if known == name)
    out = make()
    write(out, size)
    return "\n".join(out.lines) + "\n"
