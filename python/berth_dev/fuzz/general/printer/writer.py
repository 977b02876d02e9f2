"""The text of one MLIR function as it is written: names, scopes, scalars and elements."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Expr, Invalid, Value
from berth_dev.fuzz.general.program.valuetypes import ELEMENT_BITS, INDEX, Type
from berth_dev.fuzz.lines import Lines, commas

ROLLED = "#rolled = #llvm.loop_annotation<disableNonforced = true>"


class Writer(Lines):
    def __init__(self, program: tree.Program, is_parallel: bool) -> None:
        super().__init__("%")
        self.program = program
        self.is_parallel = is_parallel
        self.prologue: list[str] = []
        # What dominates the present line, and what the prologue holds. An expression is written
        # once, so that equal sizes and conditions are the same SSA value.
        self.names: dict[object, str] = {}
        self.entry_names: dict[object, str] = {}
        self.takes_blocks = True
        self.in_function_region = True

    @property
    def end_of_for(self) -> str:
        return "}" if self.program.optimized else "} {loop_annotation = #rolled}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        names = dict(self.names)
        yield
        self.names = names

    @contextmanager
    def region(self, closing: str = "}", takes_blocks: bool = False) -> Iterator[None]:
        outer = self.takes_blocks, self.in_function_region
        self.takes_blocks, self.in_function_region = takes_blocks, False
        with super().region(closing), self.scope():
            yield
        self.takes_blocks, self.in_function_region = outer

    def hoisted(self, expr: Expr) -> str:
        """Writes an expression at the top of the function, where it is an affine symbol."""
        outer = self.lines, self.names, self.depth
        self.lines, self.names, self.depth = self.prologue, self.entry_names, 0
        name = self.use(expr)
        self.lines, self.names, self.depth = outer
        return name

    def use(self, expr: Expr) -> str:
        if known := self.names.get(expr) or self.entry_names.get(expr):
            return known
        match expr:
            case Value():
                raise Invalid("a value is used where it is not defined")
            case int():
                self.entry_names[expr] = f"%c{expr}"
                self.prologue.append(f"  %c{expr} = arith.constant {expr} : index")
                return f"%c{expr}"
            case tree.Input():
                type = f"memref<{len(self.program.inputs)}xindex>"
                inputs = self.op(f"memref.get_global @inputs : {type}")
                text = f"memref.load {inputs}[{self.use(expr.number)}] : {type}"
            case tree.Dim():
                buffer = expr.buffer.type
                text = f"{buffer.kind}.dim {self.uses([expr.buffer, expr.axis])} : {buffer}"
            case tree.Length(sequence=sequence):
                text = f"berth.seq.length {self.use(sequence)} : {sequence.type}"
            case tree.Binary():
                text = f"arith.{expr.op} {self.uses([expr.left, expr.right])} : index"
        self.names[expr] = self.op(text)
        return self.names[expr]

    def uses(self, exprs: Iterable[Expr]) -> str:
        return commas(map(self.use, exprs))

    def named(self, name: str, type: Type = INDEX) -> Value:
        """Lets a value that the tree does not have take part in an expression."""
        value = Value(type)
        self.names[value] = name
        return value

    def is_even(self, expr: Expr) -> str:
        key = ("even", expr)
        if key not in self.names:
            operands = self.uses([tree.Binary("remui", expr, 2), 0])
            self.names[key] = self.op(f"arith.cmpi eq, {operands} : index")
        return self.names[key]

    def multiply_add(self, left: str, factor: int, right: str) -> str:
        product = self.op(f"arith.muli {left}, {self.use(factor)} : index")
        return self.op(f"arith.addi {product}, {right} : index")

    def to_element(self, index: str, element: str | Type) -> str:
        if element == "index" or isinstance(element, Type):
            return index
        integer = f"i{ELEMENT_BITS[element]}"
        name = self.op(f"arith.index_castui {index} : index to {integer}")
        if element.startswith("vector"):
            return self.op(f"vector.broadcast {name} : {integer} to {element}")
        if element.startswith("complex"):
            name = self.op(f"arith.uitofp {name} : {integer} to f32")
            return self.op(f"complex.create {name}, {name} : {element}")
        if element.startswith("f"):
            return self.op(f"arith.uitofp {name} : {integer} to {element}")
        return name

    def from_element(self, name: str, element: str | Type) -> str:
        if element == "index" or isinstance(element, Type):
            return name
        integer = f"i{ELEMENT_BITS[element]}"
        # The last part is read, which is the one to suffer if an element is taken for too small.
        if element.startswith("vector"):
            name = self.op(f"vector.extract {name}[3] : {integer} from {element}")
        if element.startswith("complex"):
            name, element = self.op(f"complex.im {name} : {element}"), "f32"
        if element.startswith("f"):
            name = self.op(f"arith.fptoui {name} : {element} to {integer}")
        return self.op(f"arith.index_castui {name} : {integer} to index")

    def load(self, buffer: Value, indices: str) -> str:
        op = "tensor.extract" if buffer.type.is_tensor else "memref.load"
        name = self.op(f"{op} {self.use(buffer)}[{indices}] : {buffer.type}")
        return self.from_element(name, buffer.type.element)

    def store(self, value: str, buffer: str, type: Type, indices: str) -> list[str]:
        value = self.to_element(value, type.element)
        if type.is_tensor:
            return [self.op(f"tensor.insert {value} into {buffer}[{indices}] : {type}")]
        return self.ops(0, f"memref.store {value}, {buffer}[{indices}] : {type}")

    def nest(
        self,
        sizes: Sequence[Expr],
        carried: list[str],
        type: Type,
        body: Callable[[list[str], list[str]], list[str]],
        step: int = 1,
    ) -> list[str]:
        """Loops over `sizes`, carrying one value of `type` or none through `body`."""
        if not sizes:
            return body([], carried)
        index, inner = self.fresh(), [self.fresh() for _ in carried]
        text = f"scf.for {index} = {self.use(0)} to {self.use(sizes[0])} step {self.use(step)}"
        if carried:
            text += f" iter_args({inner[0]} = {carried[0]}) -> ({type})"
        results = self.ops(len(carried), text + " {")
        with self.region(self.end_of_for):
            last = self.nest(sizes[1:], inner, type, lambda rest, now: body([index, *rest], now))
            if last:
                self.line(f"scf.yield {last[0]} : {type}")
        return results

    def add_to_checksum(self, index: str) -> None:
        term = self.to_element(index, "i64")
        cell = self.op("memref.get_global @checksum : memref<i64>")
        # Only where it is needed, since an atomic would keep LLVM from moving loads and stores.
        if self.is_parallel:
            self.op(f"memref.atomic_rmw addi {term}, {cell}[] : (i64, memref<i64>) -> i64")
            return
        old = self.op(f"memref.load {cell}[] : memref<i64>")
        new = self.op(f"arith.addi {old}, {term} : i64")
        self.line(f"memref.store {new}, {cell}[] : memref<i64>")
