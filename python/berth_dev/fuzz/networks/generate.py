"""From a seed to a network. An even seed gives a plain chain, an odd one a mixture of layers."""

from random import Random

from berth_dev.fuzz.networks.builder import Builder, Layer, need
from berth_dev.fuzz.networks.graph import DYNAMIC, SEEDED_BATCH, Network, Shape, SsaValue, volume
from berth_dev.fuzz.networks.layers import (
    assembly,
    blocks,
    control,
    elementwise,
    gathers,
    products,
    reductions,
    views,
    windows,
)

MIN_OPS, MAX_OPS = 3, 25
_MAX_ATTEMPTS = 200

# How often each layer is tried, against the others of its table.
CHAIN: dict[Layer, float] = {
    windows.convolution: 10,
    windows.depthwise: 4,
    windows.grouped: 1,
    windows.pool: 4,
    windows.global_pool: 0.3,
    products.matmul: 5,
    products.flatten: 0.5,
    blocks.residual: 6,
    elementwise.activation: 4,
}
MIXTURE: dict[Layer, float] = {layer: weight / 2 for layer, weight in CHAIN.items()} | {
    products.mix_rows: 2,
    products.matvec: 1,
    blocks.dense_block: 1.5,
    blocks.inception: 0.7,
    blocks.quantized: 1,
    blocks.attention: 8,
    elementwise.binary: 4,
    elementwise.scale_and_shift: 2,
    elementwise.transposed: 1.5,
    elementwise.positional: 1.5,
    elementwise.two_results: 1,
    elementwise.named_unary: 1.5,
    elementwise.mapped: 1,
    elementwise.select: 1,
    elementwise.convert: 2,
    reductions.reduction: 1,
    reductions.excite: 1,
    reductions.argmax: 0.7,
    reductions.softmax: 1,
    reductions.layer_norm: 1,
    views.transpose: 2,
    views.broadcast: 1.5,
    views.collapse: 1,
    views.expand: 1.5,
    views.reshape: 1,
    views.take_slice: 2,
    views.shuffle: 1,
    assembly.pad: 2,
    assembly.concat: 3,
    assembly.insert_into_empty: 1,
    assembly.insert_into_fill: 1,
    assembly.update: 1.5,
    assembly.collapsed_view: 2.5,
    gathers.upsample: 1,
    gathers.reverse: 0.7,
    gathers.lookup: 0.7,
    control.call: 0.5,
    control.loop: 0.5,
    control.choice: 0.5,
    control.late_scalar: 0.5,
    control.assertion: 0.4,
}


def _input_shape(b: Builder, rank: int, *, is_dynamic: bool) -> Shape:
    while True:
        batch = DYNAMIC if is_dynamic else b.random.choice([1, 1, 1, 2, 3])
        space = [b.random.randint(5, 40) for _ in range(max(rank - 2, 1))]
        if rank == 4 and b.chance(0.3):
            space[1] = space[0]
        channels = b.random.randint(1, 24)
        if rank == 2:
            shape: Shape = (DYNAMIC if is_dynamic else space[0], channels)
        else:
            shape = (batch, channels, *space) if b.channels_first else (batch, *space, channels)
        if 60 <= volume(shape) <= 12_000:
            return shape


def _weight(b: Builder) -> int:
    return sum(op.weight for op in b.ops)


def _grow(b: Builder, layers: dict[Layer, float], forks: float) -> list[SsaValue]:
    """Adds layers, most on the latest tensor, and returns the tensors that none reads."""
    target = b.random.randint(MIN_OPS, MAX_OPS)
    follows_batch = b.chance(0.5)
    ends = [b.arguments[0]]
    for _ in range(_MAX_ATTEMPTS):
        if _weight(b) >= target:
            break
        x = ends[-1]
        if len(ends) < 3 and b.chance(forks):
            x = b.random.choice(b.earlier(lambda value: value.element != "i1" and value.rank > 0))
        has_batch = follows_batch and DYNAMIC in x.shape
        b.batch_source = x if has_batch else b.arguments[0]
        [layer] = b.random.choices(list(layers), list(layers.values()))
        with b.attempt():
            y = layer(b, elementwise.moderate(b, x))
            need(_weight(b) <= MAX_OPS and y.shape.count(DYNAMIC) <= 1 and volume(y.shape) > 3)
            read = {name for op in b.ops for name in op.uses}
            ends = [*(end for end in ends if end.name not in read and end != y), y]
    return ends


def _extra_results(b: Builder, ends: list[SsaValue]) -> list[SsaValue]:
    """Returns, now and then, a result again, an argument, or a tensor from the middle."""
    extras = [b.random.choice(ends)] if b.chance(0.08) else []
    if b.chance(0.08):
        extras.append(b.arguments[0])
    if b.chance(0.25):
        extras.append(b.random.choice(b.earlier(lambda value: True)))
    if b.chance(0.08) and _weight(b) < MAX_OPS:
        with b.attempt():
            view = b.random.choice([views.take_slice, views.collapse, views.expand])
            extras.append(view(b, b.random.choice([b.arguments[0], *ends])))
    return extras


def generate(seed: int) -> Network:
    random = Random(seed)
    is_chain = seed % 2 == 0
    while True:
        b = Builder(random)
        rank = random.choice([4, 4, 4, 4, 4, 3, 2] if is_chain else [4, 4, 4, 3, 3, 2, 2])
        element = random.choice(["f32"] * 15 + ["i8", "i8", "i8", "f64", "f16"])
        if element == "i8":
            b.channels_first = False
        b.argument(_input_shape(b, rank, is_dynamic=b.chance(0.1)), element)
        results = _grow(b, CHAIN, forks=0) if is_chain else _grow(b, MIXTURE, forks=0.1)
        if not is_chain:
            results += _extra_results(b, results)
            random.shuffle(results)
        network = Network(
            arguments=tuple(b.arguments),
            ops=tuple(b.ops),
            results=tuple(results),
            donates=b.chance(0.2),
            batch_bound=random.choice([None, SEEDED_BATCH, SEEDED_BATCH + 3]),
        ).pruned()
        if network.weight >= MIN_OPS:
            return network
