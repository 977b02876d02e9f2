"""The layers that the architectures are written in. JAX and PyTorch each implement them.

An image has its channels on `channel_axis`, whichever the framework prefers. Each layer takes its
weights from `weight`, in the layout that spares the framework a transpose.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal

# A framework's tensor: it has `shape`, `reshape`, slices, and the arithmetic operators.
Tensor = Any
Shape = tuple[int, ...]
# On each side, or by TensorFlow's rule.
Padding = int | Literal["same"]
Activation = Literal["relu", "relu6", "gelu", "silu", "sigmoid", "tanh", "hardswish", "hardsigmoid"]


class Layers(ABC):
    channel_axis: int

    def __init__(self, weight: Callable[[Shape], Tensor]) -> None:
        self.weight = weight

    def channels(self, image: Tensor) -> int:
        return int(image.shape[self.channel_axis])

    def to_channels_last(self, image: Tensor) -> Tensor:
        return self.permute(image, (0, 2, 3, 1)) if self.channel_axis == 1 else image

    def from_channels_last(self, x: Tensor) -> Tensor:
        return self.permute(x, (0, 3, 1, 2)) if self.channel_axis == 1 else x

    def flatten(self, x: Tensor) -> Tensor:
        """Flattens in the framework's order: the weights that follow can be permuted to match."""
        return x.reshape(x.shape[0], -1)

    @abstractmethod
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
    ) -> Tensor: ...

    @abstractmethod
    def max_pool(self, image: Tensor, kernel: int, stride: int, padding: int = 0) -> Tensor: ...

    @abstractmethod
    def average_pool(self, image: Tensor, kernel: int) -> Tensor: ...

    @abstractmethod
    def global_pool(self, image: Tensor) -> Tensor:
        """Returns the mean of each channel, as an image of one pixel."""

    @abstractmethod
    def batch_norm(self, image: Tensor) -> Tensor: ...

    @abstractmethod
    def concatenate(self, parts: list[Tensor], axis: int) -> Tensor: ...

    @abstractmethod
    def linear(self, x: Tensor, width: int, *, bias: bool = True) -> Tensor: ...

    @abstractmethod
    def project(self, x: Tensor, matrix: Tensor) -> Tensor:
        """Multiplies by a matrix of outputs x inputs."""

    @abstractmethod
    def embed(self, indices: Tensor, table: Tensor) -> Tensor:
        """Looks up rows of the table. The indices may be floats."""

    @abstractmethod
    def layer_norm(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def rms_norm(self, x: Tensor, epsilon: Tensor, scale: Tensor) -> Tensor:
        """Normalizes by the root mean square, computed in f32."""

    @abstractmethod
    def softmax(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def permute(self, x: Tensor, axes: Shape) -> Tensor: ...

    @abstractmethod
    def activate(self, x: Tensor, function: Activation) -> Tensor: ...
