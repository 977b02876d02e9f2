"""Matrix products, and the tensors from which products and convolutions start their sums."""

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.networks.builder import MAX_PRODUCTS, Builder, affine_map, need
from berth_dev.fuzz.networks.graph import DYNAMIC, Shape, SsaValue, volume
from berth_dev.fuzz.networks.layers import views
from berth_dev.fuzz.networks.layers.elementwise import rescale


def accumulator(b: Builder, shape: Shape, element: str, channel: int) -> SsaValue:
    """Returns a bias, a fill, a splat, or another tensor, which may have later readers."""
    found = b.earlier(lambda value: (value.shape, value.element) == (shape, element))
    if found and b.chance(0.2):
        return b.random.choice(found)
    form = b.random.random()
    if form < 0.3 and len(shape) > 1:
        return views.spread(b, b.weight((shape[channel],), element), shape, [channel])
    number = 0 if b.chance(0.8) else b.number(element)
    if form < 0.42 and DYNAMIC not in shape:
        return b.splat(shape, element, number)
    return b.argument(shape, element) if form > 0.97 else b.filled(shape, element, number)


def multiply(
    b: Builder, head: str, left: SsaValue, right: SsaValue, shape: Shape, depth: int
) -> SsaValue:
    """Adds a named product that sums `depth` terms for each element of `shape`."""
    need(depth != DYNAMIC and volume(shape) * depth <= MAX_PRODUCTS)
    last = len(shape) - 1
    out = accumulator(b, shape, left.element if left.is_float else "i32", last)
    sums = b.named(head, [left, right], out, left.bound * right.bound * depth + out.bound)
    return rescale(b, sums, last, depth) if left.element == "i8" else sums


def product_head(rank: int, *, left_transposed: bool, right_transposed: bool) -> str:
    name = "matmul" if rank == 2 else "batch_matmul"
    if not left_transposed and not right_transposed:
        return name
    *batch, m, n, k = range(rank + 1)
    operands = [[k, m] if left_transposed else [m, k], [n, k] if right_transposed else [k, n]]
    maps = commas(affine_map(rank + 1, batch + indices) for indices in [*operands, [m, n]])
    return f"{name} indexing_maps = [{maps}]"


def project(b: Builder, x: SsaValue, width: int) -> SsaValue:
    """Multiplies the last dimension of a matrix, or of a batch of them, by a weight."""
    need(x.rank in (2, 3))
    depth, transposed = x.shape[-1], b.chance(0.3)
    weight = b.weight(
        (*x.shape[:-2], *((width, depth) if transposed else (depth, width))), x.element
    )
    head = product_head(x.rank, left_transposed=False, right_transposed=transposed)
    return multiply(b, head, x, weight, (*x.shape[:-1], width), depth)


def matmul(b: Builder, x: SsaValue) -> SsaValue:
    return project(b, x, b.random.randint(2, 40))


def mix_rows(b: Builder, x: SsaValue) -> SsaValue:
    """Adds a product that sums over the rows of `x`, which is either operand, or both."""
    need(x.rank in (2, 3))
    *batch, depth, columns = x.shape
    if b.chance(0.3):
        head = product_head(x.rank, left_transposed=True, right_transposed=False)
        return multiply(b, head, x, x, (*batch, columns, columns), depth)
    rows, transposed = b.random.randint(3, 40), b.chance(0.3)
    weight = b.weight((*batch, *((depth, rows) if transposed else (rows, depth))), x.element)
    head = product_head(x.rank, left_transposed=transposed, right_transposed=False)
    return multiply(b, head, weight, x, (*batch, rows, columns), depth)


def matvec(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank <= 2)
    depth = x.shape[-1]
    if x.rank == 2:
        return multiply(b, "matvec", x, b.weight((depth,), x.element), x.shape[:1], depth)
    rows = b.random.randint(5, 40)
    return multiply(b, "matvec", b.weight((rows, depth), x.element), x, (rows,), depth)


def flatten(b: Builder, x: SsaValue) -> SsaValue:
    """Adds a product over an image, taken as a row for each pixel or for each of the batch."""
    need(x.rank > 2)
    first = b.random.choice([0, 0, 1])
    return matmul(b, views.merge(b, x, first, x.rank - 1))
