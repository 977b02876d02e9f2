"""Quantized TOSA ops on NHWC tensors: int8 operands, i32 accumulators, symmetric weights."""

import math
import struct
from collections.abc import Sequence

from .ir import Program, Shape, Tensor, Value, commas, same_padding

_STRUCT_CODES = {"i8": "b", "i32": "i"}


def _array(values: Sequence[int]) -> str:
    return f"array<i64: {commas(values)}>"


def _fixed_point(scale: float) -> tuple[int, int]:
    """The 31-bit multiplier and the shift for which scale = multiplier / 2**shift."""
    fraction, exponent = math.frexp(scale)
    return int(fraction * 2**31), 31 - exponent


class TosaBuilder:
    """Adds ops to a program."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._zero_points: dict[tuple[int, str], Value] = {}

    def constant(self, name: str, tensor: Tensor, values: Sequence[int]) -> Value:
        """A constant with the given values, in row-major order."""
        data = struct.pack(f"<{math.prod(tensor.shape)}{_STRUCT_CODES[tensor.element]}", *values)
        return self._constant(name, tensor, f'"0x{data.hex().upper()}"')

    def conv(self, x: Value, zero_point: int, filters: Value, bias: Value, stride: int) -> Value:
        """`filters` is output channels x height x width x input channels."""
        return self._convolve("conv2d", x, zero_point, filters, bias, filters.shape[1:3], stride)

    def depthwise(self, x: Value, zero_point: int, filters: Value, bias: Value) -> Value:
        """`filters` is height x width x channels x 1."""
        op = "depthwise_conv2d"
        return self._convolve(op, x, zero_point, filters, bias, filters.shape[:2], stride=1)

    def rescale(self, x: Value, scales: Sequence[float], zero_point: int) -> Value:
        """Accumulators to int8, with a scale for each channel."""
        multipliers, shifts = zip(*map(_fixed_point, scales), strict=True)
        operands = [
            x,
            self.constant("multipliers", Tensor((len(scales),), "i32"), multipliers),
            self.constant("shifts", Tensor((len(scales),), "i8"), shifts),
            self._zero_point(0, "i32"),
            self._zero_point(zero_point),
        ]
        attributes = (
            "input_unsigned = false, output_unsigned = false, per_channel = true, "
            "rounding_mode = SINGLE_ROUND, scale32 = true"
        )
        return self._op("rescale", "rescale", operands, attributes, Tensor(x.shape, "i8"))

    def global_average(self, x: Value, zero_point: int) -> Value:
        batch, height, width, channels = x.shape
        operands = [x, self._zero_point(zero_point), self._zero_point(zero_point)]
        attributes = (
            f"acc_type = i32, kernel = {_array([height, width])}, "
            f"pad = {_array([0, 0, 0, 0])}, stride = {_array([1, 1])}"
        )
        result = Tensor((batch, 1, 1, channels), "i8")
        return self._op("mean", "avg_pool2d", operands, attributes, result)

    def reshape(self, name: str, x: Value, shape: Shape) -> Value:
        shape_type = f"!tosa.shape<{len(shape)}>"
        values = f"dense<[{commas(shape)}]> : {Tensor((len(shape),), 'index')}"
        operand = self.program.constant(
            f"{name}_shape", f"tosa.const_shape {{values = {values}}} : () -> {shape_type}"
        )
        result = Tensor(shape, x.type.element)
        text = f"tosa.reshape {x}, {operand} : ({x.type}, {shape_type}) -> {result}"
        return self.program.op(name, text, result)

    def _constant(self, name: str, tensor: Tensor, literal: str, *, shared: bool = False) -> Value:
        text = f'"tosa.const"() <{{values = dense<{literal}> : {tensor}}}> : () -> {tensor}'
        return Value(self.program.constant(name, text, shared=shared), tensor)

    def _zero_point(self, value: int, element: str = "i8") -> Value:
        if (value, element) not in self._zero_points:
            name = f"zero_point_{element}_{value}".replace("-", "minus")
            constant = self._constant(name, Tensor((1,), element), str(value), shared=True)
            self._zero_points[value, element] = constant
        return self._zero_points[value, element]

    def _convolve(
        self,
        op: str,
        x: Value,
        zero_point: int,
        filters: Value,
        bias: Value,
        kernel: Shape,
        stride: int,
    ) -> Value:
        batch, height, width, _ = x.shape
        padding = same_padding(height, kernel[0], stride) + same_padding(width, kernel[1], stride)
        operands = [x, filters, bias, self._zero_point(zero_point), self._zero_point(0)]
        attributes = (
            f"acc_type = i32, dilation = {_array([1, 1])}, pad = {_array(padding)}, "
            f"stride = {_array([stride, stride])}"
        )
        shape = (batch, math.ceil(height / stride), math.ceil(width / stride), *bias.shape)
        return self._op("conv", op, operands, attributes, Tensor(shape, "i32"))

    def _op(
        self, name: str, op: str, operands: Sequence[Value], attributes: str, result: Tensor
    ) -> Value:
        text = (
            f"tosa.{op} {commas(operands)}\n"
            f"    {{{attributes}}}\n"
            f"    : ({commas(operand.type for operand in operands)}) -> {result}"
        )
        return self.program.op(name, text, result)
