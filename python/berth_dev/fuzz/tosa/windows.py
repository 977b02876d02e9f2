"""Convolutions, pools, matrix products, Fourier transforms and resizing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from berth_dev.fuzz.tosa.case import OpCase, array, is_float
from berth_dev.fuzz.tosa.catalogue import operators
from berth_dev.fuzz.tosa.conversions import scale
from berth_dev.fuzz.tosa.elementwise import either_zero, extreme
from berth_dev.fuzz.tosa.formats import (
    BF16,
    E4M3,
    E5M2,
    F16,
    F32,
    FLOATS,
    I4,
    I8,
    I16,
    I32,
    I48,
    Q8,
    Q32,
    QU8,
    SMALL_FLOATS,
    U8,
    Float,
    Format,
    Integer,
)
from berth_dev.fuzz.tosa.sums import summand, total
from berth_dev.fuzz.tosa.tensors import Expectation, Expected, Index, Near, indices


@dataclass
class Axis:
    """One spatial dimension of a window."""

    size: int
    out: int
    kernel: int
    stride: int
    dilation: int
    pads: tuple[int, int]
    transposed: bool = False

    def source(self, out: int, tap: int) -> int | None:
        """Returns the position in the input, or None in the padding."""
        if self.transposed:
            at, between = divmod(out - self.pads[0] - tap, self.stride)
        else:
            at, between = out * self.stride - self.pads[0] + tap * self.dilation, 0
        return at if 0 <= at < self.size and not between else None


def draw_axis(case: OpCase, name: str) -> Axis:
    pick = case.random.randint
    while True:
        kernel, stride, count = pick(1, 3), pick(1, 3), pick(1, 3)
        if name == "transpose_conv2d":
            pads = (pick(1 - kernel, 2), pick(1 - kernel, 2)) if case.chance(0.7) else (0, 0)
            out = (count - 1) * stride + sum(pads) + kernel
            axis = Axis(count, out, kernel, stride, 1, pads, transposed=True)
        else:
            dilation, max_pad = (1, kernel - 1) if "pool" in name else (pick(1, 2), 2)
            pads = (pick(0, max_pad), pick(0, max_pad)) if case.chance(0.7) else (0, 0)
            size = (count - 1) * stride + (kernel - 1) * dilation + 1 - sum(pads)
            axis = Axis(size, count, kernel, stride, dilation, pads)
        if axis.size > 0 and axis.out > 0:
            return axis


def taps(axes: list[Axis], out: Index) -> Iterator[tuple[Index, Index]]:
    """Yields each position in the kernel that is not over padding, and the input's position
    there."""
    for tap in indices([axis.kernel for axis in axes]):
        places = (axis.source(*pair) for axis, *pair in zip(axes, out, tap, strict=True))
        inside = tuple(place for place in places if place is not None)
        if len(inside) == len(axes):
            yield tap, inside


def window_attributes(axes: list[Axis], *names: str) -> dict[str, object]:
    pads = [pad for axis in axes for pad in axis.pads]
    return {
        name: array(pads if name.endswith("pad") else [getattr(axis, name) for axis in axes])
        for name in names
    }


CONVOLUTIONS: list[tuple[Format, ...]] = [
    (I8, I8, I32, I32),
    (I8, I4, I32, I32),
    (I16, I8, I48, I48),
    (U8, U8, I32, I32),
    (Q8, Q8, I32, Q32),
    (F16, F16, F16, F16),
    *((dtype, dtype, F32, dtype) for dtype in FLOATS),
    *((dtype, dtype, F16, F16) for dtype in SMALL_FLOATS),
]


@operators("conv2d conv3d depthwise_conv2d transpose_conv2d", CONVOLUTIONS)
def convolution(
    case: OpCase, name: str, dtype: Format, weight: Format, accumulator: Format, result: Format
) -> None:
    axes = [draw_axis(case, name) for _ in range(3 if name == "conv3d" else 2)]
    batch, inputs, outputs = case.shape(rank=3)
    kernel = tuple(axis.kernel for axis in axes)
    depthwise, transposed = name == "depthwise_conv2d", name == "transpose_conv2d"
    channels = inputs * outputs if depthwise else outputs
    # The specification allows extra products with zero, so infinities could spread.
    x_shape = (batch, *(axis.size for axis in axes), inputs)
    x = case.operand(dtype, x_shape, summand(case, dtype, finite=transposed))
    w_shape = (*kernel, inputs, outputs) if depthwise else (outputs, *kernel, inputs)
    w = case.operand(weight, w_shape, summand(case, weight, finite=True), (1, 2) * transposed)
    bias = case.operand(result, (1 if case.chance(0.3) else channels,), summand(case, result))
    x_zero, w_zero = case.zero_point(dtype), case.zero_point(weight)

    def element(at: Index) -> Expected:
        n, channel = at[0], at[-1]
        terms = []
        for tap, place in taps(axes, at[1:-1]):
            for c in [channel // outputs] if depthwise else range(inputs):
                factor = w[(*tap, c, channel % outputs) if depthwise else (channel, *tap, c)]
                terms.append((x[n, *place, c] - x_zero[0,]) * (factor - w_zero[0,]))
        return total(terms, accumulator, result, bias[channel,])

    wanted = Expectation.tabulate(result, (batch, *(axis.out for axis in axes), channels), element)
    names = ("out_pad", "stride") if transposed else ("pad", "stride", "dilation")
    attributes = window_attributes(axes, *names)
    case.check(name, [x, w, bias, x_zero, w_zero], wanted, acc_type=accumulator.name, **attributes)


def pool_shapes(case: OpCase, name: str) -> tuple[list[Axis], Index, Index]:
    axes = [draw_axis(case, name) for _ in range(2)]
    batch, channels = case.shape(rank=2)
    n, c = min(batch, 2), min(channels, 5)
    return axes, (n, axes[0].size, axes[1].size, c), (n, axes[0].out, axes[1].out, c)


@operators("max_pool2d", (I8, I16, U8, Q8, QU8, *FLOATS, *SMALL_FLOATS))
def max_pool(case: OpCase, name: str, dtype: Format) -> None:
    axes, before, after = pool_shapes(case, name)
    x = case.operand(dtype, before)
    ignores, mode = case.nan_mode()

    def element(at: Index) -> Expected:
        window = [x[at[0], *place, at[3]] for _, place in taps(axes, at[1:3])]
        return either_zero(dtype, extreme(window, True, ignores))

    attributes = window_attributes(axes, "kernel", "stride", "pad")
    case.check(name, [x], Expectation.tabulate(dtype, after, element), nan_mode=mode, **attributes)


@operators("avg_pool2d", [(dtype, I32) for dtype in (I8, I16, U8, Q8)])
@operators("avg_pool2d", [(dtype, F16) for dtype in (F16, *SMALL_FLOATS)])
@operators("avg_pool2d", [(dtype, F32) for dtype in FLOATS])
def average_pool(case: OpCase, name: str, dtype: Format, accumulator: Format) -> None:
    axes, before, after = pool_shapes(case, name)
    x = case.operand(dtype, before, summand(case, dtype))
    x_zero, y_zero = case.zero_point(dtype), case.zero_point(dtype)

    def element(at: Index) -> Expected:
        window = [x[at[0], *place, at[3]] - x_zero[0,] for _, place in taps(axes, at[1:3])]
        if isinstance(dtype, Float):
            return total([value / len(window) for value in window], accumulator, dtype)
        bits = (len(window) - 1).bit_length()
        multiplier = ((1 << 30) + 1 << bits) // len(window)
        return dtype.saturate(scale(int(sum(window)), multiplier, 30 + bits) + y_zero[0,])

    attributes = window_attributes(axes, "kernel", "stride", "pad")
    wanted = Expectation.tabulate(dtype, after, element)
    case.check(name, [x, x_zero, y_zero], wanted, acc_type=accumulator.name, **attributes)


@operators("matmul", [(I8, I8, I32), (I16, I16, I48), (U8, U8, I32), (Q8, Q8, Q32)])
@operators("matmul", [(F16, F16, F16), (F16, F16, F32), (BF16, BF16, F32), (F32, F32, F32)])
@operators("matmul", [(E4M3, E4M3, F16), (E5M2, E5M2, F16), (E4M3, E4M3, F32), (E4M3, E5M2, F32)])
def matmul(case: OpCase, name: str, left: Format, right: Format, result: Format) -> None:
    batch, rows, columns = case.shape(rank=3)
    (depth,) = case.shape(rank=1)
    a = case.operand(left, (batch, rows, depth), summand(case, left))
    b = case.operand(right, (batch, depth, columns), summand(case, right))
    a_zero, b_zero = case.zero_point(left), case.zero_point(right)

    def element(at: Index) -> Expected:
        n, i, j = at
        terms = [(a[n, i, k] - a_zero[0,]) * (b[n, k, j] - b_zero[0,]) for k in range(depth)]
        return total(terms, result, result)

    case.check(
        name, [a, b, a_zero, b_zero], Expectation.tabulate(result, (batch, rows, columns), element)
    )


@operators("fft2d rfft2d", [F32])
def fourier(case: OpCase, name: str, dtype: Float) -> None:
    batch, height, width = shape = tuple(case.random.choice((1, 2, 4)[:n]) for n in (2, 3, 3))
    is_real = name == "rfft2d"
    parts = [case.operand(dtype, shape, dtype.moderate) for _ in range(2 - is_real)]
    inverse = not is_real and case.chance(0.5)

    def transform(at: Index) -> complex:
        n, oy, ox = at
        result = 0j
        for y, x in indices((height, width)):
            angle = math.tau * (y * oy / height + x * ox / width) * (1 if inverse else -1)
            value = complex(*(part[n, y, x] for part in parts))
            result += value * complex(math.cos(angle), math.sin(angle))
        return result

    after = (batch, height, width // 2 + 1) if is_real else shape
    error = 64 * height * width * dtype.epsilon
    types = [case.result_type(dtype, after)] * 2
    real, imaginary = case.ops(name, parts, types, "", **({} if is_real else {"inverse": inverse}))
    case.expect(
        real, Expectation.tabulate(dtype, after, lambda at: Near(transform(at).real, error))
    )
    case.expect(
        imaginary, Expectation.tabulate(dtype, after, lambda at: Near(transform(at).imag, error))
    )


@dataclass
class Scale:
    """One dimension of a resize."""

    size: int
    out: int
    numerator: int
    denominator: int
    offset: int

    @property
    def border(self) -> int:
        return (self.out - 1) * self.denominator - (self.size - 1) * self.numerator + self.offset

    def neighbours(self, out: int) -> list[tuple[int, int]]:
        """Returns the two positions around a sample, with weights that add up to the numerator."""
        at, rest = divmod(out * self.denominator + self.offset, self.numerator)
        return [(max(at, 0), self.numerator - rest), (min(at + 1, self.size - 1), rest)]


def draw_scale(case: OpCase) -> Scale:
    pick = case.random.randint
    while True:
        numerator = case.random.choice((1, 2, 3, 4, 6, 8, 14))
        offset = case.random.choice((0, -1, pick(-numerator, numerator)))
        drawn = Scale(pick(1, 4), pick(1, 6), numerator, pick(1, 5), offset)
        if -16 * numerator <= drawn.border < numerator:
            return drawn


@operators("resize", [(I8, I8), (I8, I32), (I16, I16), (I16, I48), (U8, U8), (U8, I32)])
@operators("resize", [(Q8, Q8), (Q8, Q32), *((dtype, dtype) for dtype in FLOATS)])
def resize(case: OpCase, name: str, dtype: Format, result: Format) -> None:
    rows, columns = draw_scale(case), draw_scale(case)
    batch, _, channels = case.shape(rank=3)
    bilinear = case.chance(0.5) if is_float(dtype) else dtype != result
    draw = dtype.moderate if bilinear and is_float(dtype) else None
    x = case.operand(dtype, (batch, rows.size, columns.size, channels), draw)

    def element(at: Index) -> Expected:
        n, oy, ox, c = at
        ys, xs = rows.neighbours(oy), columns.neighbours(ox)
        if not bilinear:
            row, column = (high[0] if high[1] >= low[1] else low[0] for low, high in (ys, xs))
            return x[n, row, column, c]
        weighted = sum(x[n, i, j, c] * a * b for i, a in ys for j, b in xs)
        if isinstance(dtype, Integer):
            return weighted
        return Near(weighted / rows.numerator / columns.numerator, 16 * dtype.epsilon)

    shapes = (
        (rows.numerator, rows.denominator, columns.numerator, columns.denominator),
        (rows.offset, columns.offset),
        (rows.border, columns.border),
    )
    case.check(
        name,
        [x, *map(case.shape_constant, shapes)],
        Expectation.tabulate(result, (batch, rows.out, columns.out, channels), element),
        mode=f"#tosa.resize_mode<{'BILINEAR' if bilinear else 'NEAREST_NEIGHBOR'}>",
    )
