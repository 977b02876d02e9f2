"""Generates the time from the start of tasks to the wait for them.

The buffers that tasks are lent are withheld from the code that runs beside them: it frees and
writes none, and does not read those that the tasks write. The interpreter refuses the races that
remain, through aliases that the generator does not know.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from berth_dev.fuzz.general.generator import make_buffers as buffers
from berth_dev.fuzz.general.generator import make_control as control
from berth_dev.fuzz.general.generator import make_starts as starts
from berth_dev.fuzz.general.generator.make_starts import Handles, Job, Loan, meanwhile
from berth_dev.fuzz.general.generator.scope import Scope, roots_of
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import GROUP, TOKEN

TEAM_STYLES = ("omp.single", "omp.single", "omp.single nowait", "omp.master")


@contextmanager
def lending(scope: Scope, to_loop: bool = False) -> Iterator[Loan]:
    """Lends some buffers until the end. A loop's tasks write only a buffer with a cell for each."""
    picked = [scope.pick(buffers.is_data) for _ in range(scope.between(0, 2))]
    if scope.chance(0.4):
        picked.append(buffers.fresh(scope, scope.choose(starts.data_types(scope))))
    loan = []
    for held in dict.fromkeys(filter(None, picked)):
        writes = held.type.is_tensor or held.writable and not to_loop and scope.chance(0.5)
        loan.append(replace(held, writable=writes, owned=False))
    if to_loop and scope.chance(0.5):
        loan.append(replace(starts.filled_cells(scope), owned=False))
    written = roots_of(held for held in loan if held.writable)
    withheld = [held for held in scope.held if held.roots & roots_of(loan)]
    readable = [
        replace(held, writable=False, owned=False) for held in withheld if not held.roots & written
    ]
    scope.held = [held for held in scope.held if held not in withheld] + readable
    may_return, scope.may_return = scope.may_return, False
    yield tuple(loan)
    scope.may_return = may_return
    scope.held = [held for held in scope.held if held not in readable] + withheld
    scope.kill(())
    # Often the tasks are the last to use what they only read.
    read = [held.value for held in loan if held.type.is_tensor or not held.writable]
    scope.unseen = [value for value in scope.unseen if value not in read]
    scope.unseen += [held.value for held in withheld if held.roots & written]


def wait(scope: Scope, handle: Value | None, wrappers: int = 0) -> Handles:
    """Waits on every path for a token or a group, or without one for the `omp.task`s started."""

    def write_callee(body: Scope, _: Loan, given: tuple[Value, ...]) -> Handles:
        return write_arm(body, 0, given[0] if given else None)

    def write_arm(inner: Scope, _: int, handle: Value | None = handle) -> Handles:
        if inner.chance(0.4):
            meanwhile(inner)
        return wait(inner, handle, wrappers + 1)

    may_wrap = wrappers < starts.MAX_WRAPPERS
    if may_wrap and (not scope.pure or not handle) and scope.maybe("task-calls", 0.25):
        starts.in_callee(scope, (), [handle] if handle else [], write_callee)
    elif may_wrap and scope.chance(0.15):
        starts.in_branch(scope, write_arm)
    else:
        scope.add(tree.Wait((), handle))
    return ()


def wait_perhaps(scope: Scope, handle: Value | None) -> None:
    """Waits on some paths only, which proves nothing, and goes on working."""
    if scope.chance(0.3):
        trips = Binary("remui", scope.choose(scope.parameters), 2)
        starts.in_loop(scope, trips, (), lambda body, *_: wait(body, handle, starts.MAX_WRAPPERS))
    else:
        starts.in_branch(scope, lambda arm, n: wait(arm, handle, starts.MAX_WRAPPERS) if n else ())
    meanwhile(scope)


def finish(scope: Scope, handle: Value | None) -> None:
    meanwhile(scope)
    if scope.nested_tasks != "async" and scope.chance(0.15):
        wait_perhaps(scope, handle)
    wait(scope, handle)


def use_tokens(scope: Scope) -> None:
    """Starts one job or two, and waits for them in any order."""
    with ExitStack() as loans:
        started = []
        for _ in range(scope.choose((1, 1, 2))):
            loan = loans.enter_context(lending(scope))
            job = Job(loan, slots=starts.draw_slots(scope, loan))
            started.append((job, starts.launch(scope, job)))
        if started[1:] and not scope.pure and scope.chance(0.3):
            either = Value(TOKEN)
            scope.add(tree.Select((either,), scope.selector(), tuple(h[0] for _, h in started)))
            scope.add(tree.Wait((), either))
        scope.draft.random.shuffle(started)
        received = []
        for job, (token, *values) in started:
            if values and scope.chance(0.7):
                meanwhile(scope)
            else:
                finish(scope, token)
            for value, slot in zip(values, job.slots, strict=True):
                received.append((Value(slot.type), slot, job.loan))
                scope.add(tree.Wait((received[-1][0],), value))
    # Only now, since a value may be a buffer that the other job still reads.
    for result, slot, loan in received:
        starts.receive(scope, result, slot, loan)
    if received:
        meanwhile(scope)


def draw_counts(scope: Scope) -> list[Expr | None]:
    """Returns, for each place that starts tasks, the trips of its loop if it has one."""
    count = scope.choose((1, 1, 2))
    return [starts.draw_trips(scope) if scope.chance(0.5) else None for _ in range(count)]


def use_group(scope: Scope) -> None:
    counts, group = draw_counts(scope), Value(GROUP)
    size: Expr = counts.count(None)
    for trips in counts:
        size = size if trips is None else Binary("addi", trips, size)
    scope.add(tree.CreateGroup((group,), size))
    with ExitStack() as loans:
        for trips in counts:
            loan = loans.enter_context(lending(scope, to_loop=trips is not None))
            starts.scatter(scope, Job(loan), group, trips)
        finish(scope, group)


def use_taskwait(scope: Scope) -> None:
    with ExitStack() as loans:
        for trips in draw_counts(scope):
            loan = loans.enter_context(lending(scope, to_loop=trips is not None))
            starts.scatter(scope, Job(loan), None, trips)
        finish(scope, None)


def use_task_region(scope: Scope, style: str) -> None:
    """Adds a region whose end waits for its tasks. A new team may instead use the other waits."""
    counts = [] if style in TEAM_STYLES and scope.chance(0.55) else draw_counts(scope)
    with ExitStack() as loans:
        lent = [loans.enter_context(lending(scope, to_loop=n is not None)) for n in counts]
        body = scope.repeated_child()
        body.in_team = True
        for loan, trips in zip(lent, counts, strict=True):
            starts.scatter(body, Job(loan), None, trips, may_outlive=True)
        if not counts:
            use_omp_tasks(body)
        meanwhile(body)
        scope.add(tree.TaskRegion((), style, control.close(body, (), ())))
        scope.unseen += body.unseen


def use_omp_tasks(scope: Scope) -> None:
    if not scope.in_team and not scope.pure:
        use_task_region(scope, scope.choose(TEAM_STYLES))
    elif scope.chance(0.4):
        use_task_region(scope, "omp.taskgroup")
    else:
        use_taskwait(scope)


def use_tasks(scope: Scope) -> None:
    if scope.depth >= control.MAX_DEPTH or scope.pure and not scope.nested_tasks:
        return
    if scope.nested_tasks == "omp" or not scope.pure and scope.maybe("omp-tasks", 0.7):
        use_omp_tasks(scope)
    elif scope.maybe("task-groups", 0.5):
        use_group(scope)
    else:
        use_tokens(scope)
