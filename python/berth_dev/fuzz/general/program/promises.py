"""What the manual promises of a program, by what is in it."""

from berth_dev.fuzz.general.program import tree


def has_tasks(program: tree.Program) -> bool:
    return any(isinstance(statement, tree.Task) for statement in program.statements())


def has_static_results(program: tree.Program) -> bool:
    return all(type.is_static for type in program.main.result_types)


def has_static_boundary(program: tree.Program) -> bool:
    arrays = [value for value, _ in program.arguments() if isinstance(value, tree.Value)]
    return has_static_results(program) and all(array.type.is_static for array in arrays)


def static_spaces(program: tree.Program) -> set[int] | None:
    """Returns the memory spaces in use, if each buffer is sure to have a fixed place in an
    arena."""
    if not has_static_results(program) or is_recursive(program):
        return None
    spaces = set()
    for statement in program.statements():
        if isinstance(statement, tree.Parallel | tree.Realloc | tree.Task):
            return None
        for type in (result.type for result in statement.results):
            allocates = type.is_tensor or isinstance(statement, tree.Alloc)
            if type.is_table or type.is_container or allocates and not type.is_static:
                return None
            if allocates:
                spaces.add(type.space)
    return spaces


def is_recursive(program: tree.Program) -> bool:
    callers = {
        function: {s.callee for s in tree.statements_in(function.body) if isinstance(s, tree.Call)}
        for function in program.functions()
    }
    while leaves := [name for name, callees in callers.items() if callees.isdisjoint(callers)]:
        for leaf in leaves:
            del callers[leaf]
    return bool(callers)


def keeps_buffers(program: tree.Program) -> bool:
    """Returns whether the program may store a buffer in a global, where it rightly outlives the
    call."""
    statements = program.statements()
    return any(isinstance(s, tree.GetGlobal) and s.symbol.type.is_table for s in statements)


def stores_buffers(program: tree.Program) -> bool:
    """Returns whether the program has a table or a tape of buffers.

    Berth may be unable to free those, and then says so.
    """
    types = (result.type for statement in program.statements() for result in statement.results)
    return any(
        type.is_table or type.kind == "tape" and type.item.kind != "scalar" for type in types
    )
