"""Adds a program's own deallocations, where no path can use what they free, run or not."""

from collections import Counter
from collections.abc import Iterator

from berth_dev.fuzz.sequences.tree import (
    Path,
    SequenceProgram,
    SequenceStatement,
    Variable,
    bodies,
    statements,
)


def _owns(s: SequenceStatement, aliases: bool) -> bool:
    """Returns whether a statement's result is a buffer or a table that nothing else refers to."""
    if s.op == "at":
        is_shared = s.form == "load" or (aliases and s.form.startswith("move"))
        return s.results[0].type.kind == "memref" and not is_shared
    makes = s.op in ("fill", "slots", "insert", "concat")
    return makes and s.results[0].type.kind in ("memref", "table")


def owned(program: SequenceProgram) -> list[Variable]:
    """Returns the variables that are assigned once, own their value, and pass it to no other."""
    everything = list(statements(program.body))
    assigned = Counter(result for s in everything for result in s.results)
    passed = {
        operand
        for s in everything
        if s.op in ("move", "select", "share") or s.form == "frees"
        for operand in (s.operands[:1] if s.op == "share" and not program.aliases else s.operands)
    }
    return [
        s.results[0]
        for s in everything
        if _owns(s, program.aliases)
        and all(assigned[v] == 1 and v not in passed for v in _with_loaded(program, s.results[0]))
    ]


def _with_loaded(program: SequenceProgram, variable: Variable) -> Iterator[Variable]:
    """Yields the variable, and those that are loaded from it."""
    yield variable
    for s in statements(program.body):
        if s.op == "at" and s.form == "load" and s.operands == (variable,):
            yield s.results[0]


def after_last_use(program: SequenceProgram, variable: Variable) -> tuple[Path, int]:
    related = set(_with_loaded(program, variable))
    path, body = next(
        (path, body)
        for path, body in bodies(program.body)
        if any(variable in s.results for s in body)
    )
    return path, 1 + max(n for n, s in enumerate(body) if related.intersection(s.variables()))
