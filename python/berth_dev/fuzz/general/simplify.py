"""The edits that shrink a program's tree.

An edit need not preserve validity: the printer and the interpreter reject most that do not in a
millisecond, so only valid programs reach the slow test.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import fields, replace
from functools import partial
from itertools import chain
from typing import Any

from berth_dev.fuzz.general.interpreter.interpret import (
    Interpreted,
    answer_of,
    dangles_on_other_paths,
)
from berth_dev.fuzz.general.printer.print_program import print_program
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Block, Expr, Program, Statement, Value
from berth_dev.fuzz.general.program.valuetypes import INDEX
from berth_dev.fuzz.reducer import Simplification

# Applied in order, each change gives a field of a node what a function makes of its value.
Change = tuple[object, str, Callable[[Any], object]]
TreeEdit = list[Change]

EXPRESSION_FIELDS = ("seed", "salt", "selector", "trips", "position", "start", "shift")


def assign(node: object, name: str, value: object) -> Change:
    return node, name, lambda _: value


def substitute(item: Any, mapping: Mapping[Value, Expr]) -> Any:
    if isinstance(item, Value):
        return mapping.get(item, item)
    if type(item) is tuple:
        return tuple(substitute(part, mapping) for part in item)
    if isinstance(item, tree.Compound):
        parts = {part.name: substitute(getattr(item, part.name), mapping) for part in fields(item)}
        return replace(item, **parts)
    return item


def operand_fields(statement: Statement) -> list[str]:
    return [part.name for part in fields(statement) if part.name != "results"]


def replace_uses(program: Program, mapping: Mapping[Value, Expr]) -> TreeEdit:
    places: list[tuple[object, str]] = [(block, "yields") for block in program.blocks()]
    places += [(s, name) for s in program.statements() for name in operand_fields(s)]
    return [(node, name, lambda old: substitute(old, mapping)) for node, name in places if mapping]


def splice(block: Block, old: Statement, new: Sequence[Statement]) -> Change:
    statements = chain.from_iterable(new if s is old else [s] for s in block.statements)
    return assign(block, "statements", tuple(statements))


def values_in(item: object) -> Iterator[Value]:
    if isinstance(item, Value):
        yield item
    elif isinstance(item, tuple):
        for part in item:
            yield from values_in(part)
    elif isinstance(item, tree.Compound | Block | Statement):
        for part in fields(item):
            yield from values_in(getattr(item, part.name))


def placed(program: Program) -> Iterator[tuple[Block, Statement]]:
    """Yields each statement with its block: outer ones first, and users before what they use."""
    for block in program.blocks():
        for statement in reversed(block.statements):
            yield block, statement


def delete_runs(program: Program) -> Iterator[TreeEdit]:
    """Deletes runs of statements, with the later ones that need their results."""

    def without(start: int, end: int, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        kept, lost = list(statements[:start]), set[Value]()
        for number, statement in enumerate(statements[start:], start):
            if number < end or not lost.isdisjoint(values_in(statement)):
                lost.update(statement.results)
            else:
                kept.append(statement)
        return tuple(kept)

    for block in program.blocks():
        length = len(block.statements)
        while length:
            for end in range(len(block.statements), 0, -length):
                yield [(block, "statements", partial(without, max(end - length, 0), end))]
            length //= 2


def bypass(program: Program) -> Iterator[TreeEdit]:
    """Deletes a statement, and lets other values stand in for its results."""
    for block, statement in placed(program):
        earlier = block.statements[: block.statements.index(statement)]
        pool = [*values_in(tuple(getattr(statement, name) for name in operand_fields(statement)))]
        pool += [*block.arguments, *(result for s in reversed(earlier) for result in s.results)]
        pool = [value for value in dict.fromkeys(pool) if value not in inner_values(statement)]
        for attempt in range(3 if statement.results else 0):
            mapping: dict[Value, Expr] = {}
            for result in statement.results:
                alike = [value for value in pool if value.type == result.type]
                if result.type == INDEX:
                    mapping[result] = attempt
                elif alike:
                    mapping[result] = alike[attempt % len(alike)]
            yield [splice(block, statement, ()), *replace_uses(program, mapping)]


def inner_values(statement: Statement) -> set[Value]:
    blocks = [inner for block in statement.blocks() for inner in tree.blocks_in(block)]
    results = (result for block in blocks for s in block.statements for result in s.results)
    return {*results, *(argument for block in blocks for argument in block.arguments)}


def calls_of(program: Program, function: tree.Function) -> list[tree.Call]:
    return [s for s in program.statements() if isinstance(s, tree.Call) and s.callee is function]


def inline(program: Program) -> Iterator[TreeEdit]:
    """Puts one arm, one iteration or the callee in a statement's place."""
    for block, statement in placed(program):
        bodies = statement.blocks()
        arguments: tuple[Expr, ...] = ()
        if isinstance(statement, tree.Loop):
            arguments = (0, *statement.inits)
        elif isinstance(statement, tree.Parallel):
            arguments = (0,)
            bodies = () if statement.results else bodies
        elif isinstance(statement, tree.Task):
            bodies = () if statement.operands or statement.results[1:] else bodies
        elif isinstance(statement, tree.Call) and len(calls_of(program, statement.callee)) == 1:
            arguments, callee = statement.arguments, statement.callee.body
            returns_early = any(isinstance(s, tree.Return) for s in tree.statements_in(callee))
            bodies = () if returns_early or statement.callee.is_async else (callee,)
        for body in bodies:
            mapping = dict(zip(body.arguments, arguments, strict=True))
            mapping.update(zip(statement.results, substitute(body.yields, mapping), strict=False))
            yield [splice(block, statement, body.statements), *replace_uses(program, mapping)]


def drop_task_slots(program: Program) -> Iterator[TreeEdit]:
    """Removes a dependency, an operand or a value of a task."""
    for _, task in placed(program):
        if isinstance(task, tree.Task):
            for n in reversed(range(len(task.after))):
                yield [drop(task, "after", n)]
            for n in reversed(range(len(task.operands))):
                yield [drop(task, "operands", n), drop(task.body, "arguments", n)]
            for n in reversed(range(len(task.body.yields))):
                yield [drop(task, "results", n + 1), drop(task.body, "yields", n)]


def drop(node: object, name: str, number: int) -> Change:
    return node, name, lambda old: old[:number] + old[number + 1 :]


def drop_slots(program: Program) -> Iterator[TreeEdit]:
    """Removes a carried value, a result, a parameter or an arm."""
    for _, statement in placed(program):
        if not isinstance(statement, tree.Branch | tree.Loop):
            continue
        for n in reversed(range(len(statement.results))):
            edit = [drop(statement, "results", n)]
            edit += [drop(block, "yields", n) for block in statement.blocks()]
            if isinstance(statement, tree.Loop):
                gone = [statement.results[n], *(body.arguments[n + 1] for body in statement.bodies)]
                edit += [drop(body, "arguments", n + 1) for body in statement.bodies]
                edit += [drop(statement, "inits", n)]
                edit += replace_uses(program, dict.fromkeys(gone, statement.inits[n]))
            yield edit
        name, least = ("arms", 2) if isinstance(statement, tree.Branch) else ("bodies", 1)
        for n in reversed(range(len(statement.blocks()))):
            if len(statement.blocks()) > least:
                yield [drop(statement, name, n)]
    for function in program.functions():
        body = function.body
        tokens = int(function.is_async)
        for n in reversed(range(tokens, len(function.result_types))):
            returns = [s for s in tree.statements_in(body) if isinstance(s, tree.Return)]
            edit = [drop(function, "result_types", n), drop(body, "yields", n - tokens)]
            edit += [drop(call, "results", n) for call in calls_of(program, function)]
            yield edit + [drop(statement, "values", n) for statement in returns]
        for n in reversed(range(len(body.arguments))):
            edit = [drop(call, "arguments", n) for call in calls_of(program, function)]
            yield [*edit, drop(body, "arguments", n)]


def simplify(program: Program) -> Iterator[TreeEdit]:
    """Makes what is left plainer: constants for expressions, and defaults for styles."""
    yield [assign(program, "inputs_are_arguments", False)]
    yield [assign(program, "optimized", True)]
    for function in program.functions()[1:]:
        yield [assign(function, "public", False)]
    for _, statement in placed(program):
        for name in EXPRESSION_FIELDS:
            for value in (0, 1, 2):
                if not isinstance(getattr(statement, name, 0), int | None):
                    yield [assign(statement, name, value)]
        if isinstance(statement, tree.Fill):
            yield [assign(statement, "style", "linalg.fill"), assign(statement, "step", 1)]
        elif isinstance(statement, tree.Alloc):
            yield [assign(statement, "alignment", 0)]
            yield [assign(statement, "stack", False)]
        elif isinstance(statement, tree.Create):
            yield from (
                [drop(statement, "items", n)] for n in reversed(range(len(statement.items)))
            )
        elif isinstance(statement, tree.Push) and statement.tape.type.item.kind == "scalar":
            yield [assign(statement, "value", 5)]
        elif isinstance(statement, tree.Nest):
            yield [assign(statement, "guard", None)]
            yield [assign(statement, "accumulates", False)]
            yield from (
                [drop(statement, "sources", n)] for n in reversed(range(len(statement.sources)))
            )


def plain_writes(program: Program) -> Iterator[TreeEdit]:
    for block, statement in placed(program):
        if not isinstance(statement, tree.Write) or statement.target.type.is_table:
            continue
        if not isinstance(statement, tree.Fill):
            fill = tree.Fill(statement.results, statement.target, "linalg.fill", 5)
            yield [splice(block, statement, [fill])]


def edited(program: Program, edit: TreeEdit) -> Interpreted | None:
    """Returns a copy of the program with the edit, if that is valid."""
    undo = [(node, name, getattr(node, name)) for node, name, _ in edit]
    try:
        for node, name, change in edit:
            setattr(node, name, change(getattr(node, name)))
        print_program(program)
        answer = answer_of(program)
        return None if dangles_on_other_paths(program) else Interpreted(deepcopy(program), answer)
    except tree.Invalid:
        return None
    finally:
        for node, name, old in undo:
            setattr(node, name, old)


def simplification(
    edits_of: Callable[[Program], Iterator[TreeEdit]],
) -> Simplification[Interpreted]:
    return lambda old: (partial(edited, old.program, edit) for edit in edits_of(old.program))


SIMPLIFICATIONS = [
    simplification(edits_of)
    for edits_of in (
        delete_runs,
        drop_slots,
        drop_task_slots,
        bypass,
        inline,
        plain_writes,
        simplify,
    )
]
