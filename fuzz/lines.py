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
