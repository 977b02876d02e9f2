"""Whole language models."""

import math

from berth_dev.bench.rivals.layers import Layers, Tensor


def llama2(nn: Layers, table: Tensor, tokens: Tensor, *weights: Tensor) -> tuple[Tensor, Tensor]:
    """Llama 2's prefill, without a cache.

    It takes 11 weights for each layer, then the head's two.
    """
    length, heads, depth = tokens.shape[1], 32, 128
    mask = nn.weight((length, length))

    def split(x: Tensor, matrix: Tensor) -> Tensor:
        return nn.permute(nn.project(x, matrix).reshape(1, length, heads, depth), (0, 2, 1, 3))

    def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        turned = nn.concatenate([-x[..., depth // 2 :], x[..., : depth // 2]], -1)
        return x * cos[:, :, :length] + turned * sin[:, :, :length]

    x = nn.embed(tokens, table)
    for first in range(0, len(weights) - 2, 11):
        scale, query, key, value, cos, sin, output = weights[first : first + 7]
        y = nn.rms_norm(x, 1e-5, scale)
        queries, keys = (rotate(split(y, matrix), cos, sin) for matrix in (query, key))
        scores = queries @ nn.permute(keys, (0, 1, 3, 2)) / math.sqrt(depth) + mask
        context = nn.permute(nn.softmax(scores) @ split(y, value), (0, 2, 1, 3))
        x = x + nn.project(context.reshape(x.shape), output)

        scale, gate, up, down = weights[first + 7 : first + 11]
        y = nn.rms_norm(x, 1e-5, scale)
        x = x + nn.project(nn.activate(nn.project(y, gate), "silu") * nn.project(y, up), down)
    x = nn.rms_norm(x, 1e-5, weights[-2])
    return x, nn.project(x, weights[-1])


def mobilebert(nn: Layers, words: Tensor, attended: Tensor, types: Tensor) -> Tensor:
    """MobileBERT as TensorFlow Lite exports it: each norm is also folded into the next layer's
    matrices."""
    length = words.shape[1]

    def norm(x: Tensor) -> Tensor:
        return x * nn.weight((x.shape[-1],)) + nn.weight((x.shape[-1],))

    def split(x: Tensor, *axes: int) -> Tensor:
        return nn.permute(nn.linear(x, 128).reshape(1, length, 4, 32), axes)

    mask = (1.0 - attended * nn.weight((length, 1))) * -10000.0
    x, edge = nn.embed(words, nn.weight((30522, 128))), nn.weight((1, 1, 128))
    following, preceding = nn.concatenate([x[:, 1:], edge], 1), nn.concatenate([edge, x[:, :-1]], 1)
    x = nn.linear(nn.concatenate([following, x, preceding], 2), 512)
    x = x + nn.weight((length, 512)) + nn.embed(types, nn.weight((2, 512)))
    for _ in range(24):
        normed = norm(x)
        shared = nn.linear(normed, 128)
        scores = split(shared, 0, 2, 1, 3) @ split(shared, 0, 2, 3, 1) + mask
        context = nn.permute(nn.softmax(scores) @ split(x, 0, 2, 1, 3), (0, 2, 1, 3))
        y = nn.linear(context.reshape(1, length, 128), 128) + nn.linear(x, 128)
        for _ in range(4):
            y = nn.linear(nn.activate(nn.linear(y, 512), "relu6"), 128) + norm(y)
        x = nn.linear(y, 512) + normed
    logits = nn.linear(x, 2)
    return logits[..., 0] + logits[..., 1]
