"""Grows a program from a seed: proposes statements at random places, and keeps the valid ones."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from berth_dev.fuzz.sequences import make_arrays, make_control, make_rows
from berth_dev.fuzz.sequences.frees import after_last_use, owned
from berth_dev.fuzz.sequences.model import PROBE, checksum, probe
from berth_dev.fuzz.sequences.place import SequencePlace, Style
from berth_dev.fuzz.sequences.print_program import text
from berth_dev.fuzz.sequences.tree import (
    INDEX,
    Body,
    InvalidProgram,
    Path,
    SequenceProgram,
    SequenceStatement,
    bodies,
    constant,
    statements,
)

Maker = Callable[[SequencePlace], Body]

# The weight of each in programs on `berth.seq`, and in those on `krnl`.
_MAKERS: dict[Maker, tuple[float, float]] = {
    make_arrays.fill: (3, 3),
    make_arrays.change: (6, 8),
    make_arrays.combine: (2, 2),
    make_arrays.slice_: (2, 0),
    make_arrays.paste: (1, 0),
    make_arrays.reshape: (2, 0),
    make_rows.construct: (4, 0),
    make_rows.insert: (12, 4),
    make_rows.erase: (7, 0),
    make_rows.take_element: (12, 14),
    make_rows.concat: (5, 0),
    make_rows.split: (3, 0),
    make_rows.slots: (1, 4),
    make_rows.store: (4, 10),
    make_control.loop: (6, 6),
    make_control.until: (2, 1),
    make_control.scan: (2, 0),
    make_control.branch: (3, 3),
    make_control.merge: (2, 2),
    make_control.block: (2, 4),
    make_control.swap: (2, 2),
    make_control.move: (2, 2),
    make_control.select: (2, 2),
    make_control.observe: (2, 2),
}
_DEEPEST = 3
_CALLS = ("call", "no_inline")


def _style(seed: int, random: Random) -> Style:
    krnl = seed % 3 == 2
    rows, width = random.randint(1, 4), random.randint(1, 4)
    line: tuple[int, ...] = (rows,)
    grid: tuple[int, ...] = (rows, width)
    shapes = random.choice([(line,), (grid,), ((rows + width,), grid)])
    return Style(
        krnl=krnl,
        aliases=krnl and random.random() < 0.2,
        bounded=seed % 2 == 0,
        memrefs=1 if krnl else random.choice([0, 0, 0, 0.3]),
        dynamic=random.choice([0, 0.5, 1, 1, 2]),
        shapes=shapes,
    )


def _forced(body: Body, path: Path) -> Body:
    """Returns the part of `body` up to the end of `path`, changed so that it goes that way."""
    if not path:
        return body
    number, arm = path[0]
    s = body[number]
    inner = _forced(s.bodies[arm], path[1:])
    once = replace(s, op="for", results=(), indices=(constant(1),), bodies=(inner,))
    return (*body[:number], once)


class _Grower:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.style = _style(seed, self.random)
        self.program = SequenceProgram(
            (), self.random.choice(["i8", "i32", "i64"]), self.style.aliases
        )
        self._numbers = itertools.count()

    def _place(self, path: Path, at: int) -> tuple[SequencePlace, bool]:
        """Returns a place, and whether the program comes there.

        If not, the place has the values that the program would see.
        """
        probed = self.program.spliced(path, at, at, (PROBE,))
        try:
            scope, runs = probe(probed), True
        except InvalidProgram:
            scope, runs = probe(replace(probed, body=_forced(probed.body, path))), False
        return SequencePlace(self.random, self.style, self._numbers, scope), runs

    def add(self, path: Path, at: int, maker: Maker) -> bool:
        with suppress(InvalidProgram):
            place, runs = self._place(path, at)
            grown = self.program.spliced(path, at, at, maker(place))
            if not runs:
                checksum(replace(grown, body=_forced(grown.body, path)))
            checksum(grown)
            text(grown)
            self.program = grown
            return True
        return False

    def _open_bodies(self) -> list[tuple[Path, Body]]:
        def is_sealed(path: Path) -> bool:
            body, form = self.program.body, ""
            for number, arm in path:
                body, form = body[number].bodies[arm], body[number].form
            return form == "sealed"

        return [(path, body) for path, body in bodies(self.program.body) if not is_sealed(path)]

    def add_anywhere(self, maker: Maker) -> bool:
        found = [(path, body) for path, body in self._open_bodies() if len(path) <= _DEEPEST]
        weights = [3 / (1 + len(body)) if path else 1.5 for path, body in found]
        path, body = self.random.choices(found, weights)[0]
        at = len(body) if self.random.random() < 0.7 else self.random.randint(0, len(body))
        return self.add(path, at, maker)

    def grow(self) -> None:
        random, krnl = self.random, self.style.krnl
        for first in (make_arrays.fill, make_rows.slots if krnl else make_rows.construct):
            self.add((), len(self.program.body), first)
        # Each program leaves some makers out and favours others, which makes rare mixes likelier.
        weights = [both[krnl] * random.choice([0, 1, 1, 1, 3]) for both in _MAKERS.values()]
        size = random.choice([8, 14, 20, 30])
        for _ in range(10 * size):
            if self.program.weight >= size or not any(weights):
                break
            maker = random.choices(list(_MAKERS), weights)[0]
            self.add_anywhere(partial(_enclosed, maker) if random.random() < 0.1 else maker)

    def observe(self) -> None:
        """Reads most variables at the end of the body that they belong to."""
        for path, body in reversed(self._open_bodies()):
            with suppress(InvalidProgram):
                outer, end = self._place(path, 0)[0].scope, len(body)
                for variable in self._place(path, end)[0].scope:
                    if variable in outer or variable.type == INDEX or self.random.random() < 0.2:
                        continue
                    is_used = any(variable in s.operands for s in statements(body))
                    if path and is_used and self.random.random() < 0.7:
                        continue
                    read = partial(make_control.observed, variable=variable)
                    if self.random.random() < 0.15:
                        self.add(path, end, partial(_enclosed, read))
                    elif not self.add(path, end, read):
                        self.add(path, end, partial(read, whole=False))

    def call_again(self) -> None:
        for call in [s for s in statements(self.program.body) if s.form in _CALLS][:3]:
            any(self.add_anywhere(partial(_called_again, call)) for _ in range(3))

    def free(self) -> None:
        share = self.random.choice([0, 0.5, 1])
        for variable in owned(self.program):
            if self.random.random() < share:
                with_elements = variable.type.kind == "table" and self.random.random() < 0.7
                free = SequenceStatement("free", operands=(variable,), form="krnl" * with_elements)
                self.add(*after_last_use(self.program, variable), partial(_just, free))


def _just(statement: SequenceStatement, _: SequencePlace) -> Body:
    return (statement,)


def _enclosed(maker: Maker, place: SequencePlace) -> Body:
    return make_control.enclosed(place, maker(place))


def _called_again(call: SequenceStatement, place: SequencePlace) -> Body:
    (copy,) = make_control.again(place, call)
    arrays = (result for result in copy.results if result.type.kind in ("tensor", "memref"))
    return copy, *(SequenceStatement("observe", operands=(array,)) for array in arrays)


def generate(seed: int) -> SequenceProgram:
    """Returns the program of a seed.

    Every third seed is on `krnl` ops, and even ones show bounds for all lengths and sizes.
    """
    grower = _Grower(seed)
    grower.grow()
    grower.observe()
    grower.call_again()
    grower.free()
    return grower.program
