"""A program as MLIR prints it, read by its indentation into ops that can be moved as lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

VALUE = re.compile(r"%[\w$.-]+(?:#\d+)?")
_HEAD = re.compile(r'(?:(%[^=]*) = )?"?([\w.]*)')
# The starts of lines that continue an op at its own indentation.
_GOES_ON = ("}", "]", "^", "case ", "default {")


@dataclass(eq=False)
class ListedOp:
    name: str
    results: list[str]
    text: str
    """The op's first line, without the indentation."""
    first: int
    end: int
    indent: int
    parent: ListedOp | None
    block: list[ListedOp]
    scope: dict[str, ListedOp]
    """The ops that define values in its region. Other regions may use the same names."""
    operands: list[str] = field(default_factory=list)
    """With the arguments of its regions, which no op defines."""
    children: list[ListedOp] = field(default_factory=list)
    users: list[ListedOp] = field(default_factory=list)

    @property
    def index(self) -> int:
        return self.block.index(self)

    def has(self, mark: str) -> bool:
        return bool(re.search(rf"[{{ ]berth\.{mark}[ ,}}]", self.text))

    def lineage(self) -> Iterator[ListedOp]:
        """Yields the op, and those around it."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def walk(self) -> Iterator[ListedOp]:
        yield self
        for child in self.children:
            yield from child.walk()

    def maker(self, value: str) -> ListedOp | None:
        """Returns the op that defines the value, or None for an argument."""
        name = value.partition("#")[0]
        return next((op.scope[name] for op in self.lineage() if name in op.scope), None)

    def constant(self, value: str) -> int | None:
        maker = self.maker(value)
        found = maker and re.search(r"arith\.constant (-?\d+) : index", maker.text)
        return int(found[1]) if found else None

    def sees(self, other: ListedOp) -> bool:
        """Returns whether the op may surely use the results of `other`."""
        return any(op.block is other.block and other.first < op.first for op in self.lineage())

    def with_operand(self, number: int, value: str) -> str:
        found = list(VALUE.finditer(self.text))[len(self.results) + number]
        return self.text[: found.start()] + value + self.text[found.end() :]


@dataclass(frozen=True)
class LineEdit:
    """Puts `lines` in place of those from `first` up to `end`."""

    first: int
    end: int
    lines: tuple[str, ...] = ()


# The ways to make one kind of fault in a program.
Mutants = Iterator[list[LineEdit]]


def insert_before(op: ListedOp, *texts: str) -> LineEdit:
    return LineEdit(op.first, op.first, tuple(" " * op.indent + text for text in texts))


def rewrite(op: ListedOp, *texts: str) -> LineEdit:
    """Replaces the op's first line."""
    return LineEdit(op.first, op.first + 1, insert_before(op, *texts).lines)


def erase(op: ListedOp) -> LineEdit:
    return LineEdit(op.first, op.end)


class Listing:
    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        self.ops: list[ListedOp] = []
        # The ops that are open, each with the block and the scope that are being read in it.
        stack: list[tuple[ListedOp, list[ListedOp], dict[str, ListedOp]]] = []
        for number, line in enumerate(self.lines):
            body = line.lstrip()
            if not body:
                continue
            indent = len(line) - len(body)
            goes_on = body.startswith(_GOES_ON)
            while stack and stack[-1][0].indent >= indent + goes_on:
                stack.pop()
            parent, block, scope = stack[-1] if stack else (None, [], {})
            if parent and goes_on:
                parent.operands += VALUE.findall(body)
                stack[-1] = parent, [], scope if body.startswith("^") else {}
            elif head := _HEAD.match(body):
                results = VALUE.findall(head[1] or "")
                op = ListedOp(head[2], results, body, number, number, indent, parent, block, scope)
                op.operands = VALUE.findall(body[head.end() :])
                scope.update(dict.fromkeys(results, op))
                block.append(op)
                if parent:
                    parent.children.append(op)
                self.ops.append(op)
                stack.append((op, [], {}))
            for op, _, _ in stack:
                op.end = number + 1
        for op in self.ops:
            for maker in dict.fromkeys(filter(None, map(op.maker, op.operands))):
                maker.users.append(op)

    def named(self, *names: str) -> list[ListedOp]:
        return [op for op in self.ops if op.name in names]

    def copy_before(self, op: ListedOp, place: ListedOp) -> LineEdit:
        return LineEdit(place.first, place.first, tuple(self.lines[op.first : op.end]))

    def move_before(self, op: ListedOp, place: ListedOp) -> list[LineEdit]:
        return [erase(op), self.copy_before(op, place)]

    def edited(self, edits: list[LineEdit]) -> str:
        """Returns the text with the edits. Insertions at one place keep their order."""
        lines: list[str] = []
        done = 0
        for edit in sorted(edits, key=lambda edit: (edit.first, edit.end)):
            lines += [*self.lines[done : edit.first], *edit.lines]
            done = edit.end
        return "\n".join([*lines, *self.lines[done:], ""])
