"""Turns a seed into a valid program."""

from dataclasses import replace
from math import prod
from random import Random

from berth_dev.fuzz.general.generator import (
    features,
    make_buffers,
    make_control,
    make_tasks,
    makers,
)
from berth_dev.fuzz.general.generator.scope import Callee, Draft, Held, Scope, Slot
from berth_dev.fuzz.general.interpreter.interpret import Answer, Machine
from berth_dev.fuzz.general.interpreter.memory import Dangling, Race, Uninitialized
from berth_dev.fuzz.general.program import promises, tree
from berth_dev.fuzz.general.program.arrays import DTYPES, Array
from berth_dev.fuzz.general.program.valuetypes import Layout, Type

MAX_ATTEMPTS = 200
CF_FEATURES = {"cf-branch", "cf-switch", "cf-loop", "irreducible", "early-return"}


def random_type(scope: Scope) -> Type:
    elements = ["i64"]
    if scope.has("elements"):
        elements += ["i32", "i16", "i8", "index", "f32", "f64"]
    if scope.has("odd-elements"):
        elements += ["i1", "i4", "f16", "complex<f32>", "vector<4xi32>"]
    shape: list[int | None] = [scope.choose((1, 2, 3, 4, 4, 6, 8, 9, 17, 40))]
    if scope.maybe("ranks", 0.6):
        shape = [] if scope.chance(0.25) else [scope.between(1, 4), scope.between(2, 5)]
    if shape and scope.maybe("large", 0.7):
        shape = (
            [scope.between(6, 12), scope.between(5, 10)] if shape[1:] else [scope.between(48, 120)]
        )
    if shape and scope.has(*make_buffers.DYNAMIC_FEATURES) and scope.chance(0.7):
        shape[scope.between(0, len(shape) - 1)] = None
    elif shape and scope.maybe("empty", 0.3):
        shape[0] = 0
    type = Type("memref", scope.choose(elements), tuple(shape))
    if scope.maybe("tensor", 0.85):
        return replace(type, kind="tensor")
    if scope.maybe("spaces", 0.6):
        type = replace(type, space=scope.between(1, 2))
    if all(shape) and scope.has("layout", "layout-alloc") and scope.chance(0.4):
        step = scope.between(1, 3)
        strides = tuple((stride or 0) * step for stride in type.strided.strides)
        type = replace(type, layout=Layout(strides, scope.between(1, 5)))
    return type


def add_tables(scope: Scope) -> None:
    draft = scope.draft
    entry = replace(draft.palette[0], kind="memref", layout=None)
    if scope.has("table"):
        size = None if scope.maybe("dynamic", 0.5) else scope.between(1, 3)
        draft.palette.append(Type("memref", entry, (size,)))
    if scope.has("global-table"):
        symbol = tree.Global("table", Type("memref", entry, scope.choose(((), (2,)))), False, None)
        draft.globals.append(symbol)
        make_buffers.fill_table(scope, make_buffers.get_global(scope, symbol))


def entry_slots(scope: Scope) -> list[Slot]:
    """Returns slots for arguments or results of `main`, of types that .npy files can hold."""
    types = [replace(type, layout=None, space=0) for type in scope.draft.palette]
    types = [type for type in types if type.element in DTYPES]
    count = scope.between(0, 2) if types and scope.has("entry-buffers") else 0
    return [Slot(scope.choose(types), writable=scope.chance(0.7)) for _ in range(count)]


def add_argument(scope: Scope, type: Type) -> None:
    sizes = tuple(scope.between(1, 7) if size is None else size for size in type.shape)
    contents = make_buffers.small_numbers(scope, str(type.element), prod(sizes))
    value = tree.Value(type)
    scope.add(tree.Argument((value,), Array(str(type.element), sizes, contents)))
    scope.hold(Held(value, scope.new_root(), writable=True))


def delegate(scope: Scope, parameters: list[Slot], results: list[Slot]) -> list[Held]:
    """Has `main` pass the inputs to `run`, which does the work, once or twice."""
    types = tuple(slot.type for slot in results)
    function = tree.Function("run", scope.maybe("public", 0.5), types)
    run = Callee(function, parameters, results, pure=False)
    make_control.define(scope, run, 0, scope.draft.budget)
    yields = make_control.add_call(scope, run, scope.fuel)
    if scope.chance(0.5):
        scope.parameters = (tree.Binary("addi", scope.parameters[0], 1), tree.Input(3))
        yields = make_control.add_call(scope, run, scope.fuel)
    return yields


def draw_program(random: Random, chosen: frozenset[str], size: int) -> tree.Program:
    if "tensor" in chosen and "tensor-cf" not in chosen:
        chosen -= CF_FEATURES
    if "tensor" in chosen and "tensor-affine" not in chosen:
        chosen -= {"affine"}
    if "tasks" in chosen:
        chosen -= {"entry-buffers"}  # `threads` passes and prints only numbers.
    alignment = random.choice((128, 256, 4096))
    draft = Draft(random, chosen, size, alignment, makers.weights_for(chosen), make_tasks.use_tasks)
    main = tree.Function("main", public=True)
    fuel, x, y = map(tree.Input, range(3))
    scope = Scope(
        draft, Callee(main, (), (), pure=False), fuel, (x, y), pure=False, may_return=False
    )
    draft.palette = [random_type(scope) for _ in range(scope.between(1, 3))]
    add_tables(scope)

    parameters, results = entry_slots(scope), entry_slots(scope)
    for slot in parameters:
        add_argument(scope, slot.type)
    if scope.has("entry-calls"):
        yields = delegate(scope, parameters, results)
    else:
        make_buffers.fresh(scope)
        make_control.populate(scope, size)
        yields = make_buffers.provide_all(scope, results, stack_since=0)
    # `close` reads what the work has done to the arguments, or must not have done.
    yields = [held for held in yields if not scope.is_on_stack(held, since=0)]
    main.body = make_control.close(scope, (), yields)
    main.result_types = tuple(held.type for held in yields)
    inputs = (scope.between(1, 2), *(scope.between(1, 6) for _ in range(3)))
    return tree.Program(main, inputs, "entry-arguments" in chosen, "optimized" in chosen)


def repair(program: tree.Program) -> Answer | None:
    """Drops the statements that the generator could not know to be invalid, such as a copy between
    two values that turn out to overlap. Gives the answer if the program is then valid."""
    while True:
        machine = Machine(program.inputs)
        try:
            return machine.run_program(program)
        except (Dangling, Uninitialized):
            raise  # The generator rules these out, so it has a bug.
        except Race:
            return None
        except tree.Invalid:
            culprit = machine.running
            if not isinstance(culprit, tree.Copy | tree.Map | tree.CheckAddress):
                return None
            if culprit.results or machine.is_exhausted:
                return None
            for block in program.blocks():
                block.statements = tuple(s for s in block.statements if s is not culprit)


def generate(
    seed: int, allowed: frozenset[str], forced: frozenset[str], size: int
) -> tuple[tree.Program, Answer]:
    random = Random(seed)
    for _ in range(MAX_ATTEMPTS):
        chosen = features.draw(random, allowed, forced)
        program = draw_program(random, chosen, size)
        if "tasks" in chosen and not promises.has_tasks(program):
            continue
        if answer := repair(program):
            return program, answer
    raise tree.Invalid(f"seed {seed} gives no program that ends soon; try a smaller --size")
