"""small_floats.py: prints a program that returns how many conversions of small floats are wrong.

It widens every number of every type, and rounds each number, each point halfway between two,
and the nearest f32 on both sides of those. The right answers come from a search in the list of
a type's numbers, which are worked out from its definition as exact fractions.
"""

import bisect
import math
import struct
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Format:
    name: str
    exponent: int
    fraction: int
    bias: int
    specials: str  # ieee, nan (all ones), one-zero (the sign bit alone is NaN), none, or scale

    @property
    def width(self) -> int:
        return self.exponent + self.fraction + (self.specials != "scale")

    def magnitudes(self) -> list[Fraction]:
        """The finite numbers without a sign by code, and the one that would come next."""
        lost = {"ieee": 2**self.fraction, "nan": 1, "scale": 1}.get(self.specials, 0)
        numbers = []
        for code in range(2 ** (self.exponent + self.fraction) - lost + 1):
            field, digits = divmod(code, 2**self.fraction)
            hidden = field > 0 or self.specials == "scale"
            power = Fraction(2) ** ((field if hidden else 1) - self.bias)
            numbers.append((hidden + Fraction(digits, 2**self.fraction)) * power)
        return numbers


FORMATS = [
    Format("f8E5M2", 5, 2, 15, "ieee"),
    Format("f8E4M3", 4, 3, 7, "ieee"),
    Format("f8E3M4", 3, 4, 3, "ieee"),
    Format("f8E4M3FN", 4, 3, 7, "nan"),
    Format("f8E5M2FNUZ", 5, 2, 16, "one-zero"),
    Format("f8E4M3FNUZ", 4, 3, 8, "one-zero"),
    Format("f8E4M3B11FNUZ", 4, 3, 11, "one-zero"),
    Format("f8E8M0FNU", 8, 0, 127, "scale"),
    Format("f6E2M3FN", 2, 3, 1, "none"),
    Format("f6E3M2FN", 3, 2, 3, "none"),
    Format("f4E2M1FN", 2, 1, 1, "none"),
]


def bits_of(number: float) -> int:
    return 0x7FC00000 if math.isnan(number) else int.from_bytes(struct.pack("<f", number), "little")


def widened(form: Format, numbers: list[Fraction], code: int) -> float:
    sign, magnitude = divmod(code, 2 ** (form.exponent + form.fraction))
    if form.specials == "one-zero" and sign and not magnitude:
        return math.nan
    if magnitude < len(numbers) - 1:
        return math.copysign(numbers[magnitude], 1 - 2 * sign)
    is_infinite = form.specials == "ieee" and magnitude == len(numbers) - 1
    return math.copysign(math.inf, 1 - 2 * sign) if is_infinite else math.nan


def rounded(form: Format, numbers: list[Fraction], number: float) -> float:
    if (math.isnan(number) and form.specials != "none") or (
        form.specials == "scale" and number < 0
    ):
        return math.nan
    code = len(numbers) - 1
    if abs(number) < numbers[-1]:
        size = Fraction(abs(number))
        code = bisect.bisect_left(numbers, size)
        if code:
            below, above = size - numbers[code - 1], numbers[code] - size
            code -= below < above or (below == above and code % 2 == 1 and form.fraction > 0)
    if code == len(numbers) - 1 and form.specials != "none":
        return math.copysign(math.inf, number) if form.specials == "ieee" else math.nan
    result = float(numbers[min(code, len(numbers) - 2)])
    has_sign = form.specials != "scale" and (result or form.specials != "one-zero")
    return math.copysign(result, number) if has_sign else result


def print_check(
    name: str, element: str, inputs: list[int], steps: str, wanted: list[float]
) -> None:
    """Prints a function that counts the inputs %x for which `steps` gives another %y."""
    given, right = f"tensor<{len(inputs)}x{element}>", f"tensor<{len(inputs)}xi32>"
    print(f"""func.func private @{name}(%before: i32) -> i32 {{
  %inputs = arith.constant dense<{inputs}> : {given}
  %wanted = arith.constant dense<{[bits_of(number) for number in wanted]}> : {right}
  %nan = arith.constant {bits_of(math.nan)} : i32
  %count = affine.for %i = 0 to {len(inputs)} iter_args(%n = %before) -> i32 {{
    %x = tensor.extract %inputs[%i] : {given}
    {steps}
    %is_nan = arith.cmpf uno, %y, %y : f32
    %bits = arith.bitcast %y : f32 to i32
    %got = arith.select %is_nan, %nan, %bits : i32
    %want = tensor.extract %wanted[%i] : {right}
    %differs = arith.cmpi ne, %got, %want : i32
    %one = arith.extui %differs : i1 to i32
    %more = arith.addi %n, %one : i32
    affine.yield %more : i32
  }}
  return %count : i32
}}""")


def main() -> None:
    names = []
    for form in FORMATS:
        numbers, codes, small = form.magnitudes(), list(range(2**form.width)), form.name
        widen = f"%y = arith.extf %small : {small} to f32"
        steps = f"%small = arith.bitcast %x : i{form.width} to {small}\n{widen}"
        wanted = [widened(form, numbers, code) for code in codes]
        print_check(f"widen_{small}", f"i{form.width}", codes, steps, wanted)

        points = numbers[:-1] + [(a + b) / 2 for a, b in zip(numbers, numbers[1:], strict=False)]
        inputs = [max(bits_of(float(point)) + step, 0) for point in points for step in (-1, 0, 1)]
        inputs += [0, bits_of(math.inf), bits_of(math.nan), bits_of(3e38)]
        inputs += [bits + 2**31 for bits in inputs]
        reals = [struct.unpack("<f", bits.to_bytes(4, "little"))[0] for bits in inputs]
        steps = "%real = arith.bitcast %x : i32 to f32\n"
        steps += f"%small = arith.truncf %real : f32 to {small}\n{widen}"
        wanted = [rounded(form, numbers, real) for real in reals]
        print_check(f"round_{small}", "i32", inputs, steps, wanted)
        names += [f"widen_{small}", f"round_{small}"]

    print("func.func @main() -> i32 {\n  %n0 = arith.constant 0 : i32")
    for i, name in enumerate(names):
        print(f"  %n{i + 1} = call @{name}(%n{i}) : (i32) -> i32")
    print(f"  return %n{len(names)} : i32\n}}")


main()
