"""Which architecture XLA and ExecuTorch compile in place of a file, by the file's stem."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from berth_dev.bench.rivals import convolutional as cnn
from berth_dev.bench.rivals import dense, language
from berth_dev.bench.rivals.layers import Shape, Tensor


@dataclass(frozen=True)
class Architecture:
    # Takes the layers, then the arguments.
    forward: Callable[..., Tensor]
    # Their types, as in MLIR: "1x3x32x32xf32".
    arguments: list[str]
    # Of the first argument, if it is an image.
    layout: Literal["NCHW", "NHWC"] | None = None

    def definition(self) -> list[object]:
        """Returns a key that changes whenever the architecture does."""
        bound = partial(self.forward)
        module = inspect.getsource(sys.modules[bound.func.__module__])
        return [module, bound.func.__name__, bound.keywords, self.arguments, self.layout]


def split_type(text: str) -> tuple[Shape, str]:
    """Returns the shape, and the name that JAX and PyTorch give the element type."""
    *sizes, element = text.split("x")
    return tuple(map(int, sizes)), {"f32": "float32", "bf16": "bfloat16", "i64": "int64"}[element]


def nchw(forward: Callable[..., Tensor], size: int, channels: int = 3) -> Architecture:
    return Architecture(forward, [f"1x{channels}x{size}x{size}xf32"], "NCHW")


def nhwc(forward: Callable[..., Tensor]) -> Architecture:
    return Architecture(forward, ["1x224x224x3xf32"], "NHWC")


TOKENS, NORM = "1x32x4096xbf16", ["1xf32", "4096xbf16"]
MATRICES = ["11008x4096xbf16", "11008x4096xbf16", "4096x11008xbf16"]
SCALE, SQUARE, ANGLES = "4096xf32", "4096x4096xf32", "1x1x2048x128xf32"
WORDS, UP, DOWN = "32000x4096xf32", "11008x4096xf32", "4096x11008xf32"
LLAMA_LAYER = [SCALE, SQUARE, SQUARE, SQUARE, ANGLES, ANGLES, SQUARE, SCALE, UP, UP, DOWN]
ARCHITECTURES = {
    "mobilenet_v2": nhwc(cnn.folded_mobilenet_v2),
    "transformer_block": Architecture(partial(dense.encoder_block, heads=12), ["1x128x768xf32"]),
    "buddy_bert": Architecture(dense.bert_tiny, ["1x12xi64"]),
    "buddy_llama": Architecture(
        language.llama2, [WORDS, "1x40xi64", *LLAMA_LAYER * 32, SCALE, WORDS]
    ),
    "buddy_resnet18": nchw(cnn.resnet18, 224),
    "heir_lenet": nchw(cnn.lenet, 32, channels=1),
    "intel_llama2_mlp": Architecture(
        dense.llama2_mlp, [TOKENS, "4096x4096xbf16", TOKENS, *NORM, *MATRICES, *NORM]
    ),
    "nelli_alexnet": nchw(cnn.alexnet, 224),
    "nelli_convnext_tiny": nchw(cnn.convnext_tiny, 32),
    "nelli_densenet121": nchw(cnn.densenet121, 32),
    "nelli_mobilenet_v3_small": nchw(cnn.mobilenet_v3_small, 32),
    "nelli_squeezenet1_1": nchw(cnn.squeezenet1_1, 32),
    "nelli_vgg16": nchw(cnn.vgg16, 224),
    "soda_small_cnn": Architecture(cnn.small_cnn, ["4x32x32x1xf32"], "NHWC"),
    "streamhls_autoencoder": Architecture(dense.autoencoder, ["32x784xf32"]),
    "streamhls_mhsa": Architecture(partial(dense.attention, heads=8), ["1x64x128xf32"]),
    "tpp_mha": Architecture(dense.sampled_attention, ["32x8x128xf32"]),
    "tpp_mobilebert": Architecture(language.mobilebert, ["1x384xf32"] * 3),
    "tpp_mobilenetv2_bn": nhwc(partial(cnn.tensorflow_mobilenet_v2, norm=True)),
    "tpp_mobilenetv2_nobn": nhwc(partial(cnn.tensorflow_mobilenet_v2, norm=False)),
    "tpp_resnet50": nhwc(cnn.resnet50),
}
