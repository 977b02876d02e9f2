"""The oracle: computes a program's checksum without MLIR, and refuses a program that is invalid."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import NamedTuple

from berth_dev.fuzz.general.interpreter.containers import Container, joined, pieces_of
from berth_dev.fuzz.general.interpreter.indexed import compute, layer_points, nest_points
from berth_dev.fuzz.general.interpreter.memory import Dangling, Storage, View, row_major, width_of
from berth_dev.fuzz.general.interpreter.ordering import History, Order
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.arrays import Array
from berth_dev.fuzz.general.program.tree import Block, Expr, Invalid, Statement, Value
from berth_dev.fuzz.general.program.valuetypes import ELEMENT_BITS, INDEX, Type

MAX_STEPS = 20_000
MAX_CALL_DEPTH = 24
WORD = 1 << 64
# What a task costs, since each one sleeps.
TASK_STEPS = 300


@dataclass(eq=False)
class Future:
    """A token or an `async.value`: the segments that are over once it is ready, and its payload."""

    segments: int
    payload: "Datum" = 0


@dataclass(eq=False)
class Group:
    size: int
    members: list[Future] = field(default_factory=list)


Datum = int | View | Container | Future | Group


def signed(word: int) -> int:
    return word - WORD if word >= WORD // 2 else word


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "minui": min,
    "minsi": lambda left, right: min(left, right, key=signed),
}


class Answer(NamedTuple):
    """What `main` returns."""

    checksum: int
    arrays: list[Array]


class Interpreted(NamedTuple):
    """A valid program, with what it returns."""

    program: tree.Program
    answer: Answer


class Returned(Exception):
    def __init__(self, values: list[Datum]) -> None:
        self.values = values


def static(extents: tuple[int | None, ...]) -> tuple[int, ...]:
    assert None not in extents
    return tuple(extent or 0 for extent in extents)


class Machine:
    def __init__(self, inputs: tuple[int, ...]) -> None:
        self.inputs = inputs
        self.checksum = 0
        self.steps = 0
        self.depth = 0
        self.running: Statement | None = None
        self.frame: dict[Value, Datum] = {}
        self.stack: list[Storage] = []
        self.storages: list[Storage] = []
        self.globals: dict[tree.Global, View] = {}
        self.parallel_depth = 0
        self.order = Order()
        self.task_depth = 0
        self.awaited_by_tasks: set[Future] = set()

    @property
    def is_exhausted(self) -> bool:
        return self.steps > MAX_STEPS

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.is_exhausted:
            raise Invalid("the program runs for too long")

    def evaluate(self, expr: Expr) -> Datum:
        match expr:
            case int():
                return expr
            case Value():
                # The printer misses this where it has no need of an operand.
                if expr not in self.frame:
                    raise Invalid("a value is used where it is not defined")
                datum = self.frame[expr]
                if isinstance(datum, View) and datum.storage.freed:
                    raise Dangling("a use of freed memory")
                return datum
            case tree.Input():
                return self.inputs[expr.number]
            case tree.Dim():
                return self.view(expr.buffer).sizes[expr.axis]
            case tree.Length():
                return len(self.container(expr.sequence).items)
            case tree.Binary():
                left, right = self.number(expr.left), self.number(expr.right)
                if right == 0 and expr.op in ("divui", "remui"):
                    raise Invalid("a division by zero")
                return OPERATORS[expr.op](left, right) % WORD

    def number(self, expr: Expr) -> int:
        datum = self.evaluate(expr)
        assert isinstance(datum, int)
        return datum

    def numbers(self, exprs: tuple[Expr, ...]) -> tuple[int, ...]:
        return tuple(map(self.number, exprs))

    def view(self, value: Value) -> View:
        datum = self.evaluate(value)
        assert isinstance(datum, View)
        return datum

    def item(self, expr: Expr) -> int | View:
        datum = self.evaluate(expr)
        assert isinstance(datum, int | View)
        return datum

    def container(self, value: Value) -> Container:
        datum = self.evaluate(value)
        assert isinstance(datum, Container)
        return datum

    def future(self, value: Value) -> Future:
        datum = self.evaluate(value)
        assert isinstance(datum, Future)
        return datum

    def group(self, value: Value) -> Group:
        datum = self.evaluate(value)
        assert isinstance(datum, Group)
        return datum

    def position(self, expr: Expr | None) -> int | None:
        return None if expr is None else signed(self.number(expr))

    def allocate(self, type: Type, sizes: tuple[int, ...]) -> View:
        strides = static(type.layout.strides) if type.layout else row_major(sizes)
        offset = type.strided.offset or 0
        count = offset + 1 + sum((n - 1) * step for n, step in zip(sizes, strides, strict=True))
        count = count if prod(sizes) else 0
        self.spend(count + max(sizes, default=0))
        width = width_of(type.element)
        history = None if type.is_tensor else History(self.order)
        self.storages.append(Storage([None] * (count * width), offset * width, history=history))
        return View(self.storages[-1], type.element, offset * width, sizes, strides)

    def filled(self, type: Type, sizes: tuple[int, ...], contents: tuple[int, ...]) -> View:
        view = self.allocate(type, sizes)
        for address, value in zip(view.addresses(), contents, strict=False):
            view.write_at(address, value)
        return view

    def snapshot(self, view: View) -> View:
        """Returns a buffer of its own, with what the view holds now."""
        copy = self.filled(Type("memref", view.element), view.sizes, view.contents())
        copy.storage.on_heap = True
        return copy

    def get_global(self, symbol: tree.Global) -> View:
        if symbol not in self.globals:
            view = self.filled(symbol.type, static(symbol.type.shape), symbol.contents or ())
            view.storage.constant = symbol.constant
            # A global's contents are there before any task.
            view.storage.history = History(self.order)
            self.globals[symbol] = view
        if self.parallel_depth and not symbol.constant:
            raise Invalid("a parallel loop uses a writable global")
        return self.globals[symbol]

    def window(self, source: View, window: tree.Window, rank: int) -> View:
        offsets, sizes = self.numbers(window.offsets), self.numbers(window.sizes)
        for offset, size, step, limit in zip(
            offsets, sizes, window.steps, source.sizes, strict=True
        ):
            if size == 0 or offset + (size - 1) * step >= limit:
                raise Invalid("a subview is out of bounds")
        strides = tuple(map(operator.mul, source.strides, window.steps))
        start = source.address(offsets)
        dropped = len(sizes) - rank
        return replace(source, start=start, sizes=sizes[dropped:], strides=strides[dropped:])

    def retype(self, op: str, source: View, type: Type) -> View:
        if op == "transpose":
            return replace(source, sizes=source.sizes[::-1], strides=source.strides[::-1])
        if op == "reinterpret_cast":
            start = source.start + (type.strided.offset or 0) * width_of(type.element)
            strides = static(type.strided.strides)
            return replace(source, start=start, sizes=static(type.shape), strides=strides).checked()
        if op in ("collapse_shape", "expand_shape"):
            sizes = (prod(source.sizes),) if op == "collapse_shape" else static(type.shape)
            if type.is_tensor:
                return self.filled(type, sizes, source.contents())
            return replace(source, sizes=sizes, strides=row_major(sizes))
        return source

    def write(self, statement: tree.Write, target: View) -> None:
        self.spend(prod(target.sizes))
        match statement:
            case tree.Fill():
                seed = self.number(statement.seed)
                steps = () if statement.is_uniform else tree.FILL_STEPS
                for index in target.indices():
                    if not index or index[0] % statement.step == 0:
                        target.write(index, seed + sum(map(operator.mul, index, steps)))
            case tree.Copy():
                self.copy(self.view(statement.source), target)
            case tree.InsertSlice():
                source = self.view(statement.source)
                self.copy(source, self.window(target, statement.window, len(source.sizes)))
            case tree.Map():
                sources = [self.view(source) for source in statement.sources]
                for source in sources:
                    if source.sizes != target.sizes or source != target and source.overlaps(target):
                        raise Invalid("a linalg op on operands that differ in shape or overlap")
                for index in target.indices():
                    value = 1
                    for source in sources + [target] * statement.accumulates:
                        value = value * tree.MIX_FACTOR + source.number(index)
                    target.write(index, value)
            case tree.Indexed():
                self.write_indexed(statement, target)
            case tree.Stir():
                source = self.view(statement.source)
                for index in target.indices():
                    at = source.wrapped(sum(index) + 1)
                    target.write(index, source.number(at) * tree.MIX_FACTOR + 1)
            case tree.Store():
                index = self.numbers(tree.indices_at(statement.target, statement.position))
                target.write(index, self.item(statement.value))
            case tree.Parallel():
                self.run_parallel(statement.body, target)

    def write_indexed(self, statement: tree.Indexed, target: View) -> None:
        views = [*(self.view(source.buffer) for source in statement.sources), target]
        if isinstance(statement, tree.Nest):
            ends = [min(map(signed, self.numbers(each.limits))) for each in statement.ranges]
            self.spend(prod(max(end, 0) for end in ends))
            points = nest_points(statement, ends)
        else:
            assert isinstance(statement, tree.Layer)
            points = layer_points(statement, views)
            self.spend(len(points))
        compute(statement, views, points)

    def copy(self, source: View, target: View) -> None:
        if source.sizes != target.sizes or source.overlaps(target):
            raise Invalid("a copy between operands that differ in shape or overlap")
        for index in target.indices():
            target.write(index, source.read(index))

    def run_parallel(self, body: Block, target: View) -> None:
        shared = list(self.storages)
        for storage in shared:
            storage.sharers += 1
        self.parallel_depth += 1
        target.storage.busy = True
        values = [self.run_scope(body, [index])[0] for index in range(target.sizes[0])]
        target.storage.busy = False
        self.parallel_depth -= 1
        for storage in shared:
            storage.sharers -= 1
        for index, value in enumerate(values):
            assert isinstance(value, int)
            target.write((index,), value)

    def trips_of(self, loop: tree.Loop) -> int:
        return max(self.number(loop.trips), loop.tests_last)

    def choice_of(self, selector: Expr, count: int) -> int:
        return self.number(selector) % count

    def run_loop(self, loop: tree.Loop) -> list[Datum]:
        carried = [self.evaluate(init) for init in loop.inits]
        start = self.number(loop.start)
        for count in range(min(self.trips_of(loop), MAX_STEPS + 1)):
            body = loop.bodies[(start + count) % len(loop.bodies)]
            carried = self.run_scope(body, [count, *carried])
        return carried

    def call(self, function: tree.Function, arguments: list[Datum]) -> list[Datum]:
        if self.depth == MAX_CALL_DEPTH:
            raise Invalid("the calls nest too deeply")
        caller, self.frame = self.frame, {}
        self.depth += 1
        try:
            results = self.run_scope(function.body, arguments)
        except Returned as returned:
            results = returned.values
        self.depth -= 1
        self.frame = caller
        if any(isinstance(result, View) and result.storage.freed for result in results):
            raise Dangling("a function returns its stack")
        return results

    def run_task(self, work: Callable[[], list[Datum]], is_omp: bool = False) -> list[Datum]:
        self.spend(TASK_STEPS)
        with self.order.task(is_omp):
            self.task_depth += 1
            payloads = [0, *work()]
            self.task_depth -= 1
            futures: list[Datum] = [Future(self.order.past, payload) for payload in payloads]
        return [] if is_omp else futures

    def wait_for(self, future: Future) -> Datum:
        if self.task_depth:
            # Stock's runtime resumes a task under the lock of what it has awaited.
            if future in self.awaited_by_tasks:
                raise Invalid("a second await by a task may never end")
            self.awaited_by_tasks.add(future)
        self.order.wait(future.segments)
        return future.payload

    def run_on_tasks(self, statement: tree.OnTasks) -> list[Datum]:
        match statement:
            case tree.Task(after=after, operands=operands, body=body):

                def work() -> list[Datum]:
                    payloads = [self.wait_for(self.future(value)) for value in after + operands]
                    return self.run_scope(body, payloads[len(after) :])

                return self.run_task(work, statement.is_omp)
            case tree.TaskRegion():
                with self.order.task_region(statement.is_team):
                    self.run_scope(statement.body, [])
            case tree.CreateGroup():
                return [Group(self.number(statement.size))]
            case tree.AddToGroup():
                group = self.group(statement.group)
                group.members.append(self.future(statement.token))
                if len(group.members) > group.size:
                    raise Invalid("a group gets more tokens than its size")
            case tree.Wait(handle=handle):
                if handle is None:
                    self.order.wait(self.order.children)
                elif handle.type.kind != "group":
                    return [self.wait_for(self.future(handle))] * len(statement.results)
                elif len(self.group(handle).members) < self.group(handle).size:
                    raise Invalid("a wait for a group that is not full never ends")
                else:
                    for member in self.group(handle).members:
                        self.wait_for(member)
        return []

    def run(self, statement: Statement) -> list[Datum]:
        type = statement.results[0].type if statement.results else INDEX
        match statement:
            case tree.Alloc():
                view = self.allocate(type, self.numbers(statement.sizes))
                view.storage.alignment = statement.alignment
                view.storage.on_heap = not statement.stack
                if statement.stack:
                    self.stack.append(view.storage)
                return [view]
            case tree.Realloc():
                old = self.view(statement.source)
                view = self.allocate(type, (self.number(statement.size),))
                kept = min(old.sizes[0], view.sizes[0]) * width_of(type.element)
                view.storage.cells[:kept] = old.storage.cells[:kept]
                view.storage.on_heap = True
                old.free()
                return [view]
            case tree.Dealloc():
                self.view(statement.buffer).free()
            case tree.GetGlobal():
                return [self.get_global(statement.symbol)]
            case tree.Argument():
                return [self.filled(type, statement.array.sizes, statement.array.contents)]
            case tree.Concat(second=second):
                tail = (second,) if isinstance(second, int) else self.view(second).contents()
                contents = self.view(statement.first).contents() + tail
                return [self.filled(type, (len(contents),), contents)]
            case tree.Subview():
                return [self.window(self.view(statement.source), statement.window, type.rank)]
            case tree.Retype():
                return [self.retype(statement.op, self.view(statement.source), type)]
            case tree.ByteView():
                source, sizes = self.view(statement.source), static(type.shape)
                start = source.start + self.number(statement.shift)
                if start % width_of(type.element) or source.storage.alignment < 8:
                    raise Invalid("a view is misaligned")
                return [
                    View(source.storage, type.element, start, sizes, row_major(sizes)).checked()
                ]
            case tree.Select():
                choices = list(map(self.evaluate, statement.choices))
                # The op is elementwise, and so undefined on tensors that differ in shape.
                if type.is_tensor and len({self.view(c).sizes for c in statement.choices}) > 1:
                    raise Invalid("a select between tensors that differ in shape")
                return [choices[self.choice_of(statement.selector, 2)]]
            case tree.Write():
                target = self.view(statement.target)
                target = target.clone() if statement.results else target
                self.write(statement, target)
                return [target] * len(statement.results)
            case tree.Load():
                index = self.numbers(tree.indices_at(statement.source, statement.position))
                return [self.view(statement.source).read(index)]
            case tree.Observe():
                digest = self.digest(statement.buffer, self.number(statement.salt))
                self.checksum += digest ^ digest >> tree.HASH_SHIFT
            case tree.CheckAddress():
                view = self.view(statement.buffer)
                if view.start or view.storage.alignment < statement.alignment:
                    raise Invalid("the checksum depends on an address")
            case tree.Branch():
                arm = statement.arms[self.choice_of(statement.selector, len(statement.arms))]
                is_scope = statement.style == "memref.alloca_scope"
                return self.run_scope(arm, []) if is_scope else self.run_block(arm, [])
            case tree.Loop():
                return self.run_loop(statement)
            case tree.Call(callee=callee):
                arguments = list(map(self.evaluate, statement.arguments))
                if callee.is_async:
                    return self.run_task(lambda: self.call(callee, arguments))
                return self.call(callee, arguments)
            case tree.Return():
                if self.choice_of(statement.selector, 2) == 0:
                    raise Returned(list(map(self.evaluate, statement.values)))
            case _ if isinstance(statement, tree.OnTasks):
                return self.run_on_tasks(statement)
            case _:
                return self.run_on_container(statement, type)
        return []

    def kept(self, container: Type, expr: Expr) -> int | View:
        """Returns what the container stores: for a sequence a copy of a memref, and for a tape the
        memref itself."""
        item = self.item(expr)
        if isinstance(item, int):
            return item % (1 << ELEMENT_BITS[str(container.item)])
        return self.snapshot(item) if container.is_sequence else item

    def new_container(self, items: Sequence[int | View]) -> Container:
        self.spend(len(items))
        self.storages.append(Storage(list(items)))
        return Container(self.storages[-1])

    def run_on_container(self, statement: Statement, type: Type) -> list[Datum]:
        match statement:
            case tree.Create():
                return [self.new_container([self.kept(type, item) for item in statement.items])]
            case tree.Insert():
                longer = self.new_container(self.container(statement.sequence).items)
                longer.insert(self.position(statement.position), self.kept(type, statement.element))
                return [longer]
            case tree.Erase():
                shorter = self.new_container(self.container(statement.sequence).items)
                shorter.take(self.position(statement.position))
                return [shorter]
            case tree.At():
                element = self.container(statement.sequence).item_at(
                    self.position(statement.position)
                )
                assert isinstance(element, View)
                return [self.snapshot(element)]
            case tree.SetSlot(sequence=slots):
                element = self.kept(slots.type, statement.element)
                self.container(slots).set(self.position(statement.position), element)
            case tree.Join(sequence=sequence):
                stacks = type.rank > sequence.type.item.rank
                sizes, contents = joined(self.container(sequence), statement.axis, stacks)
                whole = self.filled(type, sizes, contents)
                whole.storage.on_heap = True
                return [whole]
            case tree.Split(source=source):
                size = 1 if statement.size is None else self.number(statement.size)
                squeezes = type.item.rank < source.type.rank
                pieces = pieces_of(self.view(source), statement.axis, size, squeezes)
                return [self.new_container(pieces)]
            case tree.Push(tape=tape):
                self.container(tape).insert(None, self.kept(tape.type, statement.value))
            case tree.Pop():
                return [self.container(statement.tape).take(None)]
        return []

    def digest(self, value: Value, digest: int) -> int:
        datum = self.evaluate(value)
        items = datum.items if isinstance(datum, Container) else [self.item(value)]
        if isinstance(datum, Container) and value.type.kind == "tape":
            items = [datum.take(None)]
            datum.insert(None, items[0])
        for item in items:
            numbers = (item,) if isinstance(item, int) else item.contents()
            self.spend(1 + len(numbers))
            for number in numbers:
                digest = (digest * tree.HASH_FACTOR + number) % WORD
        return digest

    def run_block(self, block: Block, arguments: list[Datum]) -> list[Datum]:
        self.spend(1 + len(block.statements))
        self.frame.update(zip(block.arguments, arguments, strict=True))
        for statement in block.statements:
            self.running = statement
            results = self.run(statement)
            self.frame.update(zip(statement.results, results, strict=True))
        self.running = None
        return list(map(self.evaluate, block.yields))

    def run_scope(self, block: Block, arguments: list[Datum]) -> list[Datum]:
        """Runs a block at whose end its stack buffers die."""
        height = len(self.stack)
        try:
            results = self.run_block(block, arguments)
        except Returned:
            self.unwind(height)
            raise
        self.unwind(height)
        return results

    def unwind(self, height: int) -> None:
        while len(self.stack) > height:
            self.stack.pop().release()

    def run_program(self, program: tree.Program) -> Answer:
        views = [result for result in self.call(program.main, []) if isinstance(result, View)]
        if not self.order.is_all_over:
            raise Invalid("a task may outlive the program")
        arrays = [Array(str(view.element), view.sizes, view.contents()) for view in views]
        return Answer(signed(self.checksum % WORD), arrays)


def answer_of(program: tree.Program) -> Answer:
    return Machine(program.inputs).run_program(program)


class Detour(Machine):
    """Takes other arms than the program would, and enters the loops that it would skip."""

    def __init__(self, inputs: tuple[int, ...], shift: int) -> None:
        super().__init__(inputs)
        self.shift = shift

    def trips_of(self, loop: tree.Loop) -> int:
        trips = super().trips_of(loop)
        # A loop over a table must not come round to an entry again.
        is_plain = trips == 0 or loop.inits
        return max(trips, 3) if is_plain else trips

    def choice_of(self, selector: Expr, count: int) -> int:
        guards_recursion = isinstance(selector, tree.Binary) and selector.op == "minui"
        return (self.number(selector) + (0 if guards_recursion else self.shift)) % count


def dangles_on_other_paths(program: tree.Program) -> bool:
    """Returns whether a path not taken misuses memory, which a static check would be right to
    report. Only some paths are tried."""
    for shift in range(6):
        inputs = tuple(value + (shift // 2 >> n % 2 & 1) for n, value in enumerate(program.inputs))
        try:
            Detour(inputs, shift).run_program(program)
        except Dangling:
            return True
        except Invalid:
            pass
    return False
