"""Writes a program twice, op by op: as MLIR, and as the Python that is its model.

A value has one name in both. A function's parameters have the names of its arguments, so a call
is only its body in the model.
"""

import re
from collections.abc import Callable
from typing import Any

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.replay import PartedRandom

Values = list[str]
Body = Callable[[str, Values], Values]
"""From the induction variable and what a loop carries, to what it yields."""

LOOPS = ("scf", "scf", "scf", "affine", "affine", "while", "cf")
_NAME = re.compile(r"%(v\d+)\b")
_CONSTANT = re.compile(r"\b[ck]\d+\b")
"""c5 is the index 5, and k5 the i64."""
_OPERATORS = {"addi": "+", "subi": "-", "muli": "*", "xori": "^", "remui": "%"}


class TapeWriter:
    def __init__(self, rng: PartedRandom) -> None:
        self.rng = rng
        self.size = rng.choice((1, 3, 4, 8, 32))
        self.is_dynamic = rng.random() < 0.15
        self.memref = f"memref<{'?' if self.is_dynamic else self.size}xi64>"
        self.tensor = self.memref.replace("memref", "tensor")
        self.is_enzyme = rng.random() < 0.4
        self.types: dict[str, str] = {}
        self.symbols: set[str] = set()
        self.module: list[str] = []
        self.lines: list[str] = []
        self.python: list[str] = []
        self.depth = self.indent = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def new(self, type: str) -> str:
        name = f"v{len(self.types)}"
        self.types[name] = type
        if not self.depth:
            self.symbols.add(name)
        return name

    def type(self, value: str) -> str:
        return self.types.get(value) or {"c": "index", "k": "i64"}[value[0]]

    def like(self, values: Values) -> Values:
        return [self.new(self.type(value)) for value in values]

    def _names(self, values: Values) -> str:
        return commas(f"%{value}" for value in values)

    def _types(self, values: Values) -> str:
        return commas(map(self.type, values))

    def _typed(self, values: Values) -> str:
        return f"{self._names(values)} : {self._types(values)}"

    def _parameters(self, values: Values) -> str:
        return commas(f"%{value}: {self.type(value)}" for value in values)

    def emit(self, mlir: str, python: str = "") -> None:
        if mlir:
            self.lines.append("  " * (self.depth + 1) + mlir)
        if python:
            self.python.append(" " * self.indent + python)

    def op(self, type: str, mlir: str, python: str) -> str:
        name = self.new(type)
        self.emit(f"%{name} = {mlir}", f"{name} = {python}")
        return name

    def _assign(self, names: Values, values: Values) -> None:
        self.emit("", f"{', '.join(names)} = {', '.join(values)}")

    def _nest(self, by: int) -> None:
        self.depth += by
        self.indent += by

    def arith(self, name: str, a: str, b: str) -> str:
        type = self.type(a)
        return self.op(type, f"arith.{name} %{a}, %{b} : {type}", f"({a}{_OPERATORS[name]}{b}) & M")

    def cast(self, value: str) -> str:
        source = self.type(value)
        type = "i64" if source == "index" else "index"
        return self.op(type, f"arith.index_cast %{value} : {source} to {type}", value)

    def mix(self, a: str, b: str) -> str:
        scaled = self.arith("muli", a, f"k{self.rng.randrange(3, 99, 2)}")
        return self.arith(self.rng.choice(("addi", "addi", "xori")), scaled, b)

    def below(self, value: str, end: int) -> str:
        """Returns an index that depends on data."""
        return self.cast(self.arith("remui", self.arith("remui", value, "k1009"), f"k{end}"))

    def unknown(self, number: int) -> str:
        """Returns an index that the compiler cannot know."""
        name, type = f"@g{len(self.module)}", "memref<index>"
        self.module.append(f"memref.global {name} : {type} = dense<{number}>")
        cell = self.op(type, f"memref.get_global {name} : {type}", "None")
        return self.op("index", f"memref.load %{cell}[] : {type}", str(number))

    def tape(self, element: str, kind: str = "Cache") -> str:
        if self.is_enzyme:
            type = f"!enzyme.{kind}<{element}>"
            return self.op(type, f'"enzyme.init"() : () -> {type}', "[]")
        type = f"!berth.tape<{element}>"
        return self.op(type, f"berth.tape.create : {type}", "[]")

    def element(self, tape: str) -> str:
        return self.type(tape).partition("<")[2][:-1]

    def push(self, tape: str, value: str, verb: str = "push") -> None:
        mlir = f"berth.tape.push %{tape}, %{value} : {self.type(tape)}"
        if self.is_enzyme:
            mlir = f'"enzyme.{verb}"(%{tape}, %{value}) : ({self._types([tape, value])}) -> ()'
        self.emit(mlir, f"{tape}.append({value})")

    def pop(self, tape: str, verb: str = "pop") -> str:
        mlir = f"berth.tape.pop %{tape} : {self.type(tape)}"
        if self.is_enzyme:
            mlir = f'"enzyme.{verb}"(%{tape}) : ({self.type(tape)}) -> {self.element(tape)}'
        return self.op(
            self.element(tape), mlir, f"{tape}.pop()" if verb == "pop" else f"{tape}[-1]"
        )

    def _empty(self, op: str, type: str) -> str:
        size = f"%c{self.size}" if self.is_dynamic else ""
        return self.op(type, f"{op}({size}) : {type}", f"[None] * {self.size}")

    def alloc(self, op: str = "alloc") -> str:
        return self._empty(f"memref.{op}", self.memref)

    def free(self, buffer: str) -> None:
        self.emit(f"memref.dealloc {self._typed([buffer])}", f"{buffer}.pop(); {buffer}.clear()")

    def copy(self, source: str) -> str:
        to = self.alloc()
        mlir = f"memref.copy %{source}, %{to} : {self.memref} to {self.memref}"
        self.emit(mlir, f"{to}[:] = {source}")
        return to

    def load(self, array: str, at: str) -> str:
        op = "tensor.extract" if self.type(array) == self.tensor else "memref.load"
        return self.op("i64", f"{op} %{array}[%{at}] : {self.type(array)}", f"{array}[{at}]")

    def store(self, value: str, array: str, at: str) -> str:
        """Returns the array that has the value."""
        place = f"%{array}[%{at}] : {self.type(array)}"
        if self.type(array) == self.memref:
            self.emit(f"memref.store %{value}, {place}", f"{array}[{at}] = {value}")
            return array
        python = f"[*{array}[:{at}], {value}, *{array}[{at} + 1:]]"
        return self.op(self.tensor, f"tensor.insert %{value} into {place}", python)

    def compute(self, to: str | None, seed: str, source: str | None = None) -> str:
        """Sets each element from `seed` and `source`. Without `to`, it makes a tensor."""
        result = self.new(self.tensor) if to is None else to
        out = to or self._empty("tensor.empty", self.tensor)
        operands = [source, out] if source and source != out else [out]
        maps = ", ".join(["affine_map<(i) -> (i)>"] * len(operands))
        ins = f"ins({self._typed(operands[:1])}) " if operands[1:] else ""
        head = f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}} {ins}'
        head += f"outs({self._typed([out])}) {{"
        self.emit(head if to else f"%{result} = {head}", f"for i in range({self.size}):")
        elements = [self.new("i64") for _ in operands]
        self.emit(f"^bb0({self._parameters(elements)}):")
        self._nest(1)
        self._assign(elements, [f"{operand}[i]" for operand in operands])
        x = elements[0] if source else self.cast(self.op("index", "linalg.index 0 : index", "i"))
        value = self.mix(x, seed)
        self.emit(f"linalg.yield %{value} : i64", f"{out}[i] = {value}")
        self._nest(-1)
        self.emit("}" if to else f"}} -> {self.tensor}", f"{result} = {out}")
        return result

    def digest(self, total: str, value: str) -> str:
        """Mixes a number, one element of an array, or all of them into `total`."""
        if self.type(value) == "i64":
            return self.mix(total, value)
        if self.chance(0.4):
            return self.mix(total, self.load(value, self.below(total, self.size)))
        bounds = ("c0", f"c{self.size}", 1)
        return self.loop(
            "scf", bounds, [total], lambda i, c: [self.mix(c[0], self.load(value, i))]
        )[0]

    def branch(self, index: str, *arms: Callable[[], Values]) -> Values:
        """Runs the first arm if `index` is not 0, and else the second."""
        test = self.op("i1", f"arith.cmpi ne, %{index}, %c0 : index", f"{index} != 0")
        head, results = len(self.lines), list[str]()
        for arm, python in zip(arms, (f"if {test}:", "else:"), strict=True):
            self.emit("} else {", python)
            self._nest(1)
            values = arm()
            results = results or self.like(values)
            self.emit(f"scf.yield {self._typed(values)}")
            self._assign(results, values)
            self._nest(-1)
        self.emit("}")
        opening = f"{self._names(results)} = scf.if %{test} -> ({self._types(results)}) {{"
        self.lines[head] = self.lines[head].replace("} else {", opening)
        return results

    def loop(self, kind: str, bounds: tuple[str, str, int], inits: Values, body: Body) -> Values:
        first, end, step = bounds
        if kind == "affine" and any(b[0] == "v" and b not in self.symbols for b in (first, end)):
            kind = "scf"
        i, carried, results = self.new("index"), self.like(inits), self.like(inits)
        self.symbols.discard(i)
        types, state = self._types(inits), [i, *carried]
        pairs = [f"%{a} = %{b}" for a, b in zip(state, [first, *inits], strict=True)]
        tail = f"iter_args({', '.join(pairs[1:])}) -> ({types}) {{"
        named = f"{self._names(results)} ="
        in_region = kind == "cf" and self.depth > 0
        if kind == "scf":
            self.emit(f"{named} scf.for {pairs[0]} to %{end} step %c{step} {tail}")
        elif kind == "affine":
            self.emit(f"{named} affine.for {pairs[0]} to %{end} step {step} {tail}")
        elif kind == "while":
            signature = f"(index, {types})"
            head = f"%last{i}, {named} scf.while ({', '.join(pairs)})"
            self.emit(f"{head} : {signature} -> {signature} {{")
            self.emit(f"  %more{i} = arith.cmpi slt, %{i}, %{end} : index")
            self.emit(f"  scf.condition(%more{i}) {self._typed(state)}")
            self.emit(f"}} do {{ ^bb0({self._parameters(state)}):")
        else:
            if in_region:
                self.emit(f"{named} scf.execute_region -> ({types}) {{")
            self.emit(f"cf.br ^head{i}({self._typed([first, *inits])})")
            self.emit(f"^head{i}({self._parameters(state)}):")
            self.emit(f"%more{i} = arith.cmpi slt, %{i}, %{end} : index")
            self.emit(f"cf.cond_br %more{i}, ^body{i}, ^exit{i}({self._typed(carried)})")
            self.emit(f"^body{i}:")
        self._assign(carried, inits)
        self.emit("", f"for {i} in range({first}, {end}, {step}):")
        self._nest(1)
        values = body(i, carried)
        self._assign(carried, values)
        if kind in ("while", "cf"):
            values = [self.arith("addi", i, f"c{step}"), *values]
        end_op = {"affine": "affine.yield {}", "cf": f"cf.br ^head{i}({{}})"}
        self.emit(end_op.get(kind, "scf.yield {}").format(self._typed(values)))
        self._nest(-1)
        self._assign(results, carried)
        if kind == "cf":
            self.emit(f"^exit{i}({self._parameters(results)}):")
        if in_region:
            self.emit(f"scf.yield {self._typed(results)}")
        if kind != "cf" or in_region:
            self.emit("}")
        return results

    def call(self, body: Callable[[], Values], noalias: bool = False, again: str = "") -> Values:
        """Outlines `body`. With `again`, it calls itself first, that many levels deep."""
        known, outer = set(self.types), (self.lines, self.depth)
        self.lines, self.depth = [], 0
        name = f"@f{self.new('index')}"
        values = self._recurse(name, again, body) if again else body()
        lines, (self.lines, self.depth) = self.lines, outer
        given = [
            v for v in dict.fromkeys(_NAME.findall(f"{lines}{self._names(values)}")) if v in known
        ]
        signature = f"({self._types(given)}) -> ({self._types(values)})"
        mark = f"%SELF{name}"
        own = self._names(given).replace(f"%{again},", "%fewer,") if again else ""
        lines = [line.replace(mark, f"{name}({own}) : {signature}") for line in lines]
        parameters = self._parameters(given)
        if noalias:
            parameters = parameters.replace(f": {self.memref}", f": {self.memref} {{llvm.noalias}}")
        head = f"{self.rng.choice(('private ', 'private ', ''))}{name}({parameters})"
        # Berth frees nothing on a tape if a caller cannot tell whose a popped result is.
        stays = self.chance(0.4) and self.memref not in map(self.type, values)
        attributes = " attributes {no_inline}" if stays else ""
        self._function(head, attributes, lines, values)
        results = self.like(values)
        self.emit(f"{self._names(results)} = func.call {name}({self._names(given)}) : {signature}")
        self._assign(results, values)
        return results

    def _recurse(self, name: str, levels: str, body: Callable[[], Values]) -> Values:
        def deeper() -> Values:
            self.emit(f"%fewer = arith.subi %{levels}, %c1 : index")
            inner = self.new("i64")
            self.emit(f"%{inner} = func.call %SELF{name}", f"{inner} = total")
            return [self.mix(inner, body()[0])]

        self.emit("", f"def {name[1:]}({levels}):")
        self.indent += 1
        self.emit("", f"total = {levels} and {name[1:]}({levels} - 1)")
        (result,) = self.branch(levels, deeper, lambda: ["k1"])
        self.emit("", f"return {result}")
        self.indent -= 1
        self.emit("", f"{result} = {name[1:]}({levels})")
        return [result]

    def _function(self, head: str, attributes: str, lines: list[str], values: Values) -> None:
        lines = [*lines, f"  return {self._typed(values)}", "}"]
        self.module.append(f"func.func {head} -> ({self._types(values)}){attributes} {{")
        for name in sorted(set(_CONSTANT.findall("\n".join(lines)))):
            self.module.append(f"  %{name} = arith.constant {name[1:]} : {self.type(name)}")
        self.module += lines

    def finish(self, total: str) -> tuple[str, int]:
        """Returns the MLIR and its checksum.

        Raises IndexError for a pop of an empty tape, or a use after a free.
        """
        self._function("@main()", "", self.lines, [total])
        source = "\n".join(self.python)
        scope: dict[str, Any] = {name: int(name[1:]) for name in _CONSTANT.findall(source)}
        scope["M"] = 2**64 - 1
        exec(source, scope)
        return "\n".join(self.module) + "\n", (scope[total] + 2**63) % 2**64 - 2**63
