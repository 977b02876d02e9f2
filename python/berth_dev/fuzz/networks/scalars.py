"""The scalar ops in the region of a `linalg.generic`, a `linalg.map` or a `linalg.reduce`."""

import math

from berth_dev.fuzz.lines import commas

_MINUS_INFINITY = {"f16": "0xFC00", "f32": "0xFF800000", "f64": "0xFFF0000000000000"}


def literal(number: float, element: str) -> str:
    """Spells a number. Minus infinity stands for the least value of an integer type too."""
    if not element.startswith("f"):
        return str(-(2 ** (int(element[1:]) - 1)) if number == -math.inf else int(number))
    if number == -math.inf:
        return _MINUS_INFINITY[element]
    text = repr(float(number))
    return f"{number:.6e}" if "e" in text else text


class Body:
    """The body of a generic.

    Its inputs are `%a0`, `%a1`, ... and the elements of its destinations `%o0`, `%o1`, ...
    """

    def __init__(self, element: str) -> None:
        self.element = element
        self.lines: list[str] = []

    def line(self, text: str) -> str:
        name = f"%t{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def op(self, name: str, *operands: str | float, element: str = "") -> str:
        """Adds an op whose operands have one type. A number stands for a constant."""
        element = element or self.element
        names = [
            operand
            if isinstance(operand, str)
            else self.line(f"arith.constant {literal(operand, element)} : {element}")
            for operand in operands
        ]
        return self.line(f"{name} {commas(names)} : {element}")

    def arith(self, name: str, left: str | float, right: str | float) -> str:
        """Adds `add`, `sub`, `mul`, `max` or `min`, for floats and integers alike."""
        floats, integers = ("imumf", "si") if name in ("max", "min") else ("f", "i")
        suffix = floats if self.element.startswith("f") else integers
        return self.op(f"arith.{name}{suffix}", left, right)

    def clamp(self, value: str, low: float, high: float) -> str:
        return self.arith("min", self.arith("max", value, low), high)

    def index(self, dim: int) -> str:
        return self.line(f"linalg.index {dim} : index")

    def cast(self, value: str, source: str, target: str) -> str:
        if source == target:
            return value
        if "index" in (source, target):
            if target.startswith("f"):
                return self.cast(self.cast(value, source, "i32"), "i32", target)
            name = "index_cast"
        elif source[0] != target[0]:
            name = "fptosi" if source[0] == "f" else "sitofp"
        elif int(source[1:]) > int(target[1:]):
            name = f"trunc{source[0]}"
        else:
            name = "extf" if source[0] == "f" else "extsi"
        return self.line(f"arith.{name} {value} : {source} to {target}")
