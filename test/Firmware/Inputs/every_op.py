"""Prints a program with each math and arith op on each type, one to a function."""

import itertools

FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
INTEGERS = ["i8", "i32", "i64", "i128"]
UNARY = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor
log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
BINARY = """math.atan2 math.copysign math.powf arith.addf arith.subf arith.mulf arith.divf
arith.remf arith.maximumf arith.minimumf arith.maxnumf arith.minnumf"""
ON_INTEGERS = "muli divsi divui remsi remui floordivsi shli shrsi shrui"

numbers = itertools.count()


def function(arguments: list[str], result: str, body: str) -> None:
    """`body` makes %r of %a, %b and %c."""
    listed = ", ".join(f"%{name}: {kind}" for name, kind in zip("abc", arguments, strict=False))
    print(f"func.func @f{next(numbers)}({listed}) -> {result} {{ {body} return %r : {result} }}")


def elementwise(op: str, kind: str, count: int) -> None:
    operands = ", ".join(f"%{name}" for name in "abc"[:count])
    function([kind] * count, kind, f"%r = {op} {operands} : {kind}")


def convert(op: str, source: str, target: str) -> None:
    function([source], target, f"%r = arith.{op} %a : {source} to {target}")


def atomic(op: str, kind: str) -> None:
    cell = f"memref<{kind}>"
    body = f"%r = memref.atomic_rmw {op} %a, %b[] : ({kind}, {cell}) -> {kind}"
    function([kind, cell], kind, body)


def on_floats(kind: str) -> None:
    for op in UNARY.split():
        elementwise(f"math.{op}", kind, 1)
    elementwise("math.fma", kind, 3)
    row = f"vector<4x{kind}>"
    elementwise("math.roundeven", row, 1)
    for op in BINARY.split():
        elementwise(op, kind, 2)
    for op in ("maximumf", "minimumf", "maxnumf"):
        elementwise(f"arith.{op}", row, 2)
        function([row], kind, f"%r = vector.reduction <{op}>, %a : {row} into {kind}")
        atomic(op, kind)
    # LLVM knows other functions for these.
    both = f"%s = math.sin %a : {kind} %t = math.cos %a : {kind} %r = arith.addf %s, %t : {kind}"
    function([kind], kind, both)
    ten = f"%t = arith.constant 10.0 : {kind} %r = math.powf %t, %a fastmath<fast> : {kind}"
    function([kind], kind, ten)
    function([kind, "i32"], kind, f"%r = math.fpowi %a, %b : {kind}, i32")
    for other, width in FLOATS.items():
        if width > FLOATS[kind]:
            convert("extf", kind, other)
            convert("truncf", other, kind)
    for integer, sign in itertools.product(INTEGERS, "su"):
        convert(f"fpto{sign}i", kind, integer)
        convert(f"{sign}itofp", integer, kind)


def on_integers(kind: str) -> None:
    for op in ON_INTEGERS.split():
        elementwise(f"arith.{op}", kind, 2)
    for op in ("ctlz", "cttz", "ctpop"):
        elementwise(f"math.{op}", kind, 1)
    function([kind, kind], kind, f"%low, %r = arith.mulsi_extended %a, %b : {kind}")
    for op in ("addi", "andi", "assign", "maxs", "ori", "xori") if kind != "i128" else ():
        atomic(op, kind)


for name in FLOATS:
    on_floats(name)
for name in INTEGERS:
    on_integers(name)
