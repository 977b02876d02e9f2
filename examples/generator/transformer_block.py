"""One encoder block of BERT-base, in linalg on tensors."""

import math

from .ir import Program, Tensor, Value
from .linalg import LinalgBuilder

DESCRIPTION = """
    One encoder block of BERT-base: 128 tokens of width 768, 12 heads, an MLP of width 3072. f32.
    There is no attention mask. The weights are elided, and stored as inputs x outputs.
    As in an export from torch-mlir, softmax and layer norm are a linalg.generic for each step,
    all ops of one type share a tensor.empty, and all matmuls of one shape share a zero fill.

    Vaswani et al., "Attention Is All You Need", NeurIPS 2017. Sizes and GELU from Devlin, Chang,
    Lee and Toutanova, "BERT: Pre-training of Deep Bidirectional Transformers for Language
    Understanding", NAACL 2019.
"""

TOKENS = 128
WIDTH = 768
HEADS = 12
HEAD_WIDTH = WIDTH // HEADS
MLP_WIDTH = 3072


def _linear(b: LinalgBuilder, x: Value, width: int) -> Value:
    rows = b.collapse("rows", x, [[0, 1], [2]])
    weights = b.weight("weights", (x.shape[-1], width))
    product = b.accumulate("matmul", "matmul", [rows, weights], (TOKENS, width))
    return b.expand("batch", b.add_bias(product), [[0, 1], [2]], (1, TOKENS, width))


def _softmax(b: LinalgBuilder, x: Value) -> Value:
    shifted = b.binary("shifted", "arith.subf", x, b.row_max("max", x))
    exp = b.elementwise("exp", [shifted], "%r = math.exp %a : f32")
    return b.binary("probabilities", "arith.divf", exp, b.row_sum("sum", exp))


def _row_mean(b: LinalgBuilder, name: str, x: Value) -> Value:
    total = b.row_sum(f"{name}_sum", x)
    return b.with_scalar(name, "arith.divf", total, b.scalar("width", f"{WIDTH}.0"))


def _layer_norm(b: LinalgBuilder, x: Value) -> Value:
    centered = b.binary("centered", "arith.subf", x, _row_mean(b, "mean", x))
    variance = _row_mean(b, "variance", b.binary("squared", "arith.mulf", centered, centered))
    variance = b.with_scalar("nonzero", "arith.addf", variance, b.scalar("epsilon", "1.0e-12"))
    rsqrt = b.elementwise("rsqrt", [variance], "%r = math.rsqrt %a : f32")
    normalized = b.binary("normalized", "arith.mulf", centered, rsqrt)
    return b.add_bias(b.binary("scaled", "arith.mulf", normalized, b.weight("scale", (WIDTH,))))


def _gelu(b: LinalgBuilder, x: Value) -> Value:
    return b.elementwise(
        "gelu",
        [x],
        f"%z = arith.divf %a, {b.scalar('sqrt_two', f'{math.sqrt(2):.8f}')} : f32",
        "%erf = math.erf %z : f32",
        f"%twice_cdf = arith.addf %erf, {b.scalar('one', '1.0')} : f32",
        f"%cdf = arith.mulf %twice_cdf, {b.scalar('half', '0.5')} : f32",
        "%r = arith.mulf %a, %cdf : f32",
    )


def _project_to_heads(b: LinalgBuilder, name: str, x: Value, permutation: list[int]) -> Value:
    """One matrix for each head. `permutation` orders (batch, token, head, channel)."""
    with b.program.layer(name):
        shape = (1, TOKENS, HEADS, HEAD_WIDTH)
        split = b.expand("split", _linear(b, x, WIDTH), [[0], [1], [2, 3]], shape)
        return b.collapse("heads", b.transpose("transpose", split, permutation), [[0, 1], [2], [3]])


def _attention(b: LinalgBuilder, x: Value) -> Value:
    query = _project_to_heads(b, "query", x, [0, 2, 1, 3])
    key = _project_to_heads(b, "key", x, [0, 2, 3, 1])
    value = _project_to_heads(b, "value", x, [0, 2, 1, 3])
    with b.program.layer("scores"):
        scores = b.accumulate("matmul", "batch_matmul", [query, key], (HEADS, TOKENS, TOKENS))
        scores = b.expand("batch", scores, [[0, 1], [2], [3]], (1, *scores.shape))
        divisor = b.scalar("sqrt_head_width", str(math.sqrt(HEAD_WIDTH)))
        scores = b.with_scalar("scaled", "arith.divf", scores, divisor)
    with b.program.layer("softmax"):
        probabilities = b.collapse("heads", _softmax(b, scores), [[0, 1], [2], [3]])
    with b.program.layer("context"):
        context = b.accumulate("matmul", "batch_matmul", [probabilities, value], value.shape)
        context = b.expand("batch", context, [[0, 1], [2], [3]], (1, *context.shape))
        context = b.transpose("transpose", context, [0, 2, 1, 3])
        context = b.collapse("merged", context, [[0], [1], [2, 3]])
    with b.program.layer("output"):
        return _linear(b, context, WIDTH)


def _mlp(b: LinalgBuilder, x: Value) -> Value:
    with b.program.layer("up"):
        hidden = _gelu(b, _linear(b, x, MLP_WIDTH))
    with b.program.layer("down"):
        return _linear(b, hidden, WIDTH)


def build() -> Program:
    program = Program("transformer_block", DESCRIPTION, "tokens", Tensor((1, TOKENS, WIDTH)))
    b = LinalgBuilder(program, share_destinations=True)
    x = program.input
    for name, sublayer in [("attention", _attention), ("mlp", _mlp)]:
        with program.layer(name):
            x = b.binary("residual", "arith.addf", sublayer(b, x), x)
            with program.layer("norm"):
                x = _layer_norm(b, x)
    program.set_result(x)
    return program
