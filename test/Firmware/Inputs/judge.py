"""Checks the lines that cases.c prints, and that it tried each op."""

import math
import struct
import sys
from fractions import Fraction

# The bits of the exponent and of the fraction.
Format = tuple[int, int]
F16, BF16, F32, F64 = (5, 10), (8, 7), (8, 23), (11, 52)
WORD = 2**64


def decode(code: str, bits: int) -> float:
    return float(struct.unpack("<" + code, bits.to_bytes(struct.calcsize(code), "little"))[0])


def encode(value: float | Fraction, form: Format) -> range:
    """The bits of the nearest float, or those of all positive NaNs."""
    exponent_bits, fraction_bits = form
    infinity = (2**exponent_bits - 1) << fraction_bits
    top = 1 << (exponent_bits + fraction_bits)
    if value != value:
        return range(infinity + 1, top)
    size = infinity if abs(value) == math.inf else 0
    if value and not size:
        least = 2 - 2 ** (exponent_bits - 1)
        exact = abs(Fraction(value))
        # The denominator is a power of two.
        exponent = max(exact.numerator.bit_length() - exact.denominator.bit_length(), least)
        units = round(exact / Fraction(2) ** (exponent - fraction_bits))
        size = min(((exponent - least) << fraction_bits) + units, infinity)
    bits = size + top * (value < 0 if value else math.copysign(1, value) < 0)
    return range(bits, bits + 1)


def fused(x: float, y: float, z: float) -> float | Fraction:
    if not (x and y and math.isfinite(x) and math.isfinite(y)):
        return x * y + z
    return Fraction(x) * Fraction(y) + Fraction(z) if math.isfinite(z) else z


def is_right(op: int, a: int, b: int, c: int, got: int) -> bool:
    def rounds(value: float | Fraction, form: Format) -> bool:
        return (got % 2 ** sum(form) if value != value else got) in encode(value, form)

    def to_even(value: float) -> float:
        return math.copysign(round(value), value) if math.isfinite(value) else value

    def truncates(value: float, low: int, high: int) -> bool:
        """Outside the range, the result is poison."""
        whole = int(value) % WORD**2 if low <= value < high else None
        return whole is None or got == whole // WORD ^ whole % WORD

    single, double, other = decode("f", a >> 32), decode("d", a), decode("d", b)
    pair = sorted([double, other], key=lambda x: (x, math.copysign(1, x)))
    if math.isnan(double) or math.isnan(other):
        pair = [math.nan, math.nan]
    wide = a * WORD + b
    signed = wide - WORD**2 * (a >> 63)
    return [
        lambda: rounds(single, F16),
        lambda: rounds(double, F16),
        lambda: rounds(single, BF16),
        lambda: rounds(double, BF16),
        lambda: rounds(decode("e", a % 2**16), F32),
        lambda: got == a ^ (a + b) % WORD,
        lambda: got == max(a, b),
        lambda: rounds(pair[1], F64),
        lambda: rounds(pair[0], F64),
        lambda: rounds(to_even(single), F32),
        lambda: rounds(to_even(double), F64),
        lambda: rounds(wide, F32),
        lambda: rounds(signed, F32),
        lambda: rounds(wide, F64),
        lambda: rounds(signed, F64),
        lambda: truncates(single, 0, 2**128),
        lambda: rounds(signed >> (108 + b % 16), F16),
        lambda: truncates(decode("e", a % 2**16), -(2**127), 2**127),
        lambda: truncates(double, -(2**127), 2**127),
        lambda: rounds(fused(double, other, decode("d", c)), F64),
        lambda: rounds(fused(single, decode("f", b >> 32), decode("f", c >> 32)), F32),
    ][op]()


def main() -> None:
    rows = [line.split() for line in sys.stdin if line.startswith(" ")]
    wrong = [row for row in rows if not is_right(int(row[0]), *(int(x, 16) for x in row[1:]))]
    if wrong:
        sys.exit(f"{len(wrong)} of {len(rows)} are wrong, such as {wrong[:5]}")
    if {int(row[0]) for row in rows} != set(range(21)):
        sys.exit("the board stopped early")
    print(f"{len(rows)} are right")


main()
