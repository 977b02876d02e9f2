"""Element types: their bits, their rounding, and the values at their edges."""

import math
from dataclasses import dataclass, replace
from random import Random

# An integer element is a Python int, which is exact at any width.
Number = int | float


@dataclass(frozen=True)
class Integer:
    bits: int
    signed: bool = True
    quantized: bool = False

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    @property
    def storage(self) -> "Integer":
        return replace(self, quantized=False)

    @property
    def name(self) -> str:
        if self.quantized:
            return f"!quant.uniform<{'i' if self.signed else 'u'}{self.bits}:f32, 0.25:3>"
        return f"i{self.bits}" if self.signed or self.bits == 1 else f"ui{self.bits}"

    def round(self, value: Number) -> int:
        """Returns the value wrapped into the range."""
        return (int(value) - self.low) % (1 << self.bits) + self.low

    def saturate(self, value: Number) -> int:
        return int(min(max(value, self.low), self.high))

    def encode(self, value: Number) -> int:
        return int(value) % (1 << self.bits)

    def decode(self, bits: int) -> int:
        return self.round(bits)

    def literal(self, value: Number) -> str:
        return str(bool(value)).lower() if self.bits == 1 else str(value)

    def moderate(self, random: Random) -> int:
        return random.randint(max(self.low, -300), min(self.high, 300))

    def edge(self, random: Random) -> int:
        power = random.choice((-1, 1)) << random.randrange(self.bits)
        near = random.choice((0, 0, self.low, self.high, power, random.getrandbits(self.bits)))
        return self.round(near + random.choice((-1, 0, 0, 1)))


@dataclass(frozen=True)
class Float:
    name: str
    exponent: int
    fraction: int
    has_infinity: bool = True

    @property
    def bits(self) -> int:
        return 1 + self.exponent + self.fraction

    @property
    def storage(self) -> "Float":
        return self

    @property
    def epsilon(self) -> float:
        return math.ldexp(1, -self.fraction)

    @property
    def least_exponent(self) -> int:
        return 2 - (1 << self.exponent - 1)

    @property
    def tiny(self) -> float:
        """The least denormal."""
        return math.ldexp(self.epsilon, self.least_exponent)

    @property
    def top(self) -> int:
        """The bits above those of the largest number: infinity, or else NaN."""
        ones = (1 << self.bits - 1) - 1
        return ones >> self.fraction << self.fraction if self.has_infinity else ones

    @property
    def high(self) -> float:
        return self.decode(self.top - 1)

    def round(self, value: Number) -> float:
        """Rounds to the nearest, ties to even, without saturation."""
        if math.isfinite(value):
            exponent = max(math.frexp(value)[1] - 1, self.least_exponent)
            step = math.ldexp(self.epsilon, exponent)
            size = round(abs(value) / step) * step
            if size <= self.high:
                return math.copysign(size, value)
        overflow = math.inf if self.has_infinity and not math.isnan(value) else math.nan
        return math.copysign(overflow, value)

    def encode(self, value: Number) -> int:
        if math.isnan(value):
            return (1 << self.bits - 1) - 1
        sign = (math.copysign(1, value) < 0) << self.bits - 1
        if math.isinf(value) or value == 0:
            return sign | (self.top if value else 0)
        exponent = max(math.frexp(value)[1] - 1, self.least_exponent)
        steps = int(math.ldexp(abs(value), self.fraction - exponent))
        return sign | (exponent - self.least_exponent << self.fraction) + steps

    def decode(self, bits: int) -> float:
        negative, size = divmod(bits, 1 << self.bits - 1)
        exponent, steps = divmod(size, 1 << self.fraction)
        if size >= self.top:
            value = math.inf if size == self.top and self.has_infinity else math.nan
        elif exponent:
            value = math.ldexp(1 + steps * self.epsilon, exponent - 1 + self.least_exponent)
        else:
            value = steps * self.tiny
        return -value if negative else value

    def literal(self, value: Number) -> str:
        return f"0x{self.encode(value):X}"

    def moderate(self, random: Random) -> float:
        return self.round(random.uniform(-4, 4))

    def edge(self, random: Random) -> float:
        special = (0, 1, math.inf, math.nan, self.high, self.tiny, self.tiny / self.epsilon)
        power = math.ldexp(1, random.choice((7, 8, 15, 16, 31, 32)))
        sizes = (
            *special,
            random.randrange(6) + 0.5,
            power - random.choice((0, 0.5, 1, power * self.epsilon / 2)),
            self.decode(random.getrandbits(self.bits)),
            self.moderate(random),
        )
        return self.round(random.choice((-1.0, 1.0)) * random.choice(sizes))


Format = Integer | Float

BOOL = Integer(1, signed=False)
I4, I8, I16, I32, I48, I64 = (Integer(bits) for bits in (4, 8, 16, 32, 48, 64))
U8, U16, U32, U64 = (Integer(bits, signed=False) for bits in (8, 16, 32, 64))
Q8, Q16, Q32, QU8 = (replace(storage, quantized=True) for storage in (I8, I16, I32, U8))
F32, F16, BF16 = Float("f32", 8, 23), Float("f16", 5, 10), Float("bf16", 8, 7)
E4M3, E5M2 = Float("f8E4M3FN", 4, 3, has_infinity=False), Float("f8E5M2", 5, 2)

FLOATS = (F32, F16, BF16)
SMALL_FLOATS = (E4M3, E5M2)
SIGNED = (I8, I16, I32, I64)


def is_in_specification(dtype: Format) -> bool:
    """Returns whether the specification has the type.

    MLIR also allows unsigned and quantized types.
    """
    return isinstance(dtype, Float) or dtype == BOOL or (dtype.signed and not dtype.quantized)
