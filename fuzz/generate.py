"""Turns a seed into a valid program."""

from dataclasses import replace
from random import Random

import features
import make_buffers
import make_control
import tree
from interpret import Machine
from memory import Dangling, Uninitialized
from scope import Callee, Draft, Scope
from valuetypes import Layout, Type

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


def draw_program(random: Random, chosen: frozenset[str], size: int) -> tree.Program:
    """`main` passes the inputs to `run`, which does the work, once or twice."""
    if "tensor" in chosen and "tensor-cf" not in chosen:
        chosen -= CF_FEATURES
    if "tensor" in chosen and "tensor-affine" not in chosen:
        chosen -= {"affine"}
    draft = Draft(random, chosen, size, alignment=random.choice((128, 256, 4096)))
    main = tree.Function("main", public=True)
    fuel, x, y, z = map(tree.Input, range(4))
    scope = Scope(draft, Callee(main, (), (), pure=False), fuel, (x, y), pure=False)
    draft.palette = [random_type(scope) for _ in range(scope.between(1, 3))]
    add_tables(scope)

    run = Callee(tree.Function("run", scope.maybe("public", 0.5)), (), (), pure=False)
    make_control.define(scope, run, 0, size)
    scope.add(tree.Call((), run.function, (fuel, x, y)))
    if scope.chance(0.5):
        scope.add(tree.Call((), run.function, (fuel, tree.Binary("addi", x, 1), z)))
    main.body = tree.Block((), tuple(scope.statements))
    inputs = (scope.between(1, 2), *(scope.between(1, 6) for _ in range(3)))
    return tree.Program(main, inputs, "entry-arguments" in chosen)


def repair(program: tree.Program) -> bool:
    """Drops the statements that the generator could not know to be invalid, such as a copy between
    two values that turn out to overlap. Says whether the program is then valid."""
    while True:
        machine = Machine(program.inputs)
        try:
            machine.run_program(program)
            return True
        except (Dangling, Uninitialized):
            raise  # The generator rules these out, so it has a bug.
        except tree.Invalid:
            culprit = machine.running
            if not isinstance(culprit, tree.Copy | tree.Map | tree.CheckAddress):
                return False
            if culprit.results or machine.is_exhausted:
                return False
            for block in program.blocks():
                block.statements = tuple(s for s in block.statements if s is not culprit)


def generate(seed: int, allowed: frozenset[str], forced: frozenset[str], size: int) -> tree.Program:
    random = Random(seed)
    for _ in range(MAX_ATTEMPTS):
        program = draw_program(random, features.draw(random, allowed, forced), size)
        if repair(program):
            return program
    raise tree.Invalid(f"seed {seed} gives no program that ends soon; try a smaller --size")
