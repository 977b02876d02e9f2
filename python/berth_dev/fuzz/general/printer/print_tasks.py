"""Prints tasks, groups and waits, in the dialects `async` and `omp`."""

from collections.abc import Callable, Sequence

from berth_dev.fuzz.general.printer.writer import Writer
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.lines import commas, typed

# Writes a block, given the names of its arguments, and returns the names of what it yields.
BlockPrinter = Callable[[tree.Block, Sequence[str]], list[str]]


def print_execute(out: Writer, task: tree.Task, block: BlockPrinter) -> list[str]:
    head = "async.execute" + (f" [{out.uses(task.after)}]" if task.after else "")
    names = [out.fresh() for _ in task.operands]
    if names:
        pairs = zip(task.operands, names, strict=True)
        head += f" ({commas(f'{out.use(value)} as {name}: {value.type}' for value, name in pairs)})"
    types = [result.type for result in task.results[1:]]
    if types:
        head += f" -> ({commas(types)})"
    results = out.ops(len(task.results), head + " {")
    with out.region():
        out.line(f"async.yield {typed(block(task.body, names), [type.item for type in types])}")
    return results


def print_omp(out: Writer, heads: Sequence[str], body: tree.Block, block: BlockPrinter) -> None:
    """Puts the body inside these ops, of which the first is the outermost."""
    out.line(heads[0] + " {")
    with out.region():
        if heads[1:]:
            print_omp(out, heads[1:], body, block)
        else:
            block(body, ())
        out.line("omp.terminator")


def print_task_op(out: Writer, statement: tree.OnTasks, block: BlockPrinter) -> list[str]:
    match statement:
        case tree.Task(is_omp=False):
            return print_execute(out, statement, block)
        case tree.Task():
            print_omp(out, ["omp.task"], statement.body, block)
        case tree.TaskRegion():
            heads = ["omp.parallel"] * statement.is_team + [statement.style]
            print_omp(out, heads, statement.body, block)
        case tree.CreateGroup():
            return [out.op(f"async.create_group {out.use(statement.size)} : !async.group")]
        case tree.AddToGroup(token=token):
            out.op(f"async.add_to_group {out.uses([token, statement.group])} : {token.type}")
        case tree.Wait(handle=handle):
            if handle is None:
                return out.ops(0, "omp.taskwait")
            if handle.type.kind == "group":
                return out.ops(0, f"async.await_all {out.use(handle)}")
            return out.ops(len(statement.results), f"async.await {out.use(handle)} : {handle.type}")
    return []
