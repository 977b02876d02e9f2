"""The text of an MLIR file that holds one function: types, SSA names and locations."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from textwrap import indent

Shape = tuple[int, ...]


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def same_padding(size: int, kernel: int, stride: int) -> tuple[int, int]:
    """TensorFlow's SAME: the padding before and after that gives ceil(size / stride) outputs."""
    outputs = -(-size // stride)
    total = max((outputs - 1) * stride + kernel - size, 0)
    return total // 2, total - total // 2


@dataclass(frozen=True)
class Tensor:
    """A ranked tensor type with a static shape."""

    shape: Shape
    element: str = "f32"

    def __str__(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.element}>"


@dataclass(frozen=True)
class Value:
    """An SSA value of tensor type. It prints as its name."""

    name: str
    type: Tensor

    @property
    def shape(self) -> Shape:
        return self.type.shape

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class _Op:
    result: str
    text: str
    layer: str | None  # None leaves the location to the parser


class Program:
    """Collects the ops of `@forward`, which takes one tensor and returns one.

    An op called `conv` inside the layers `block3` and `expand` defines `%block3.expand.conv`, and
    its location is named "block3/expand/conv". An explicit location replaces the parser's own, so
    each name wraps the op's line and column in the file.
    """

    def __init__(self, name: str, description: str, input_name: str, input_type: Tensor) -> None:
        self.file_name = f"{name}.mlir"
        self.input = Value(f"%{input_name}", input_type)
        self._description = inspect.cleandoc(description)
        self._aliases: dict[str, str] = {}
        self._ops: list[_Op] = []
        self._layers: list[str] = []
        self._name_counts = Counter([input_name])
        self._result = self.input

    @contextmanager
    def layer(self, name: str) -> Iterator[None]:
        """Prefixes the names of the ops that are added inside the `with` block."""
        self._layers.append(name)
        try:
            yield
        finally:
            self._layers.pop()

    def alias(self, name: str, attribute: str) -> str:
        """Defines `#name` at the top of the file."""
        if self._aliases.setdefault(name, attribute) != attribute:
            raise ValueError(f"#{name} is already {self._aliases[name]}, not {attribute}")
        return f"#{name}"

    def op(self, name: str, text: str, result: Tensor, *, shared: bool = False) -> Value:
        """Adds an op. A shared one serves several layers, so it is named after none of them."""
        path = self._unique_path(name, shared)
        return Value(self._add(path, text, layer=path), result)

    def constant(self, name: str, text: str, *, shared: bool = False) -> str:
        """Adds a constant of any type. It needs no buffer, so its location gets no name."""
        return self._add(self._unique_path(name, shared), text, layer=None)

    def set_result(self, result: Value) -> None:
        self._result = result

    def text(self) -> str:
        header = f"{self._description}\n\nWritten by examples/generate.py; do not edit."
        lines = [f"// {line}".rstrip() for line in header.splitlines()] + [""]
        if self._aliases:
            lines += [f"#{name} = {value}" for name, value in sorted(self._aliases.items())] + [""]
        lines.append(
            f"func.func @forward({self.input}: {self.input.type}) -> {self._result.type} {{"
        )
        for op in self._ops:
            text = indent(f"{op.result} = {op.text}", "  ")
            if op.layer:
                line, column = len(lines) + 1, len(f"  {op.result} = ") + 1
                text += f' loc("{op.layer}"("examples/{self.file_name}":{line}:{column}))'
            lines += text.splitlines()
        lines += [f"  return {self._result} : {self._result.type}", "}", ""]
        return "\n".join(lines)

    def _unique_path(self, name: str, shared: bool) -> str:
        path = name if shared else "/".join([*self._layers, name])
        self._name_counts[path] += 1
        count = self._name_counts[path]
        return path if count == 1 else f"{path}_{count}"

    def _add(self, path: str, text: str, layer: str | None) -> str:
        result = "%" + path.replace("/", ".")
        self._ops.append(_Op(result, text, layer))
        return result
