"""The operators under test, each in each of its types."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from berth_dev.fuzz.tosa.case import OpCase
from berth_dev.fuzz.tosa.formats import Format

# A maker is given a case, the operator's name, and then the types.
Maker = TypeVar("Maker", bound=Callable[..., None])


@dataclass(frozen=True)
class Signature:
    operator: str
    dtypes: tuple[Format, ...]
    maker: Callable[..., None]

    @property
    def title(self) -> str:
        return " ".join((self.operator, *(dtype.name for dtype in self.dtypes)))

    def draw(self, prefix: str, seed: int, plain: bool) -> OpCase:
        case = OpCase(self.title, prefix, f"{seed} {prefix} {self.title}", plain)
        self.maker(case, self.operator, *self.dtypes)
        return case


SIGNATURES: list[Signature] = []


def operators(names: str, types: Iterable[Format | tuple[Format, ...]]) -> Callable[[Maker], Maker]:
    """Registers a maker for these operators."""
    rows = [row if isinstance(row, tuple) else (row,) for row in types]

    def register(maker: Maker) -> Maker:
        SIGNATURES.extend(Signature(name, row, maker) for name in names.split() for row in rows)
        return maker

    return register
