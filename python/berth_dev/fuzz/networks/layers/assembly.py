"""Layers that put tensors into larger ones: pads, concats and insertions."""

from collections.abc import Sequence

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.networks.builder import Builder, need
from berth_dev.fuzz.networks.graph import SsaValue, block, tensor_type, types
from berth_dev.fuzz.networks.layers import views
from berth_dev.fuzz.networks.layers.elementwise import activation


def padded(b: Builder, x: SsaValue, low: list[int], high: list[int], number: float) -> SsaValue:
    if not any(low + high) and b.chance(0.95):
        return x
    shape = tuple(map(sum, zip(low, x.shape, high, strict=True)))
    indices = commas(f"%i{dim}: index" for dim in range(x.rank))
    filler = b.scalar(number, x.element)
    region = block([f"^bb0({indices}):", f"tensor.yield {filler} : {x.element}"])
    result = tensor_type(shape, x.element)
    text = f"tensor.pad {x} low{low} high{high} {region} : {x.type} to {result}"
    return b.op(text, shape, x.element, max(x.bound, filler.bound))


def joined(b: Builder, pieces: Sequence[SsaValue], dim: int) -> SsaValue:
    first = pieces[0]
    shape = views.resized(first.shape, dim, sum(piece.shape[dim] for piece in pieces))
    result = tensor_type(shape, first.element)
    text = f"tensor.concat dim({dim}) {commas(pieces)} : ({types(pieces)}) -> {result}"
    return b.op(text, shape, first.element, max(piece.bound for piece in pieces))


def _inserted(b: Builder, piece: SsaValue, into: SsaValue, where: str) -> SsaValue:
    text = f"tensor.insert_slice {piece} into {into}{where} : {piece.type} into {into.type}"
    return b.op(text, into.shape, into.element, max(piece.bound, into.bound))


def _piece(b: Builder, x: SsaValue, dim: int) -> SsaValue:
    """Returns a tensor that differs from `x` along `dim` at most."""
    others = views.resized(x.shape, dim, 0)
    found = b.earlier(
        lambda value: (value.element, value.rank) == (x.element, x.rank)
        and views.resized(value.shape, dim, 0) == others
        and value.shape[dim] > 0
    )
    if found and b.chance(0.5):
        return b.random.choice(found)
    if b.chance(0.5):
        return activation(b, x)
    shape = views.resized(x.shape, dim, b.random.choice([1, 1, 2, 5]))
    if b.chance(0.3):
        return b.filled(shape, x.element, b.number(x.element))
    return b.weight(shape, x.element)


def pad(b: Builder, x: SsaValue) -> SsaValue:
    for _ in range(b.random.choice([1, 1, 2])):
        low, high = [0] * x.rank, [0] * x.rank
        for _ in range(b.random.randint(1, 3)):
            b.random.choice([low, high])[views.static_dim(b, x)] = b.random.randint(1, 3)
        x = padded(b, x, low, high, b.random.choice([0, b.number(x.element)]))
    return x


def concat(b: Builder, x: SsaValue) -> SsaValue:
    dim = views.static_dim(b, x)
    pieces = [x, *(_piece(b, x, dim) for _ in range(b.random.randint(1, 2)))]
    if b.chance(0.2):
        pieces.append(b.random.choice(pieces))
    b.random.shuffle(pieces)
    return joined(b, pieces, dim)


def insert_into_empty(b: Builder, x: SsaValue) -> SsaValue:
    """Adds two insertions that cover a `tensor.empty`, side by side or interleaved."""
    dim = views.static_dim(b, x)
    interleaves = b.chance(0.3)
    pieces = [x, b.partner(x) if interleaves else _piece(b, x, dim)]
    b.random.shuffle(pieces)
    shape = views.resized(x.shape, dim, sum(piece.shape[dim] for piece in pieces))
    strides = list(views.resized((1,) * x.rank, dim, 2 if interleaves else 1))

    def where(piece: SsaValue, offset: int) -> str:
        offsets = list(views.resized((0,) * x.rank, dim, offset))
        return f"{offsets} {b.extents(piece.shape)} {strides}"

    first, second = pieces
    half = _inserted(b, first, b.empty(shape, x.element), where(first, 0))
    b.leave_unread(half)
    return _inserted(b, second, half, where(second, 1 if interleaves else first.shape[dim]))


def insert_into_fill(b: Builder, x: SsaValue) -> SsaValue:
    """Inserts `x` into a filled tensor: a pad, or with a stride the dilation of a transposed
    convolution."""
    dim = views.static_dim(b, x)
    offset, stride = b.random.randint(0, 2), b.random.choice([1, 1, 2])
    size = offset + x.shape[dim] * stride + b.random.randint(0, 2)
    number = b.random.choice([0, b.number(x.element)])
    into = b.filled(views.resized(x.shape, dim, size), x.element, number)
    offsets = list(views.resized((0,) * x.rank, dim, offset))
    strides = list(views.resized((1,) * x.rank, dim, stride))
    return _inserted(b, x, into, f"{offsets} {b.extents(x.shape)} {strides}")


def update(b: Builder, x: SsaValue) -> SsaValue:
    """Replaces a part of a live tensor, often by a function of that part or of another."""
    shape, where = views.window(b, x)
    reduced = views.without_ones(b, shape)
    if b.chance(0.25):
        return _inserted(b, b.weight(reduced, x.element), x, where)
    corner = f"{[0] * x.rank} {b.extents(shape)} {[1] * x.rank}"
    piece = views.extract(b, x, b.random.choice([where, corner]), reduced)
    if b.chance(0.8):
        piece = activation(b, piece)
    return _inserted(b, piece, x if b.chance(0.7) else b.partner(x), where)


def collapsed_view(b: Builder, x: SsaValue) -> SsaValue:
    """Collapses dimensions that are no longer contiguous in `x`."""
    need(x.rank > 1)
    view = b.random.choice([pad, concat, views.transpose, views.take_slice, views.broadcast])
    return views.collapse(b, view(b, x))
