"""Several layers in the patterns of real networks."""

from berth_dev.fuzz.networks.builder import Builder, need
from berth_dev.fuzz.networks.graph import SsaValue
from berth_dev.fuzz.networks.layers import views
from berth_dev.fuzz.networks.layers.assembly import joined
from berth_dev.fuzz.networks.layers.elementwise import (
    activation,
    combine,
    moderate,
    quantize,
    within,
)
from berth_dev.fuzz.networks.layers.products import multiply, product_head, project
from berth_dev.fuzz.networks.layers.reductions import softmax_along
from berth_dev.fuzz.networks.layers.windows import convolution, depthwise, layout_of, pool


def _between(b: Builder, x: SsaValue) -> SsaValue:
    return activation(b, x) if b.chance(0.6) else moderate(b, x)


def branch(b: Builder, x: SsaValue) -> SsaValue:
    """Adds a few layers whose result has the type of `x`."""
    if x.rank not in (3, 4) or (x.rank == 3 and b.chance(0.4)):
        if x.rank > 3 or x.rank < 2:
            return activation(b, x)
        return project(b, _between(b, project(b, x, b.random.randint(8, 48))), x.shape[-1])
    channels = x.shape[layout_of(b, x).index("c")]
    form = b.random.choice(["one", "two", "inverted", "inverted", "pool"])
    if form == "pool":
        return pool(b, x, same=True)
    if form == "one":
        return convolution(b, x, filters=channels, same=True)
    if form == "two":
        y = _between(b, convolution(b, x, same=True, max_taps=3))
        return convolution(b, y, filters=channels, same=True)
    y = _between(b, convolution(b, x, filters=b.random.randint(12, 24), same=True, max_taps=1))
    y = _between(b, depthwise(b, y, same=True))
    return convolution(b, y, filters=channels, same=True, max_taps=1)


def residual(b: Builder, x: SsaValue) -> SsaValue:
    y = branch(b, x)
    return combine(b, moderate(b, branch(b, x)) if b.chance(0.15) else x, moderate(b, y))


def dense_block(b: Builder, x: SsaValue) -> SsaValue:
    """Adds a DenseNet block: each convolution reads all before it, by nested or ever longer
    concats."""
    dim, nests = layout_of(b, x).index("c"), b.chance(0.5)
    pieces = [x]
    for _ in range(b.random.randint(1, 3)):
        y = convolution(b, x, filters=b.random.randint(1, 6), same=True, max_taps=3)
        pieces = [*([x] if nests else pieces), _between(b, y)]
        x = joined(b, pieces, dim)
    return x


def inception(b: Builder, x: SsaValue) -> SsaValue:
    dim = layout_of(b, x).index("c")
    pieces = [convolution(b, x, filters=b.random.randint(1, 8), same=True) for _ in range(2)]
    return joined(b, [*pieces, pool(b, x, same=True)], dim)


def quantized(b: Builder, x: SsaValue) -> SsaValue:
    need(x.is_float)
    x = quantize(b, x)
    return convolution(b, x) if b.chance(0.7) else depthwise(b, x)


def attention(b: Builder, x: SsaValue) -> SsaValue:
    need(x.is_float and x.rank in (2, 3) and 3 <= x.shape[-2] <= 48)
    x = within(b, x, 4)
    heads, width, tokens = b.random.randint(2, 4), b.random.randint(2, 7), x.shape[-2]
    is_batched = x.rank == 3
    swap = [0, 2, 1, 3] if is_batched else [1, 0, 2]

    def by_head(y: SsaValue) -> SsaValue:
        y = views.permute(b, views.split(b, y, y.rank - 1, heads), swap)
        return views.merge(b, y, 0) if is_batched else y

    query = by_head(project(b, x, heads * width))
    key = by_head(project(b, x, heads * width))
    value = key if is_batched or b.chance(0.3) else by_head(project(b, x, heads * width))
    absorbs = b.chance(0.6)
    head = product_head(3, left_transposed=False, right_transposed=absorbs)
    right = key if absorbs else views.permute(b, key, [0, 2, 1])
    scores = multiply(b, head, query, right, (query.shape[0], tokens, tokens), width)
    y = multiply(b, "batch_matmul", softmax_along(b, scores, 2), value, value.shape, tokens)
    if is_batched:
        y = views.split(b, y, 0, x.shape[0])
    return views.merge(b, views.permute(b, y, swap), x.rank - 1)
