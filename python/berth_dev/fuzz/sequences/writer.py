"""Collects the lines of one function, and knows which SSA value each variable has."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from berth_dev.fuzz.lines import ArithLines
from berth_dev.fuzz.sequences.tree import Index, Variable, VariableType, require

_GLOBALS = [
    "memref.global @sum : memref<i64> = dense<0>",
    "memref.global @zero : memref<i64> = dense<0>",
]


@dataclass
class SequenceModule:
    scalar: str
    functions: dict[str, str] = field(default_factory=dict)
    """The name of each text, so that bodies which read alike are one function."""

    def add(self, text: str) -> str:
        return self.functions.setdefault(text, f"@f{len(self.functions)}")

    def text(self, main: str) -> str:
        functions = [text.replace("@self", name) for text, name in self.functions.items()]
        return "\n".join([*_GLOBALS, *functions, main]) + "\n"


class SequenceWriter(ArithLines):
    def __init__(self, module: SequenceModule) -> None:
        super().__init__(usual_type="index")
        self.module, self.scalar = module, module.scalar
        self.scope: dict[Variable, str] = {}

    @contextmanager
    def region(self, closing: str = "}") -> Iterator[None]:
        outer = dict(self.scope)
        with super().region(closing):
            yield
        self.scope = outer

    def get(self, variable: Variable) -> str:
        require(variable in self.scope)
        return self.scope[variable]

    def set(self, variable: Variable, value: str, type: VariableType) -> None:
        self.scope[variable] = self.cast(value, type, variable.type)

    def bind(self, variables: Iterable[Variable], values: Iterable[str]) -> None:
        self.scope.update(zip(variables, values, strict=True))

    def spell(self, type: VariableType) -> str:
        if type.kind == "index":
            return "index"
        sizes = ["*"] if type.shape is None else ["?" if n is None else str(n) for n in type.shape]
        shaped = "".join(f"{size}x" for size in sizes) + self.scalar
        if type.kind == "table":
            return f"memref<{'?' if type.length is None else type.length}xmemref<{shaped}>>"
        if type.kind in ("seq", "slots"):
            return f"!berth.{type.kind}<tensor<{shaped}>>"
        return f"{dialect(type)}<{shaped}>"

    def types(self, variables: Iterable[Variable]) -> str:
        return ", ".join(self.spell(variable.type) for variable in variables)

    def cast(self, value: str, old: VariableType, new: VariableType) -> str:
        if self.spell(old) == self.spell(new):
            return value
        old.refined(new.shape)
        return self.op(f"{dialect(old)}.cast {value} : {self.spell(old)} to {self.spell(new)}")

    def convert(self, value: str, old: str, new: str) -> str:
        return self.op(f"arith.index_cast {value} : {old} to {new}")

    def dim(self, value: str, type: VariableType, axis: int) -> str:
        return self.op(f"{dialect(type)}.dim {value}, {self.constant(axis)} : {self.spell(type)}")

    def length(self, row: Variable) -> str:
        if row.type.kind == "table":
            return self.dim(self.get(row), row.type, 0)
        return self.op(f"berth.seq.length {self.get(row)} : {self.spell(row.type)}")

    def index(self, index: Index) -> str:
        match index.op, index.variable:
            case "constant", _:
                return self.constant(index.number)
            case "hidden", _:
                cell = self.op("memref.get_global @zero : memref<i64>")
                zero = self.op(f"memref.load {cell}[] : memref<i64>")
                return self.arith("addi", self.convert(zero, "i64", "index"), index.number)
            case "counter", Variable() as counter:
                return self.get(counter)
            case "length", Variable() as row:
                return self.length(row)
            case "dim", Variable() as array:
                return self.dim(self.get(array), array.type, index.number)
        left, right = map(self.index, index.operands)
        return self.arith(index.op, left, right)

    def condition(self, index: Index) -> str:
        return self.arith("cmpi ne,", self.index(index), 0)


def dialect(type: VariableType) -> str:
    return "tensor" if type.kind == "tensor" else "memref"
