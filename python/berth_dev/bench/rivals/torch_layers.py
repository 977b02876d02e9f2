"""The layers in PyTorch, by the ops that its own modules call."""

import torch
from torch.nn import functional

from berth_dev.bench.rivals.layers import Activation, Layers, Padding, Shape, Tensor


class TorchLayers(Layers):
    channel_axis = 1

    def conv(
        self,
        image: Tensor,
        channels: int,
        kernel: int = 1,
        stride: int = 1,
        padding: Padding = 0,
        *,
        depthwise: bool = False,
        bias: bool = True,
    ) -> Tensor:
        groups = channels if depthwise else 1
        filters = self.weight((channels, self.channels(image) // groups, kernel, kernel))
        biases = self.weight((channels,)) if bias else None
        # PyTorch pads both sides alike. That gives the same shapes, and spares it a padded copy.
        sides = kernel // 2 if padding == "same" else padding
        return functional.conv2d(image, filters, biases, stride, sides, groups=groups)

    def max_pool(self, image: Tensor, kernel: int, stride: int, padding: int = 0) -> Tensor:
        return functional.max_pool2d(image, kernel, stride, padding)

    def average_pool(self, image: Tensor, kernel: int) -> Tensor:
        return functional.avg_pool2d(image, kernel)

    def global_pool(self, image: Tensor) -> Tensor:
        return functional.adaptive_avg_pool2d(image, 1)

    def batch_norm(self, image: Tensor) -> Tensor:
        return functional.batch_norm(image, *(self.weight((image.shape[1],)) for _ in range(4)))

    def concatenate(self, parts: list[Tensor], axis: int) -> Tensor:
        return torch.cat(parts, axis) if len(parts) > 1 else parts[0]

    def linear(self, x: Tensor, width: int, *, bias: bool = True) -> Tensor:
        matrix = self.weight((width, x.shape[-1]))
        return functional.linear(x, matrix, self.weight((width,)) if bias else None)

    def project(self, x: Tensor, matrix: Tensor) -> Tensor:
        return functional.linear(x, matrix)

    def embed(self, indices: Tensor, table: Tensor) -> Tensor:
        return functional.embedding(indices.long(), table)

    def layer_norm(self, x: Tensor) -> Tensor:
        row = (x.shape[-1],)
        return functional.layer_norm(x, row, self.weight(row), self.weight(row))

    def rms_norm(self, x: Tensor, epsilon: Tensor, scale: Tensor) -> Tensor:
        wide = x.float()
        return scale * (wide * torch.rsqrt(wide.pow(2).mean(-1, True) + epsilon)).to(x.dtype)

    def softmax(self, x: Tensor) -> Tensor:
        return functional.softmax(x, -1)

    def permute(self, x: Tensor, axes: Shape) -> Tensor:
        return x.permute(axes)

    def activate(self, x: Tensor, function: Activation) -> Tensor:
        if function == "relu6":
            return functional.hardtanh(x, 0.0, 6.0)
        return getattr(functional, function)(x)
