"""Networks made of matrix products: perceptrons and attention."""

import math

from berth_dev.bench.rivals.layers import Layers, Tensor


def autoencoder(nn: Layers, x: Tensor) -> Tensor:
    for width in (256, 128, 64, 128, 256):
        x = nn.linear(x, width)
        x = x if width == 64 else nn.activate(x, "relu")
    return nn.activate(nn.linear(x, 784), "sigmoid")


def attention(nn: Layers, x: Tensor, heads: int) -> Tensor:
    batch, tokens, width = x.shape

    def split(*axes: int) -> Tensor:
        return nn.permute(nn.linear(x, width).reshape(batch, tokens, heads, -1), axes)

    scores = split(0, 2, 1, 3) @ split(0, 2, 3, 1) / math.sqrt(width // heads)
    context = nn.softmax(scores) @ split(0, 2, 1, 3)
    return nn.linear(nn.permute(context, (0, 2, 1, 3)).reshape(batch, tokens, width), width)


def sampled_attention(nn: Layers, x: Tensor) -> Tensor:
    """Returns eight values of its output."""
    return attention(nn, x, 2)[0, :1, :8]


def encoder_block(nn: Layers, x: Tensor, heads: int) -> Tensor:
    width = x.shape[-1]
    x = nn.layer_norm(attention(nn, x, heads) + x)
    return nn.layer_norm(nn.linear(nn.activate(nn.linear(x, 4 * width), "gelu"), width) + x)


def bert_tiny(nn: Layers, tokens: Tensor) -> Tensor:
    """BERT-tiny. Token types and positions are constant, and the mask hides nothing."""
    x = nn.embed(tokens, nn.weight((30522, 128)))
    x = nn.layer_norm(x + nn.weight(tuple(x.shape)) + nn.weight(tuple(x.shape)))
    for _ in range(2):
        x = encoder_block(nn, x, 2)
    return nn.linear(nn.activate(nn.linear(x[:, 0], 128), "tanh"), 2)


def llama2_mlp(nn: Layers, *arguments: Tensor) -> tuple[Tensor, Tensor]:
    x, output, residual, epsilon, scale, gate, up, down, next_epsilon, next_scale = arguments
    x = nn.project(x, output) + residual
    y = nn.rms_norm(x, epsilon, scale)
    x = x + nn.project(nn.activate(nn.project(y, gate), "silu") * nn.project(y, up), down)
    return nn.rms_norm(x, next_epsilon, next_scale), x
