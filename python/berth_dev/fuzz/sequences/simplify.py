"""The edits that shrink a program. The model and the printer refuse those that are invalid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from berth_dev.fuzz.reducer import Edit
from berth_dev.fuzz.sequences.model import checksum
from berth_dev.fuzz.sequences.print_program import text
from berth_dev.fuzz.sequences.tree import (
    Body,
    Index,
    InvalidProgram,
    Path,
    SequenceProgram,
    SequenceStatement,
    bodies,
    constant,
)

_PLAIN_CONTROL = "scf"


def _simpler_indices(index: Index) -> Iterator[Index]:
    yield from index.operands
    if index.op == "hidden":
        yield constant(index.number)
    elif index.op != "constant":
        yield from (constant(0), constant(1))


def _simpler(s: SequenceStatement) -> Iterator[Body]:
    """Yields what may stand in place of `s`."""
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
                yield (SequenceStatement("move", s.results, (operand,)),)
    for number, index in enumerate(s.indices):
        for new in _simpler_indices(index):
            yield (replace(s, indices=(*s.indices[:number], new, *s.indices[number + 1 :])),)


def _spliced(
    program: SequenceProgram, path: Path, start: int, end: int, new: Body
) -> SequenceProgram | None:
    candidate = program.spliced(path, start, end, new)
    try:
        checksum(candidate)
        text(candidate)
    except InvalidProgram:
        return None
    return candidate


def _delete_runs(program: SequenceProgram) -> Iterator[Edit[SequenceProgram]]:
    """Deletes runs of statements: long ones first, and late ones before those that they may
    need."""
    for span in (16, 8, 4, 2, 1):
        for path, body in bodies(program.body):
            for end in range(len(body), span - 1, -max(1, span // 2)):
                yield partial(_spliced, program, path, end - span, end, ())


def _simplify_statements(program: SequenceProgram) -> Iterator[Edit[SequenceProgram]]:
    for path, body in bodies(program.body):
        for number, statement in enumerate(body):
            for new in _simpler(statement):
                yield partial(_spliced, program, path, number, number + 1, new)


SIMPLIFICATIONS = (_delete_runs, _simplify_statements)
