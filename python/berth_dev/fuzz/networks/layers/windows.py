"""Convolutions and pools, with the pads before them.

A layout is spelled as in the names of linalg's ops: n batch, h and w space, c channels, f filters,
g groups, m the multiplier of a depthwise convolution.
"""

import math
from dataclasses import dataclass

from berth_dev.fuzz.networks.builder import MAX_PRODUCTS, Builder, need
from berth_dev.fuzz.networks.graph import DYNAMIC, Shape, SsaValue, volume
from berth_dev.fuzz.networks.layers import views
from berth_dev.fuzz.networks.layers.assembly import padded
from berth_dev.fuzz.networks.layers.elementwise import rescale
from berth_dev.fuzz.networks.layers.products import accumulator


@dataclass(frozen=True)
class _Sweep:
    """How a window moves over an image."""

    source: SsaValue
    kernel: dict[str, int]
    outputs: dict[str, int]
    attributes: str


def layout_of(b: Builder, x: SsaValue) -> str:
    need(x.rank in (3, 4) and DYNAMIC not in x.shape[1:])
    space = "hw" if x.rank == 4 else "w"
    return f"nc{space}" if b.channels_first else f"n{space}c"


def _shape(layout: str, sizes: dict[str, int]) -> Shape:
    return tuple(sizes[letter] for letter in layout)


def _attributes(strides: list[int], dilations: list[int]) -> str:
    kind = f"tensor<{len(strides)}xi64>"
    return f"{{strides = dense<{strides}> : {kind}, dilations = dense<{dilations}> : {kind}}}"


def _sweep(
    b: Builder, x: SsaValue, layout: str, filler: float, *, same: bool, max_taps: int
) -> _Sweep:
    """Pads `x` for a window of at most `max_taps`. With `same`, the image keeps its size."""
    low, high = [0] * x.rank, [0] * x.rank
    kernel, outputs, strides, dilations = {}, {}, [], []
    is_square, is_padded = b.chance(0.6), b.chance(0.7)
    taps = stride = dilation = 0
    for dim, letter in enumerate(layout):
        if letter not in "hw":
            continue
        size = x.shape[dim]
        if not (is_square and taps):
            taps = min(max_taps, b.random.choice([1, 2, 3, 3, 3, 4, 5]))
            stride = 1 if same or size < 8 else b.random.choice([1, 1, 1, 1, 2, 2, 3])
            # A dilated window could miss the image, and so yield the infinite filler.
            dilation = 1 if math.isinf(filler) else b.random.choice([1, 1, 1, 1, 2, 3])
        reach = (taps - 1) * dilation
        if same or size - reach < 3:
            low[dim] = reach // 2 if b.chance(0.6) else b.random.randint(0, reach)
            high[dim] = reach - low[dim]
        elif is_padded:
            most_padding = reach if math.isinf(filler) else min(reach + 1, 4)
            low[dim], high[dim] = (b.random.randint(0, most_padding) for _ in range(2))
        kernel[letter] = taps
        outputs[letter] = (low[dim] + size + high[dim] - reach - 1) // stride + 1
        strides.append(stride)
        dilations.append(dilation)
    return _Sweep(padded(b, x, low, high, filler), kernel, outputs, _attributes(strides, dilations))


def _convolve(
    b: Builder,
    x: SsaValue,
    kind: str,
    layouts: tuple[str, str, str],
    sizes: dict[str, int],
    *,
    same: bool,
    max_taps: int = 5,
) -> SsaValue:
    """Adds a convolution.

    `layouts` are of the image, the filter and the result; `sizes` are those that `x` lacks.
    """
    image, filters, result = layouts
    is_quantized = not x.is_float
    need(not is_quantized or (x.element == "i8" and image == "nhwc"))
    filler = 0 if b.chance(0.6) else b.number(x.element)
    sweep = _sweep(b, x, image, filler, same=same, max_taps=max_taps)
    sizes = dict(zip(image, x.shape, strict=True)) | sizes
    shape = _shape(result, sizes | sweep.outputs)
    depth = volume(sweep.kernel.values()) * (1 if "c" in result else sizes["c"])
    need(volume(shape) * depth <= MAX_PRODUCTS)

    inputs = [sweep.source, b.weight(_shape(filters, sizes | sweep.kernel), x.element)]
    channel = result.index("c" if "c" in result else "f")
    out = accumulator(b, shape, "i32" if is_quantized else x.element, channel)
    name = f"{kind}_{len(sweep.kernel)}d_{image}_{filters}"
    if not is_quantized:
        bound = sweep.source.bound * depth + out.bound
        return b.named(f"{name} {sweep.attributes}", inputs, out, bound)
    inputs += [b.scalar(filler, "i32"), b.scalar(b.random.choice([0, 0, 3]), "i32")]
    return rescale(b, b.named(f"{name}_q {sweep.attributes}", inputs, out, 1), channel, depth)


def convolution(
    b: Builder, x: SsaValue, *, filters: int = 0, same: bool = False, max_taps: int = 5
) -> SsaValue:
    image = layout_of(b, x)
    choices = {"nhwc": ["hwcf", "fhwc"], "nchw": ["fchw"], "nwc": ["wcf"], "ncw": ["fcw"]}
    layouts = image, b.random.choice(choices[image]), image.replace("c", "f")
    sizes = {"f": filters or b.random.randint(1, 24)}
    return _convolve(b, x, "conv", layouts, sizes, same=same, max_taps=max_taps)


def depthwise(b: Builder, x: SsaValue, *, same: bool = False) -> SsaValue:
    image = layout_of(b, x)
    if image == "nhwc" and not same and b.chance(0.25):
        sizes = {"m": b.random.randint(1, 2)}
        y = _convolve(b, x, "depthwise_conv", (image, "hwcm", "nhwcm"), sizes, same=False)
        return views.merge(b, y, 3)
    return _convolve(b, x, "depthwise_conv", (image, image[1:], image), {}, same=same)


def grouped(b: Builder, x: SsaValue) -> SsaValue:
    need(x.rank == 4)
    dim = layout_of(b, x).index("c")
    groups = views.divisor(b, x.shape[dim])
    layouts = ("nhwgc", "gfhwc", "nhwgf")
    if b.channels_first:
        layouts = ("ngchw", b.random.choice(["gfchw", "fgchw"]), "ngfhw")
    sizes = {"f": b.random.randint(1, max(1, 24 // groups))}
    y = _convolve(b, views.split(b, x, dim, groups), "conv", layouts, sizes, same=False)
    return views.merge(b, y, dim)


def _pool(b: Builder, x: SsaValue, kind: str, sweep: _Sweep) -> SsaValue:
    layout = layout_of(b, x)
    shape = _shape(layout, dict(zip(layout, x.shape, strict=True)) | sweep.outputs)
    window = b.empty(tuple(sweep.kernel.values()), x.element)
    out = b.filled(shape, x.element, -math.inf if kind == "max" else 0)
    bound = max(x.bound, 1) * (1 if kind == "max" else volume(window.shape))
    return b.named(
        f"pooling_{layout}_{kind} {sweep.attributes}", [sweep.source, window], out, bound
    )


def pool(b: Builder, x: SsaValue, *, same: bool = False) -> SsaValue:
    kind = b.random.choice(["max", "sum"])
    filler = -math.inf if kind == "max" and b.chance(0.7) else 0
    return _pool(b, x, kind, _sweep(b, x, layout_of(b, x), filler, same=same, max_taps=4))


def global_pool(b: Builder, x: SsaValue) -> SsaValue:
    sizes = zip(layout_of(b, x), x.shape, strict=True)
    kernel = {letter: size for letter, size in sizes if letter in "hw"}
    ones = [1] * len(kernel)
    sweep = _Sweep(x, kernel, dict.fromkeys(kernel, 1), _attributes(ones, ones))
    return _pool(b, x, "max" if x.is_float and b.chance(0.2) else "sum", sweep)
