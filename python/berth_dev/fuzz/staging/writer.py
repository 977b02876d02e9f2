"""The text of a module and its functions. All arithmetic on data is done in i64."""

from collections.abc import Sequence

from berth_dev.fuzz.lines import ArithLines, commas, declared
from berth_dev.fuzz.replay import PartedRandom
from berth_dev.fuzz.staging.indices import Expr

ELEMENTS = ("i1", "i8", "i16", "i32", "i32", "i64", "f32", "f32", "f64", "index")


class ModuleWriter:
    def __init__(self, rng: PartedRandom) -> None:
        self.rng = rng
        self.symbols: dict[str, str] = {}
        self._count = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def text(self) -> str:
        return "\n".join(self.symbols.values()) + "\n"


class FunctionWriter(ArithLines):
    """A function that returns one i64."""

    def __init__(self, module: ModuleWriter, name: str, is_public: bool = False) -> None:
        super().__init__(usual_type="i64")
        self.module, self.name, self.is_public = module, name, is_public
        self.symbols: set[str] = set()
        self.dimensions: set[str] = set()
        self._parameters: dict[str, str] = {}

    def parameter(self, type: str) -> str:
        name = self.module.fresh("%n" if type == "index" else "%p")
        self._parameters[name] = type
        return name

    def finish(self, result: str) -> None:
        parameters = declared(list(self._parameters), list(self._parameters.values()))
        visibility = "" if self.is_public else "private "
        self.line(f"return {result} : i64")
        header = f"{visibility}{self.name}({parameters}) -> i64"
        self.module.symbols[self.name] = self.function(header)

    def fresh(self, prefix: str = "") -> str:
        return self.module.fresh(prefix or self.sigil)

    def call(self, callee: str, arguments: Sequence[str], types: Sequence[str]) -> str:
        return self.op(f"func.call {callee}({commas(arguments)}) : ({commas(types)}) -> i64")

    def mix(self, first: str, *rest: str) -> str:
        """Returns a hash of the values: neither commutative nor associative, and its low bits
        depend on higher ones."""
        for value in rest:
            first = self.arith("addi", self.arith("muli", first, 1000003), value)
        return self.arith("xori", first, self.arith("shrui", first, 13))

    def widen(self, value: str, element: str) -> str:
        if element == "index":
            return self.op(f"arith.index_cast {value} : index to i64")
        if element.startswith("f"):
            # Products may overflow, and the bits of a NaN are not defined.
            is_number = self.op(f"arith.cmpf ord, {value}, {value} : {element}")
            integer = element.replace("f", "i")
            bits = self.op(f"arith.bitcast {value} : {element} to {integer}")
            zero = self.constant(0, "i64")
            return self.op(f"arith.select {is_number}, {self.widen(bits, integer)}, {zero} : i64")
        return value if element == "i64" else self.op(f"arith.extui {value} : {element} to i64")

    def narrow(self, value: str, element: str) -> str:
        if element == "index":
            return self.op(f"arith.index_cast {value} : i64 to index")
        if element.startswith("f"):
            return self.op(f"arith.sitofp {self.narrow(value, 'i16')} : i16 to {element}")
        return value if element == "i64" else self.op(f"arith.trunci {value} : i64 to {element}")

    def below(self, value: str, end: int) -> str:
        """Returns an index from 0 up to `end` that depends on data."""
        return self.narrow(self.arith("remui", value, end), "index")

    def is_affine(self, exprs: Sequence[Expr]) -> bool:
        names = {name for expr in exprs for name in expr.names()}
        return names <= self.symbols | self.dimensions

    def applied(self, exprs: Sequence[Expr], are_constraints: bool = False) -> str:
        """Returns an affine map or set, with its operands."""
        names = dict.fromkeys(name for expr in exprs for name in expr.names())
        dimensions = {n: f"d{i}" for i, n in enumerate(n for n in names if n not in self.symbols)}
        symbols = {n: f"s{i}" for i, n in enumerate(n for n in names if n in self.symbols)}
        texts = [expr.text((dimensions | symbols).__getitem__) for expr in exprs]
        head = f"({commas(dimensions.values())})[{commas(symbols.values())}]"
        operands = f"({commas(dimensions)})[{commas(symbols)}]"
        if are_constraints:
            return f"affine_set<{head} : ({commas(f'{text} >= 0' for text in texts)})>{operands}"
        return f"affine_map<{head} -> ({commas(texts)})>{operands}"

    def bound(self, keyword: str, exprs: Sequence[Expr]) -> str:
        if len(exprs) > 1:
            return f"{keyword} {self.applied(exprs)}"
        return self.applied(exprs) if exprs[0].terms else str(exprs[0].constant)

    def subscripts(self, exprs: Sequence[Expr]) -> str:
        def spell(name: str) -> str:
            return f"symbol({name})" if name in self.symbols else name

        return commas(expr.text(spell) for expr in exprs)

    def index(self, expr: Expr) -> str:
        if not expr.terms:
            return self.constant(expr.constant)
        if self.is_affine([expr]) and self.module.chance(0.5):
            return self.op(f"affine.apply {self.applied([expr])}")
        total = self.constant(expr.constant) if expr.constant else ""
        for atom, factor in expr.terms:
            if isinstance(atom, str):
                term = atom
            else:
                dividend = self.index(atom.dividend)
                op = "ceildivsi" if atom.op == "ceildiv" else "floordivsi"
                term = self.arith(op, dividend, atom.divisor, "index")
                if atom.op == "mod":
                    whole = self.arith("muli", term, atom.divisor, "index")
                    term = self.arith("subi", dividend, whole, "index")
            if factor != 1:
                term = self.arith("muli", term, factor, "index")
            total = self.arith("addi", total, term, "index") if total else term
        return total
