"""Generates tasks, and the chains, branches, loops and callees that start them.

A task uses the buffers that it is lent, and others that are made for it and then forgotten, so
that it is their last user. `make_tasks` does the lending and the waiting.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from berth_dev.fuzz.general.generator import make_buffers as buffers
from berth_dev.fuzz.general.generator import make_control as control
from berth_dev.fuzz.general.generator.scope import Callee, Held, Scope, Slot, roots_of, values_of
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Binary, Expr, Value
from berth_dev.fuzz.general.program.valuetypes import INDEX, TOKEN, Type, future_of

# A token, then the values that become ready with it.
Handles = tuple[Value, ...]
# The buffers that tasks may use until they are waited for, and write where they are writable.
Loan = tuple[Held, ...]

# The number of callees, branches, loops and chains around one start.
MAX_WRAPPERS = 2
# Stock lowering cannot keep these in a coroutine's frame while it waits.
STACK_FEATURES = frozenset({"alloca"})
# Nor can it lower these in a coroutine, if they hold an op that waits or adds to a group.
NOT_AROUND_AWAITS = ("scf.for", "affine.for", "scf.index_switch", "cf.switch")
# An `async.func` is no affine scope, and One-Shot Bufferize does not see into it.
NOT_IN_ASYNC_FUNC = STACK_FEATURES | {"affine", "tensor", "tensor-ops"}


@dataclass(frozen=True)
class Job:
    """Work for one or more tasks that follow the tokens `after` and yield a value for each slot."""

    loan: Loan
    after: tuple[Value, ...] = ()
    slots: tuple[Slot, ...] = ()
    wrappers: int = 0

    @property
    def wrapped(self) -> "Job":
        return replace(self, wrappers=self.wrappers + 1)

    def new_handles(self) -> Handles:
        return (Value(TOKEN), *(Value(future_of(slot.type)) for slot in self.slots))


def may_await(scope: Scope) -> bool:
    """Returns whether the code may await.

    A function that a task calls must not, since it would block a thread of a small pool.
    """
    return not scope.pure or scope.nested_tasks == "async"


def data_types(scope: Scope) -> list[Type]:
    return [type for type in scope.draft.palette if not type.is_table]


def read_only(loan: Loan) -> Loan:
    return tuple(replace(held, writable=held.type.is_immutable) for held in loan)


def without(scope: Scope, features: frozenset[str]) -> None:
    scope.draft = replace(scope.draft, features=scope.draft.features - features)


def meanwhile(scope: Scope) -> None:
    """Makes, writes and drops buffers, which get the bytes of any that were given up too soon."""
    buffers.retire(scope, buffers.fresh(scope, scope.choose(data_types(scope))))
    if scope.chance(0.3):
        control.populate(scope, 1)


def draw_slots(scope: Scope, loan: Loan) -> tuple[Slot, ...]:
    types = data_types(scope) + [held.type for held in loan if not held.type.layout]
    slots = []
    for _ in range(scope.choose((0, 1, 1, 2)) if scope.has("task-values") else 0):
        type = replace(scope.choose(types), kind="memref") if scope.chance(0.7) else INDEX
        owning = buffers.is_plain(type) and scope.maybe("dealloc", 0.4)
        slots.append(Slot(type, owning or scope.chance(0.5), owning))
    return tuple(slots)


def receive(scope: Scope, value: Value, slot: Slot, loan: Loan) -> None:
    """Takes what a task with this loan has yielded."""
    if slot.type == INDEX:
        scope.add(tree.Observe((), value, scope.seed()))
        scope.scalars.append(buffers.small(scope, value))
    else:
        scope.hold_slot(value, slot, roots_of(loan) | scope.new_root())


def use_all(body: Scope) -> None:
    for held in list(body.held):
        buffers.observe(body, held)
    if body.chance(0.7):
        buffers.overwrite(body)
        body.unseen = [value for value in body.unseen if body.chance(0.3)]


def end_task(
    body: Scope, job: Job, arguments: Sequence[Value] = (), gifts: Sequence[Held] = ()
) -> tree.Block:
    numbers = {
        n: buffers.load_number(body, body.pick(buffers.has_elements) or filled_cells(body))
        for n, slot in enumerate(job.slots)
        if slot.type == INDEX
    }
    given = buffers.provide_all(body, [s for s in job.slots if s.type != INDEX], stack_since=0)
    for held in gifts:
        is_spare = held in body.held and held.roots.isdisjoint(roots_of(given))
        if is_spare and body.may_free(held) and body.maybe("task-frees", 0.7):
            buffers.free(body, held)
    block = control.close(body, arguments, given)
    rest = iter(block.yields)
    return replace(block, yields=tuple(numbers.get(n) or next(rest) for n in range(len(job.slots))))


def filled_cells(scope: Scope) -> Held:
    """Returns a buffer with a cell for each iteration of any loop that starts tasks."""
    return buffers.fresh(scope, Type("memref", "i64", (12,)))


def task_scope(scope: Scope, held: Sequence[Held]) -> Scope:
    body = scope.child()
    body.held, body.uninitialized, body.pure = list(held), [], True
    return body


def add_task(scope: Scope, job: Job, is_omp: bool = False, first: Job | None = None) -> Handles:
    """Starts one task. It takes the values of the job `first`, which is started before it."""
    earlier = launch(scope, first) if first else ()
    if first:
        meanwhile(scope)
        # A value orders the tasks as well as the token does.
        job = replace(job, after=earlier[:1] if not earlier[1:] or scope.chance(0.4) else ())
    gifts = []
    if not job.loan or scope.chance(0.7):
        gifts.append(buffers.fresh(scope, scope.choose(data_types(scope)), on_heap=True))
        scope.held.remove(gifts[0])
    body = task_scope(scope, [*job.loan, *gifts])
    if body.depth < control.MAX_DEPTH - 1 and scope.maybe("task-nests", 0.35):
        body.nested_tasks = "omp" if is_omp else "async"
        without(body, frozenset() if is_omp else STACK_FEATURES)
    arguments = [Value(value.type.item) for value in earlier[1:]]
    for argument, slot in zip(arguments, first.slots if first else (), strict=True):
        receive(body, argument, slot, job.loan)
    if body.nested_tasks:
        # The maker of tasks, which this module cannot import.
        body.draft.use_tasks(body)
    use_all(body)
    control.populate(body, body.between(0, 1))
    block = end_task(body, job, arguments, gifts)
    handles = () if is_omp else job.new_handles()
    scope.add(tree.Task(handles, is_omp, job.after, earlier[1:], block))
    return handles


def add_parent(scope: Scope, job: Job, is_omp: bool, start: Callable[[Scope], Handles]) -> Handles:
    """Starts a task that ends before those that it starts. It yields their handles."""
    body = task_scope(scope, [held for held in read_only(job.loan) if held in job.loan])
    inner = start(body)
    meanwhile(body)
    block = replace(control.close(body, (), ()), yields=inner)
    handles = () if is_omp else (Value(TOKEN), *(Value(future_of(value.type)) for value in inner))
    scope.add(tree.Task(handles, is_omp, job.after, (), block))
    return handles


def in_callee(
    scope: Scope,
    loan: Loan,
    others: Sequence[Expr],
    write: Callable[[Scope, Loan, tuple[Value, ...]], tuple[Expr, ...]],
    handles: Handles | None = None,
) -> Handles:
    """Calls a new function, which `write` fills, given its parameters for the loan and the others.

    With `handles` it is an `async.func` that has those results.
    """
    is_async = handles is not None
    name, public = f"task{next(scope.draft.numbers)}", not is_async and scope.maybe("public", 0.5)
    function = tree.Function(name, public, is_async=is_async)
    callee = Callee(function, (), (), pure=scope.pure or is_async)
    fuel, parameters = Value(), (Value(), Value())
    body = Scope(scope.draft, callee, fuel, parameters, callee.pure, scope.depth + 1, False)
    body.first_root = next(scope.draft.numbers)
    lent = tuple(Held(Value(held.type), body.new_root(), held.writable) for held in loan)
    given = tuple(Value(other.type if isinstance(other, Value) else INDEX) for other in others)
    yields = write(body, lent, given)
    arguments = (fuel, *parameters, *values_of(lent), *given)
    function.body = tree.Block(arguments, tuple(body.statements), yields)
    results = handles or tuple(Value(value.type) for value in yields if isinstance(value, Value))
    function.result_types = tuple(result.type for result in results)
    operands = (scope.fuel, *scope.parameters, *values_of(loan), *others)
    scope.add(tree.Call(results, function, operands))
    return results


def choose_style(scope: Scope, styles: dict[str, str]) -> str:
    if scope.nested_tasks == "async":
        styles = {style: name for style, name in styles.items() if style not in NOT_AROUND_AWAITS}
    return scope.choose_allowed(styles)


def inner_scope(scope: Scope) -> Scope:
    return replace(scope.repeated_child(), nested_tasks=scope.nested_tasks)


def in_branch(scope: Scope, write: Callable[[Scope, int], Handles]) -> Handles:
    """Adds a branch, each arm of which `write` fills, given its number."""
    style = choose_style(scope, control.BRANCH_STYLES | {"scf.if": ""})
    selector, count = control.branch_head(scope, style)
    arms, blocks = [inner_scope(scope) for _ in range(min(count, 3))], []
    for number, arm in enumerate(arms):
        handles = write(arm, number)
        blocks.append(replace(control.close(arm, (), ()), yields=handles))
        scope.unseen += arm.unseen
    results = tuple(Value(handle.type) for handle in handles)
    scope.add(tree.Branch(results, style, selector, tuple(blocks)))
    return results


def in_loop(
    scope: Scope, trips: Expr, inits: Handles, write: Callable[[Scope, Value, Handles], Handles]
) -> Handles:
    """Adds a loop, whose body `write` fills, given the count and the handles carried."""
    styles = {style: name for style, name in control.LOOP_STYLES.items() if name != "irreducible"}
    # The size of a group counts on exactly that many trips.
    styles = {style: name for style, name in styles.items() if inits or not style.endswith(".do")}
    style = choose_style(scope, styles | {"scf.for": "", "scf.while": ""})
    body, index = inner_scope(scope), Value()
    body.scalars.append(index)
    carried, results = (tuple(Value(init.type) for init in inits) for _ in range(2))
    yields = write(body, index, carried)
    block = replace(control.close(body, (index, *carried), ()), yields=yields)
    scope.unseen += body.unseen
    scope.add(tree.Loop(results, style, trips, 0, inits, (block,)))
    return results


def draw_trips(scope: Scope) -> Expr:
    """Returns a count that a loop of any style can have."""
    return control.trip_count(scope, "affine.for")


def launch_chain(scope: Scope, job: Job) -> Handles:
    first = replace(job, slots=draw_slots(scope, job.loan))
    return add_task(scope, job, first=first)


def launch_in_branch(scope: Scope, job: Job) -> Handles:
    def write(arm: Scope, number: int) -> Handles:
        return job.after if number and job.after and not job.slots else launch(arm, job)

    return in_branch(scope, write)


def launch_in_loop(scope: Scope, job: Job) -> Handles:
    """Starts tasks in a loop.

    Each follows the last, or else runs beside it and the loop then waits for the last.
    """
    overlaps = may_await(scope) and scope.chance(0.5)
    job = replace(job, loan=read_only(job.loan)) if overlaps else job

    def write(body: Scope, _: Value, carried: Handles) -> Handles:
        handles = launch(body, replace(job, after=() if overlaps else carried[:1]))
        meanwhile(body)
        if overlaps:
            body.add(tree.Wait((), carried[0]))
        return handles

    # The first task is waited for with the loop's, but only it follows `after`.
    if overlaps and job.after:
        scope.add(tree.Wait((), job.after[0]))
    first = add_task(scope, replace(job, after=()) if overlaps else job)
    return in_loop(scope, draw_trips(scope), first, write)


def launch_in_callee(scope: Scope, job: Job) -> Handles:
    def write(body: Scope, loan: Loan, after: tuple[Value, ...]) -> Handles:
        handles = launch(body, replace(job, loan=loan, after=after))
        if body.chance(0.5):
            meanwhile(body)
        return handles

    return in_callee(scope, job.loan, job.after, write)


def launch_async_func(scope: Scope, job: Job) -> Handles:
    """Calls an `async.func`, which returns to its caller where it awaits an earlier task."""
    after = job.after or add_task(scope, replace(job, slots=()))
    loan = tuple(held for held in job.loan if not held.type.is_tensor)

    def write(body: Scope, loan: Loan, after: tuple[Value, ...]) -> tuple[Expr, ...]:
        without(body, NOT_IN_ASYNC_FUNC)
        body.draft.palette = [replace(type, kind="memref") for type in data_types(body)]
        buffers.fresh(body)
        body.add(tree.Wait((), after[0]))
        body.held += loan
        use_all(body)
        return end_task(body, job).yields

    return in_callee(scope, loan, after, write, job.new_handles())


def launch_in_task(scope: Scope, job: Job) -> Handles:
    """Starts the job inside a task that ends first, and whose values are the job's handles."""
    outer = add_parent(scope, job, False, lambda body: launch(body, replace(job, after=())))
    handles = job.new_handles()
    for handle, value in zip(handles, outer[1:], strict=True):
        scope.add(tree.Wait((handle,), value))
    return handles


def launch(scope: Scope, job: Job) -> Handles:
    """Starts async tasks for the job. Any of the handles is ready only when all are over."""
    if job.wrappers >= MAX_WRAPPERS or scope.chance(0.2 + 0.5 * job.wrappers):
        return add_task(scope, job)
    if scope.maybe("task-calls", 0.35):
        return launch_in_callee(scope, job.wrapped)
    ways = {launch_chain: "", launch_in_branch: "", launch_in_loop: ""}
    ways |= {launch_async_func: "async-func"}
    if may_await(scope) and not job.slots:  # An async.value cannot hold another.
        ways |= {launch_in_task: "task-nests"}
    return scope.choose_allowed(ways)(scope, job.wrapped)


def scatter(
    scope: Scope, job: Job, group: Value | None, trips: Expr | None, may_outlive: bool = False
) -> Handles:
    """Starts tasks that give no handles: `trips` of them, or one. They join the group, or else are
    `omp.task`s. Those may start others that outlive them, if the wait covers descendants."""
    may_wrap = job.wrappers < MAX_WRAPPERS

    def write_callee(body: Scope, loan: Loan, given: tuple[Value, ...]) -> Handles:
        inner = given[0] if group else None, None if trips is None else given[-1]
        return scatter(body, replace(job.wrapped, loan=loan), *inner, may_outlive)

    def write_iteration(body: Scope, index: Value, _: Handles) -> Handles:
        loan = tuple(own_part(body, held, index) for held in job.loan)
        scatter(body, replace(job.wrapped, loan=loan), group, None, may_outlive)
        if body.chance(0.4):
            meanwhile(body)
        return ()

    def write_inside(inner: Scope, _: int = 0) -> Handles:
        return scatter(inner, job.wrapped, group, trips, may_outlive)

    if may_wrap and scope.maybe("task-calls", 0.5):
        in_callee(scope, job.loan, [x for x in (group, trips) if x is not None], write_callee)
    elif may_wrap and scope.chance(0.12):
        in_branch(scope, write_inside)
    elif trips is not None:
        in_loop(scope, trips, (), write_iteration)
    elif group:
        scope.add(tree.AddToGroup((), launch(scope, job.wrapped)[0], group))
    elif may_wrap and may_outlive and scope.maybe("task-nests", 0.3):
        add_parent(scope, job, True, write_inside)
    else:
        add_task(scope, job, is_omp=True)
    return ()


def own_part(scope: Scope, held: Held, index: Value) -> Held:
    """Returns what one of the tasks of a loop may use of a buffer: its own cell, if it is to
    write."""
    if not held.writable or held.type.is_tensor:
        return held
    cell = Binary("remui", index, tree.sizes_of(held.value)[0])
    return buffers.subview(scope, held, tree.Window((cell,), (1,), (1,)))
