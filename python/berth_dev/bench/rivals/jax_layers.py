"""The layers in JAX. Images are NHWC, the only layout that XLA convolves in on a CPU."""

import jax
import jax.numpy as jnp
from jax import lax

from berth_dev.bench.rivals.layers import Activation, Layers, Padding, Shape, Tensor


class JaxLayers(Layers):
    channel_axis = 3

    def vector(self, x: Tensor) -> Tensor:
        return self.weight((x.shape[-1],))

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
        image = lax.conv_general_dilated(
            image,
            self.weight((kernel, kernel, self.channels(image) // groups, channels)),
            (stride, stride),
            "SAME" if padding == "same" else [(padding, padding)] * 2,
            dimension_numbers=("NHWC", "HWIO", "NHWC"),
            feature_group_count=groups,
        )
        return image + self.vector(image) if bias else image

    def max_pool(self, image: Tensor, kernel: int, stride: int, padding: int = 0) -> Tensor:
        window, strides = (1, kernel, kernel, 1), (1, stride, stride, 1)
        paddings = [(size, size) for size in (0, padding, padding, 0)]
        return lax.reduce_window(image, -jnp.inf, lax.max, window, strides, paddings)

    def average_pool(self, image: Tensor, kernel: int) -> Tensor:
        window = (1, kernel, kernel, 1)
        return lax.reduce_window(image, 0.0, lax.add, window, window, "VALID") / kernel**2

    def global_pool(self, image: Tensor) -> Tensor:
        return image.mean((1, 2), keepdims=True)

    def batch_norm(self, image: Tensor) -> Tensor:
        mean, variance, scale, shift = (self.vector(image) for _ in range(4))
        return (image - mean) * lax.rsqrt(variance + 1e-5) * scale + shift

    def concatenate(self, parts: list[Tensor], axis: int) -> Tensor:
        return jnp.concatenate(parts, axis)

    def linear(self, x: Tensor, width: int, *, bias: bool = True) -> Tensor:
        x = x @ self.weight((x.shape[-1], width))
        return x + self.vector(x) if bias else x

    def project(self, x: Tensor, matrix: Tensor) -> Tensor:
        return jnp.einsum("...i,oi->...o", x, matrix)

    def embed(self, indices: Tensor, table: Tensor) -> Tensor:
        return jnp.asarray(table)[indices.astype(jnp.int32)]

    def layer_norm(self, x: Tensor) -> Tensor:
        x = x - x.mean(-1, keepdims=True)
        x = x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5)
        return x * self.vector(x) + self.vector(x)

    def rms_norm(self, x: Tensor, epsilon: Tensor, scale: Tensor) -> Tensor:
        wide = x.astype(jnp.float32)
        wide = wide * lax.rsqrt((wide * wide).mean(-1, keepdims=True) + epsilon)
        return scale * wide.astype(x.dtype)

    def softmax(self, x: Tensor) -> Tensor:
        return jax.nn.softmax(x)

    def permute(self, x: Tensor, axes: Shape) -> Tensor:
        return x.transpose(axes)

    def activate(self, x: Tensor, function: Activation) -> Tensor:
        if function == "gelu":
            return jax.nn.gelu(x, approximate=False)
        return getattr(jax.nn, function.replace("hard", "hard_"))(x)
