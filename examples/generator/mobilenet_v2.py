"""MobileNetV2, in linalg on tensors."""

from .ir import Program, Shape, Tensor, Value, same_padding
from .linalg import LinalgBuilder

DESCRIPTION = """
    MobileNetV2 at width 1.0: a 224x224 RGB image in, 1000 logits out. f32, NHWC.
    Each batch norm is folded into the convolution before it, and the weights are elided.
    Every op has a tensor.empty of its own.

    Sandler, Howard, Zhu, Zhmoginov and Chen, "MobileNetV2: Inverted Residuals and Linear
    Bottlenecks", CVPR 2018.
"""

CLASSES = 1000
# Expansion factor, output channels, number of blocks, stride of the first block.
STAGES = [
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
]


def _window(stride: int) -> str:
    return f"dilations = dense<1> : tensor<2xi64>, strides = dense<{stride}> : tensor<2xi64>"


def _convolve(b: LinalgBuilder, op: str, x: Value, filter_shape: Shape, stride: int) -> Value:
    """Padding, convolution and bias. A filter is height x width x ... x output channels."""
    kernel, channels = filter_shape[0], filter_shape[-1]
    padding = same_padding(x.shape[1], kernel, stride)
    if any(padding):
        x = b.pad("pad", x, [(0, 0), padding, padding, (0, 0)])
    size = (x.shape[1] - kernel) // stride + 1
    inputs = [x, b.weight("filter", filter_shape)]
    return b.add_bias(b.accumulate("conv", op, inputs, (1, size, size, channels), _window(stride)))


def _conv(b: LinalgBuilder, x: Value, channels: int, kernel: int = 1, stride: int = 1) -> Value:
    return _convolve(b, "conv_2d_nhwc_hwcf", x, (kernel, kernel, x.shape[-1], channels), stride)


def _depthwise(b: LinalgBuilder, x: Value, stride: int) -> Value:
    return _convolve(b, "depthwise_conv_2d_nhwc_hwc", x, (3, 3, x.shape[-1]), stride)


def _relu6(b: LinalgBuilder, x: Value) -> Value:
    return b.elementwise(
        "relu6",
        [x],
        f"%relu = arith.maximumf %a, {b.zero()} : f32",
        f"%r = arith.minimumf %relu, {b.scalar('six', '6.0')} : f32",
    )


def _bottleneck(b: LinalgBuilder, x: Value, expansion: int, channels: int, stride: int) -> Value:
    y = x
    if expansion > 1:
        with b.program.layer("expand"):
            y = _relu6(b, _conv(b, y, expansion * x.shape[-1]))
    with b.program.layer("depthwise"):
        y = _relu6(b, _depthwise(b, y, stride))
    with b.program.layer("project"):
        y = _conv(b, y, channels)
    return b.add("residual", x, y) if x.shape == y.shape else y


def _average_pool(b: LinalgBuilder, x: Value) -> Value:
    _, height, width, channels = x.shape
    # A pooling op takes only the shape of its window, and never uses the values.
    window_type = Tensor((height, width))
    window = b.program.constant("window", f"arith.constant dense<1.0> : {window_type}")
    inputs = [x, Value(window, window_type)]
    total = b.accumulate("sum", "pooling_nhwc_sum", inputs, (1, 1, 1, channels), _window(1))
    mean = b.with_scalar("mean", "arith.divf", total, b.scalar("area", f"{height * width}.0"))
    return b.collapse("features", mean, [[0, 1, 2], [3]])


def build() -> Program:
    program = Program("mobilenet_v2", DESCRIPTION, "image", Tensor((1, 224, 224, 3)))
    b = LinalgBuilder(program, share_destinations=False)
    with program.layer("stem"):
        x = _relu6(b, _conv(b, program.input, 32, kernel=3, stride=2))
    blocks = [
        (expansion, channels, stride if repeat == 0 else 1)
        for expansion, channels, repeats, stride in STAGES
        for repeat in range(repeats)
    ]
    for index, block in enumerate(blocks):
        with program.layer(f"block{index}"):
            x = _bottleneck(b, x, *block)
    with program.layer("head"):
        x = _relu6(b, _conv(b, x, 1280))
    with program.layer("pool"):
        x = _average_pool(b, x)
    with program.layer("classifier"):
        weights = b.weight("weights", (x.shape[-1], CLASSES))
        program.set_result(b.add_bias(b.accumulate("matmul", "matmul", [x, weights], (1, CLASSES))))
    return program
