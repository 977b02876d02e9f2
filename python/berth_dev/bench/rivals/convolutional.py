"""Convolutional networks, as torchvision and Keras define them."""

from berth_dev.bench.rivals.layers import Activation, Layers, Tensor

# Expansion factor, output channels, number of blocks, stride of the first block.
MOBILENET_V2 = [
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
]
# Kernel, expanded channels, squeezed channels, output channels, stride, activation.
MOBILENET_V3_SMALL: list[tuple[int, int, int, int, int, Activation]] = [
    (3, 16, 8, 16, 2, "relu"),
    (3, 72, 0, 24, 2, "relu"),
    (3, 88, 0, 24, 1, "relu"),
    (5, 96, 24, 40, 2, "hardswish"),
    (5, 240, 64, 40, 1, "hardswish"),
    (5, 240, 64, 40, 1, "hardswish"),
    (5, 120, 32, 48, 1, "hardswish"),
    (5, 144, 40, 48, 1, "hardswish"),
    (5, 288, 72, 96, 2, "hardswish"),
    (5, 576, 144, 96, 1, "hardswish"),
    (5, 576, 144, 96, 1, "hardswish"),
]


def classify(nn: Layers, x: Tensor, *widths: int) -> Tensor:
    x = nn.flatten(x)
    for width in widths[:-1]:
        x = nn.activate(nn.linear(x, width), "relu")
    return nn.linear(x, widths[-1])


def normed_conv(
    nn: Layers, x: Tensor, channels: int, kernel: int = 1, stride: int = 1, depthwise: bool = False
) -> Tensor:
    x = nn.conv(x, channels, kernel, stride, kernel // 2, depthwise=depthwise, bias=False)
    return nn.batch_norm(x)


def small_cnn(nn: Layers, x: Tensor) -> Tensor:
    x = nn.flatten(nn.activate(nn.conv(x, 1, 5, 2, "same"), "relu"))
    for width in (8, 4):
        x = nn.activate(nn.linear(x, width, bias=False), "relu")
    return nn.softmax(nn.linear(x, 2, bias=False))


def lenet(nn: Layers, x: Tensor) -> Tensor:
    for channels in (6, 16):
        x = nn.average_pool(nn.activate(nn.conv(x, channels, 5), "relu"), 2)
    return classify(nn, x, 120, 84, 10)


def alexnet(nn: Layers, x: Tensor) -> Tensor:
    x = nn.max_pool(nn.activate(nn.conv(x, 64, 11, 4, 2), "relu"), 3, 2)
    x = nn.max_pool(nn.activate(nn.conv(x, 192, 5, 1, 2), "relu"), 3, 2)
    for channels in (384, 256, 256):
        x = nn.activate(nn.conv(x, channels, 3, 1, 1), "relu")
    return classify(nn, nn.max_pool(x, 3, 2), 4096, 4096, 1000)


def vgg16(nn: Layers, x: Tensor) -> Tensor:
    for channels, repeats in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
        for _ in range(repeats):
            x = nn.activate(nn.conv(x, channels, 3, 1, 1), "relu")
        x = nn.max_pool(x, 2, 2)
    return classify(nn, x, 4096, 4096, 1000)


def squeezenet1_1(nn: Layers, x: Tensor) -> Tensor:
    """SqueezeNet 1.1, for inputs whose sizes the pooling need not round up."""
    x = nn.activate(nn.conv(x, 64, 3, 2), "relu")
    for stage in [(16, 16), (32, 32), (48, 48, 64, 64)]:
        x = nn.max_pool(x, 3, 2)
        for squeezed in stage:
            x = nn.activate(nn.conv(x, squeezed), "relu")
            halves = [nn.activate(nn.conv(x, 4 * squeezed, k, 1, k // 2), "relu") for k in (1, 3)]
            x = nn.concatenate(halves, nn.channel_axis)
    return nn.flatten(nn.global_pool(nn.activate(nn.conv(x, 1000), "relu")))


def resnet18(nn: Layers, x: Tensor) -> Tensor:
    x = nn.max_pool(nn.activate(normed_conv(nn, x, 64, 7, 2), "relu"), 3, 2, 1)
    for channels in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = channels // nn.channels(x)
        y = nn.activate(normed_conv(nn, x, channels, 3, stride), "relu")
        y = normed_conv(nn, y, channels, 3)
        x = nn.activate(y + (normed_conv(nn, x, channels, 1, 2) if stride > 1 else x), "relu")
    return classify(nn, nn.global_pool(x), 1000)


def resnet50(nn: Layers, x: Tensor) -> Tensor:
    """ResNet-50 version 1, which strides in a block's first convolution, with its batch norms
    folded."""
    x = nn.max_pool(nn.activate(nn.conv(x, 64, 7, 2, 3), "relu"), 3, 2, 1)
    for channels, repeats in [(64, 3), (128, 4), (256, 6), (512, 3)]:
        for block in range(repeats):
            stride = 2 if block == 0 and channels > 64 else 1
            shortcut = nn.conv(x, 4 * channels, 1, stride) if block == 0 else x
            x = nn.activate(nn.conv(x, channels, 1, stride), "relu")
            x = nn.activate(nn.conv(x, channels, 3, 1, 1), "relu")
            x = nn.activate(shortcut + nn.conv(x, 4 * channels), "relu")
    return nn.softmax(classify(nn, nn.global_pool(x), 1000))


def mobilenet_v2(nn: Layers, x: Tensor, *, bias: bool = True, norm: bool = False) -> Tensor:
    """MobileNetV2, up to the pooled features."""

    def conv(x: Tensor, channels: int, kernel: int = 1, stride: int = 1) -> Tensor:
        depthwise = kernel > 1 and channels == nn.channels(x)
        x = nn.conv(x, channels, kernel, stride, "same", depthwise=depthwise, bias=bias)
        return nn.batch_norm(x) if norm else x

    x = nn.activate(conv(x, 32, 3, 2), "relu6")
    for expansion, channels, repeats, stride in MOBILENET_V2:
        for block in range(repeats):
            wide = expansion * nn.channels(x)
            y = nn.activate(conv(x, wide), "relu6") if expansion > 1 else x
            y = conv(nn.activate(conv(y, wide, 3, 1 if block else stride), "relu6"), channels)
            x = x + y if block else y
    return nn.global_pool(nn.activate(conv(x, 1280), "relu6"))


def folded_mobilenet_v2(nn: Layers, x: Tensor) -> Tensor:
    return classify(nn, mobilenet_v2(nn, x), 1000)


def tensorflow_mobilenet_v2(nn: Layers, x: Tensor, norm: bool) -> Tensor:
    return nn.flatten(nn.conv(mobilenet_v2(nn, x * 2.0 - 1.0, bias=False, norm=norm), 1001))


def mobilenet_v3_small(nn: Layers, x: Tensor) -> Tensor:
    x = nn.activate(normed_conv(nn, x, 16, 3, 2), "hardswish")
    for kernel, wide, squeezed, channels, stride, function in MOBILENET_V3_SMALL:
        y = nn.activate(normed_conv(nn, x, wide), function) if wide != nn.channels(x) else x
        y = nn.activate(normed_conv(nn, y, wide, kernel, stride, depthwise=True), function)
        if squeezed:
            gate = nn.activate(nn.conv(nn.global_pool(y), squeezed), "relu")
            y = nn.activate(nn.conv(gate, wide), "hardsigmoid") * y
        y = normed_conv(nn, y, channels)
        x = y + x if stride == 1 and channels == nn.channels(x) else y
    x = nn.flatten(nn.global_pool(nn.activate(normed_conv(nn, x, 576), "hardswish")))
    return nn.linear(nn.activate(nn.linear(x, 1024), "hardswish"), 1000)


def densenet121(nn: Layers, x: Tensor) -> Tensor:
    def conv(x: Tensor, channels: int, kernel: int = 1) -> Tensor:
        x = nn.activate(nn.batch_norm(x), "relu")
        return nn.conv(x, channels, kernel, 1, kernel // 2, bias=False)

    x = nn.max_pool(nn.activate(normed_conv(nn, x, 64, 7, 2), "relu"), 3, 2, 1)
    for stage, repeats in enumerate((6, 12, 24, 16)):
        features = [nn.average_pool(conv(x, nn.channels(x) // 2), 2) if stage else x]
        for _ in range(repeats):
            features.append(conv(conv(nn.concatenate(features, nn.channel_axis), 128), 32, 3))
        x = nn.concatenate(features, nn.channel_axis)
    return classify(nn, nn.global_pool(nn.activate(nn.batch_norm(x), "relu")), 1000)


def convnext_tiny(nn: Layers, x: Tensor) -> Tensor:
    def norm(x: Tensor) -> Tensor:
        return nn.from_channels_last(nn.layer_norm(nn.to_channels_last(x)))

    for channels, repeats in [(96, 3), (192, 3), (384, 9), (768, 3)]:
        x = norm(nn.conv(x, 96, 4, 4)) if channels == 96 else nn.conv(norm(x), channels, 2, 2)
        for _ in range(repeats):
            y = nn.layer_norm(nn.to_channels_last(nn.conv(x, channels, 7, 1, 3, depthwise=True)))
            y = nn.linear(nn.activate(nn.linear(y, 4 * channels), "gelu"), channels)
            x = nn.from_channels_last(y * nn.weight((channels,))) + x
    return classify(nn, norm(nn.global_pool(x)), 1000)
