"""The lines of one MLIR function, and the lists in them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def typed(names: Sequence[str], types: Sequence[object]) -> str:
    return f"{commas(names)} : {commas(types)}" if names else ""


def declared(names: Sequence[str], types: Sequence[object]) -> str:
    return commas(f"{name}: {type}" for name, type in zip(names, types, strict=True))


class Lines:
    def __init__(self, sigil: str) -> None:
        self.sigil = sigil
        self.lines: list[str] = []
        self.count = 0
        # 0 is the function's own region.
        self.depth = 0

    def fresh(self, prefix: str = "") -> str:
        self.count += 1
        return f"{prefix or self.sigil}{self.count}"

    def line(self, text: str) -> None:
        self.lines.append("  " * (self.depth + (not text.startswith("^"))) + text.rstrip())

    def op(self, text: str, prefix: str = "") -> str:
        return self.ops(1, text, prefix)[0]

    def ops(self, count: int, text: str, prefix: str = "") -> list[str]:
        names = [self.fresh(prefix) for _ in range(count)]
        self.line(f"{commas(names)} = {text}" if names else text)
        return names

    @contextmanager
    def region(self, closing: str = "}") -> Iterator[None]:
        self.depth += 1
        yield
        self.depth -= 1
        self.line(closing)


class ArithLines(Lines):
    """A function on integers, whose constants are each defined once, at its top."""

    def __init__(self, usual_type: str) -> None:
        super().__init__("%v")
        self._usual_type = usual_type
        self._constants: dict[str, str] = {}

    def constant(self, number: int, type: str = "index") -> str:
        name = f"%{'c' if type == 'index' else 'k'}{number}"
        self._constants[name] = f"  {name} = arith.constant {number} : {type}"
        return name

    def arith(self, op: str, left: str, right: str | int, type: str = "") -> str:
        type = type or self._usual_type
        right = self.constant(right, type) if isinstance(right, int) else right
        return self.op(f"arith.{op} {left}, {right} : {type}")

    def function(self, header: str) -> str:
        return "\n".join([f"func.func {header} {{", *self._constants.values(), *self.lines, "}"])
