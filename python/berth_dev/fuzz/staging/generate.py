"""From a seed to a program: `main` fills arrays, has nests work on them, and returns their sum."""

import math
from dataclasses import replace
from itertools import chain

from berth_dev.fuzz.replay import PartedRandom, Replayable
from berth_dev.fuzz.staging.arrays import Memory, NestArray, blur, get_global
from berth_dev.fuzz.staging.indices import Iterations, expr_of
from berth_dev.fuzz.staging.nests import statements
from berth_dev.fuzz.staging.place import NestPlace
from berth_dev.fuzz.staging.writer import ELEMENTS, FunctionWriter, ModuleWriter

_EXTENTS = {1: (8, 300), 2: (5, 48), 3: (4, 15), 4: (3, 7), 5: (3, 5)}
"""By the depth of the nests."""
_MAX_ELEMENTS = 12000


def _arrays(memory: Memory, depth: int, extent: int) -> list[NestArray]:
    rng, chance = memory.rng, memory.module.chance
    sharing, blurring = rng.choice((0, 0, 0, 0.3, 0.7)), rng.choice((0, 0, 0.3, 0.9))
    sizes = (extent, extent, extent + 1, extent + 2, extent + 4, 2 * extent + 1, 3 * extent)
    usual = rng.choice(ELEMENTS)
    arrays: list[NestArray] = []
    for _ in chain([0], rng.optional(range(1, rng.randint(1, 5)))):
        rank = rng.choice((min(depth, 4), min(depth, 3), 2, 1, rng.randint(0, 4)))
        shape = [rng.choice((1, 2, 3) if chance(0.07) else sizes) for _ in range(rank)]
        if rank == 1 and chance(0.3):
            shape = [extent * (extent + 1)]
        while math.prod(shape) > _MAX_ELEMENTS:
            shape[rng.randrange(rank)] //= 2
            shape = [max(size, 1) for size in shape]
        shares = bool(arrays) and chance(sharing)
        if shares and chance(0.3):
            arrays.append(rng.choice(arrays))
            continue
        element = usual if chance(0.5) else rng.choice(ELEMENTS)
        array = memory.array(rng.choice(arrays).element if shares else element, (*shape,), shares)
        arrays.append(blur(memory.f, array) if chance(blurring) else array)
    return arrays


def _kernel(memory: Memory, place: NestPlace, depth: int) -> list[str]:
    """Writes a kernel and calls it once or twice, with other symbols and other aliases.

    Returns the results.
    """
    main, module, rng, extent = memory.f, memory.module, memory.rng, place.extent
    f = FunctionWriter(module, "@kernel", is_public=module.chance(0.4))
    arrays = [replace(array, name=f.parameter(array.type)) for array in place.arrays]
    for symbol, array in memory.globals.items():
        if module.chance(0.5):
            arrays.append(get_global(f, symbol, array))
    calls = rng.choice((1, 1, 2))
    numbers = (extent,) * 4 + (extent - 1, extent - 1, extent // 2, extent // 2, 2, 1, 0, -2)
    given = {
        f.parameter("index"): [rng.choice(numbers) for _ in range(calls)]
        for _ in range(rng.randrange(3))
    }
    columns = dict(given)
    if arrays[0].shape and module.chance(0.3):
        size = f.op(f"memref.dim {arrays[0].name}, {f.constant(0)} : {arrays[0].type}", "%n")
        columns[size] = [arrays[0].shape[0]] * calls
    f.symbols.update(columns)
    inner = NestPlace(f, Iterations(calls, columns), arrays, extent, place.oddness)
    inner.symbols += map(expr_of, columns)
    f.finish(_work(inner, depth))

    results, passed = [], place.arrays
    for call in range(calls):
        symbols = [main.constant(values[call]) for values in given.values()]
        types = [array.type for array in passed] + ["index"] * len(symbols)
        results.append(main.call(f.name, [array.name for array in passed] + symbols, types))
        passed = [
            rng.choice([b for b in place.arrays if replace(b, name=a.name) == a]) for a in passed
        ]
    return results


def _work(place: NestPlace, depth: int) -> str:
    """Returns a sum of the values that the loops carry, and of some of the temporaries."""
    given = len(place.arrays)
    statements(place, depth)
    for array in dict.fromkeys(place.arrays[given:]):
        if place.chance(0.7):
            place.values.append(_sum(place.f, array, []))
    return place.f.mix(place.f.constant(1, "i64"), *place.values)


def _sum(f: FunctionWriter, array: NestArray, loops: list[str]) -> str:
    if len(loops) == len(array.shape):
        load = f.op(f"affine.load {array.name}[{', '.join(loops)}] : {array.type}")
        return f.widen(load, array.element)
    loop, total = f.module.fresh("%i"), f.module.fresh("%s")
    text = f"affine.for {loop} = 0 to {array.shape[len(loops)]}"
    result = f.op(f"{text} iter_args({total} = {f.constant(0, 'i64')}) -> (i64) {{")
    with f.region():
        f.line(f"affine.yield {f.mix(total, _sum(f, array, [*loops, loop]))} : i64")
    return result


def _program(rng: PartedRandom) -> str:
    module = ModuleWriter(rng)
    main = FunctionWriter(module, "@main", is_public=True)
    memory = Memory(main)
    depth = rng.choice((1, 2, 2, 2, 3, 3, 3, 4, 5))
    extent = rng.randint(*_EXTENTS[depth])
    arrays = _arrays(memory, depth, extent)
    place = NestPlace(main, Iterations(1, {}), arrays, extent, rng.choice((0, 0, 0.5, 1, 2)))
    with rng.part("work"):
        results = _kernel(memory, place, depth) if module.chance(0.8) else [_work(place, depth)]
    main.finish(memory.checksum(main.mix(*results)))
    return module.text()


def generate(seed: int) -> Replayable:
    """Returns a program that is mostly short, since the JIT takes its time by the line."""
    max_lines = 1000 if seed % 10 == 0 else 320

    def write(rng: PartedRandom) -> str | None:
        text = _program(rng)
        return text if text.count("\n") <= max_lines else None

    return Replayable.first(write, seed)
