"""Operands for sums of products, and the error that such a sum may have."""

import math
from collections.abc import Sequence
from random import Random

from berth_dev.fuzz.tosa.case import Draw, OpCase
from berth_dev.fuzz.tosa.formats import Float, Format, Integer, Number
from berth_dev.fuzz.tosa.tensors import Expected, Near


def summand(case: OpCase, dtype: Format, finite: bool = False) -> Draw:
    """Draws values whose sums do not overflow."""
    if isinstance(dtype, Integer):
        return dtype.edge if dtype.bits <= 16 else lambda random: dtype.edge(random) >> 8
    share = 0 if finite else case.random.choice((0, 0, 0.1))

    def draw(random: Random) -> float:
        special = random.choice((math.inf, -math.inf, math.nan, -0.0, dtype.tiny))
        return dtype.round(special) if random.random() < share else dtype.moderate(random)

    return draw


def total(
    terms: Sequence[Number], accumulator: Format, result: Format, bias: Number = 0
) -> Expected:
    """Returns what a sum may be.

    The terms may be added in any order, and the bias before or after the result is rounded.
    """
    exact = sum(terms) + bias
    if not isinstance(accumulator, Float) or not isinstance(result, Float):
        return exact
    bound = sum(map(abs, terms)) + abs(bias)
    error = (len(terms) + 1) * (accumulator.epsilon / 2 * bound + accumulator.tiny)
    return Near(exact, error + (result.epsilon / 2 * abs(exact - bias) if bias else 0))
