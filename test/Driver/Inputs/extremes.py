"""extremes.py KIND COUNT: prints a program that is deep, wide or long in one way."""

import sys
from collections.abc import Callable


def regions(count: int) -> str:
    opened = "scf.if %c {\n" * count + "memref.store %c, %m[] : memref<i1>\n"
    return "func.func @f(%c: i1, %m: memref<i1>) {\n" + opened + "}\n" * count + "return\n}"


def arrays(count: int) -> str:
    return f"func.func @f() attributes {{a.a = {'[' * count}{']' * count}}} {{ return }}"


def rank(count: int) -> str:
    return f"func.func @f(%x: tensor<{'1x' * count}f32>) {{ return }}"


def aliases(count: int) -> str:
    doubling = "".join(f"#a{i + 1} = [#a{i}, #a{i}]\n" for i in range(count))
    return f"#a0 = [0]\n{doubling}func.func @f() attributes {{a.a = #a{count}}} {{ return }}"


def negations(count: int) -> str:
    return f"func.func @f() attributes {{a.a = affine_map<(i) -> ({'- ' * count}i)>}} {{ return }}"


KINDS: list[Callable[[int], str]] = [regions, arrays, rank, aliases, negations]
print({kind.__name__: kind for kind in KINDS}[sys.argv[1]](int(sys.argv[2])))
