"""Shrinks a failing program. The model and the printer turn away the edits that are invalid."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .model import checksum
from .print_program import text
from .tree import Body, Index, Invalid, Program, Statement, bodies, constant

_PLAIN_CONTROL = "scf"


def _simpler_indices(index: Index) -> Iterator[Index]:
    yield from index.operands
    if index.op == "hidden":
        yield constant(index.number)
    elif index.op != "constant":
        yield from (constant(0), constant(1))


def _simpler(s: Statement) -> Iterator[Body]:
    """What may stand in place of `s`."""
    if s.form != "sealed":
        yield from s.bodies
    if s.bodies and s.results:
        yield (replace(s, results=()),)
    if s.bodies and s.form not in (_PLAIN_CONTROL, "sealed"):
        yield (replace(s, form=_PLAIN_CONTROL),)
    if s.op == "fill" and s.form != "uniform":
        yield (replace(s, form="uniform"),)
    if s.op == "construct":
        for number in range(len(s.operands)):
            yield (replace(s, operands=s.operands[:number] + s.operands[number + 1 :]),)
    if len(s.results) == 1 and s.op != "move":
        for operand in s.operands:
            if operand.type == s.results[0].type:
                yield (Statement("move", s.results, (operand,)),)
    for number, index in enumerate(s.indices):
        for new in _simpler_indices(index):
            yield (replace(s, indices=(*s.indices[:number], new, *s.indices[number + 1 :])),)


def _without(program: Program) -> Iterator[Program]:
    """Long runs of statements go first, and late ones before those that they may need."""
    for span in (16, 8, 4, 2, 1):
        for path, body in bodies(program.body):
            for end in range(len(body), span - 1, -max(1, span // 2)):
                yield program.spliced(path, end - span, end, ())


def _simplified(program: Program) -> Iterator[Program]:
    for path, body in bodies(program.body):
        for number, statement in enumerate(body):
            for new in _simpler(statement):
                yield program.spliced(path, number, number + 1, new)


def reduce(program: Program, fails: Callable[[Program], bool], seconds: float) -> Program:
    """An edit that was turned away is tried again only in the next round."""
    deadline, tried = time.monotonic() + seconds, {program}

    def is_better(candidate: Program) -> bool:
        if time.monotonic() >= deadline or candidate in tried:
            return False
        tried.add(candidate)
        try:
            checksum(candidate)
            text(candidate)
        except Invalid:
            return False
        return fails(candidate)

    while True:
        before = program
        for edits in (_without, _simplified):
            done = 0
            while True:
                rest = enumerate(list(edits(program))[done:], done)
                found = next(((n, edit) for n, edit in rest if is_better(edit)), None)
                if not found:
                    break
                done, program = found
        if program is before:
            return program
