"""An int8 depthwise-separable CNN for keyword spotting, in TOSA, with seeded weights.

Random filters alone would drive activations to zero or to saturation within a few layers. So each
channel's bias and scale do what a folded batch norm does: they cancel the mean of its accumulator
and set its standard deviation, both estimated as if the layer's inputs were independent.
"""

import math
import random
from dataclasses import dataclass, replace

from .ir import Program, Shape, Tensor, Value
from .tosa import TosaBuilder

DESCRIPTION = """
    DS-CNN for keyword spotting, at its size in MLPerf Tiny: 49 frames of 10 MFCCs in, 12 logits
    out. int8 with i32 accumulators, NHWC. The weights are seeded, not trained.
    A tosa.rescale to the zero point -128 saturates at zero, so it is also the layer's ReLU.

    Zhang, Suda, Lai and Chandra, "Hello Edge: Keyword Spotting on Microcontrollers", 2017.
    Sizes from Banbury et al., "MLPerf Tiny Benchmark", 2021.
"""

CHANNELS = 64
BLOCKS = 4
CLASSES = 12
SEED = 1

# Standard deviations, in quantization steps.
INPUT_DEVIATION = 74.0  # uniform over int8
HIDDEN_DEVIATION = 48.0  # before a ReLU, which saturates at 255
POOLED_DEVIATION = 6.0
LOGIT_DEVIATION = 20.0


@dataclass(frozen=True)
class _Activation:
    """An int8 tensor, and the distribution that we expect of it once its zero point is removed."""

    value: Value
    zero_point: int
    mean: float
    deviation: float


class _Layers:
    """Adds layers, drawing their weights from one seeded stream."""

    def __init__(self, program: Program) -> None:
        self._tosa = TosaBuilder(program)
        self._random = random.Random(SEED)

    def conv(self, x: _Activation, kernel: Shape = (1, 1), stride: int = 1) -> _Activation:
        return self._relu(*self._conv(x, CHANNELS, kernel, stride))

    def depthwise(self, x: _Activation) -> _Activation:
        filters = self._draw(CHANNELS, 3 * 3)
        taps = [weight for tap in zip(*filters, strict=True) for weight in tap]
        constant = self._tosa.constant("filter", Tensor((3, 3, CHANNELS, 1), "i8"), taps)
        sums = self._tosa.depthwise(x.value, x.zero_point, constant, self._bias(x, filters))
        return self._relu(sums, _deviations(x, filters))

    def pool(self, x: _Activation) -> _Activation:
        mean = self._tosa.global_average(x.value, x.zero_point)
        return replace(x, value=mean, deviation=POOLED_DEVIATION)

    def classifier(self, x: _Activation) -> Value:
        sums, deviations = self._conv(x, CLASSES, kernel=(1, 1), stride=1)
        scales = [LOGIT_DEVIATION / deviation for deviation in deviations]
        logits = self._tosa.rescale(sums, scales, zero_point=0)
        return self._tosa.reshape("logits", logits, (1, CLASSES))

    def _conv(
        self, x: _Activation, channels: int, kernel: Shape, stride: int
    ) -> tuple[Value, list[float]]:
        """The accumulators, and the standard deviation of each channel."""
        shape = (channels, *kernel, x.value.shape[-1])
        filters = self._draw(channels, math.prod(shape[1:]))
        weights = [weight for row in filters for weight in row]
        constant = self._tosa.constant("filter", Tensor(shape, "i8"), weights)
        sums = self._tosa.conv(x.value, x.zero_point, constant, self._bias(x, filters), stride)
        return sums, _deviations(x, filters)

    def _relu(self, sums: Value, deviations: list[float]) -> _Activation:
        scales = [HIDDEN_DEVIATION / deviation for deviation in deviations]
        # The moments of max(0, z) for a normal z with mean 0.
        return _Activation(
            self._tosa.rescale(sums, scales, zero_point=-128),
            zero_point=-128,
            mean=HIDDEN_DEVIATION / math.sqrt(2 * math.pi),
            deviation=HIDDEN_DEVIATION * math.sqrt(0.5 - 0.5 / math.pi),
        )

    def _bias(self, x: _Activation, filters: list[list[int]]) -> Value:
        biases = [round(-x.mean * sum(row)) for row in filters]
        return self._tosa.constant("bias", Tensor((len(filters),), "i32"), biases)

    def _draw(self, channels: int, fan_in: int) -> list[list[int]]:
        """A filter for each output channel, uniform in [-127, 127]."""
        # Python keeps the sequence of random() the same across versions, but not that of randint().
        return [
            [int(self._random.random() * 255) - 127 for _ in range(fan_in)] for _ in range(channels)
        ]


def _deviations(x: _Activation, filters: list[list[int]]) -> list[float]:
    return [x.deviation * math.sqrt(sum(weight * weight for weight in row)) for row in filters]


def build() -> Program:
    program = Program("keyword_int8", DESCRIPTION, "mfcc", Tensor((1, 49, 10, 1), "i8"))
    layers = _Layers(program)
    x = _Activation(program.input, zero_point=0, mean=0, deviation=INPUT_DEVIATION)
    with program.layer("stem"):
        x = layers.conv(x, kernel=(10, 4), stride=2)
    for index in range(BLOCKS):
        with program.layer(f"block{index}"):
            with program.layer("depthwise"):
                x = layers.depthwise(x)
            with program.layer("pointwise"):
                x = layers.conv(x)
    with program.layer("pool"):
        x = layers.pool(x)
    with program.layer("classifier"):
        program.set_result(layers.classifier(x))
    return program
