"""large.py SHAPE SEED FILE: writes a program of some hundred steps, and prints what it returns.

Each step may also read a value from long before, which must not have changed.
"""

import random
import sys

shape, seed, path = sys.argv[1:]
draw = random.Random(seed)
on_memrefs = shape in ("ifs", "blocks")
lines = []
count = 0


def name():
    global count
    count += 1
    return f"%v{count}"


def op(text):
    result = name()
    lines.append(f"{result} = {text}")
    return result


# A value is its name and its numbers.
def read(value, at):
    return op(f"{'memref.load' if on_memrefs else 'tensor.extract'} {value[0]}[%c{at}] : !t")


def mixed(value, other):
    """`value` with one element changed, by way of one of `other`."""
    at, taken = draw.randrange(4), draw.randrange(4)
    tripled = op(f"arith.muli {read(value, at)}, %three : i32")
    total = op(f"arith.addi {tripled}, {read(other, taken)} : i32")
    numbers = list(value[1])
    numbers[at] = (3 * numbers[at] + other[1][taken]) % 2**32
    if on_memrefs:
        result = op("memref.alloc() : !t")
        lines.append(f"memref.copy {value[0]}, {result} : !t to !t")
        lines.append(f"memref.store {total}, {result}[%c{at}] : !t")
        return result, numbers
    return op(f"tensor.insert {total} into {value[0]}[%c{at}] : !t"), numbers


def condition():
    limit = draw.randrange(4)
    return op(f"arith.cmpi ult, %two, %c{limit} : index"), limit > 2


def maybe(value, other):
    holds, is_taken = condition()
    result = op(f"scf.if {holds} -> !t {{")
    new = mixed(value, other)
    lines.append(f"scf.yield {new[0]} : !t }} else {{ scf.yield {value[0]} : !t }}")
    return result, (new if is_taken else value)[1]


def maybe_by_blocks(value, other):
    holds, is_taken = condition()
    result, label = name(), count
    lines.append(f"cf.cond_br {holds}, ^new{label}, ^join{label}({value[0]} : !t)")
    lines.append(f"^new{label}:")
    new = mixed(value, other)
    lines.append(f"cf.br ^join{label}({new[0]} : !t)")
    lines.append(f"^join{label}({result}: !t):")
    return result, (new if is_taken else value)[1]


def bumped(numbers, at, times):
    return [(number + 3 * times * (i == at)) % 2**32 for i, number in enumerate(numbers)]


def called(value, _):
    return op(f"func.call @bump({value[0]}) : (!t) -> !t"), bumped(value[1], 0, 1)


def looped(value, _):
    carried = name()
    result = op(f"scf.for %i = %c0 to %two step %c1 iter_args({carried} = {value[0]}) -> !t {{")
    lines.append(f"scf.yield {called((carried, value[1]), None)[0]} : !t }}")
    return result, bumped(value[1], 0, 2)


def sliced(value, other):
    half = op(f"tensor.extract_slice {other[0]}[1] [2] [1] : !t to tensor<2xi32>")
    result = op(f"tensor.insert_slice {half} into {value[0]}[2] [2] [1] : tensor<2xi32> into !t")
    return result, value[1][:2] + other[1][1:3]


ON_TENSORS = [mixed, mixed, mixed, maybe, called, looped, sliced]


def chain(first, steps, length):
    values = [first]
    for _ in range(length):
        other = draw.choice(values) if draw.random() < 0.025 else values[-1]
        values.append(draw.choice(steps)(values[-1], other))
    return values[-1]


def fan(source):
    total = source
    for _ in range(130):
        total = mixed(total, draw.choice(ON_TENSORS)(source, source))
    return mixed(total, source)


given = ("%x", [5, 7, 11, 13])
if shape == "chain":
    last = chain(given, ON_TENSORS, 200)
elif shape == "fan-of-argument":
    last = fan(given)
elif shape == "fan-of-result":
    last = fan(mixed(given, given))
elif shape == "fan-of-constant":
    last = fan((op("arith.constant dense<[2, 3, 5, 9]> : !t"), [2, 3, 5, 9]))
else:
    last = chain(given, [maybe if shape == "ifs" else maybe_by_blocks], 280)

CONSTANTS = [f"%c{i} = arith.constant {i} : index" for i in range(4)]
CONSTANTS.append("%three = arith.constant 3 : i32")
body, lines = lines, []
total, wanted = "%three", 3
for value in (("%y", last[1]), given):
    for at in range(4):
        tripled = op(f"arith.muli {total}, %three : i32")
        total = op(f"arith.addi {tripled}, {read(value, at)} : i32")
        wanted = 3 * wanted + value[1][at]

newline = "\n"
with open(path, "w") as file:
    file.write(f"""!t = {"memref" if on_memrefs else "tensor"}<4xi32>
memref.global @two : memref<index> = dense<2>
memref.global @x : memref<4xi32> = dense<{given[1]}>

func.func private @bump(%x: tensor<4xi32>) -> tensor<4xi32> {{
{newline.join(CONSTANTS)}
%old = tensor.extract %x[%c0] : tensor<4xi32>
%new = arith.addi %old, %three : i32
%y = tensor.insert %new into %x[%c0] : tensor<4xi32>
return %y : tensor<4xi32>
}}

func.func private @steps(%x: !t, %two: index) -> !t {{
{newline.join(CONSTANTS + body)}
return {last[0]} : !t
}}

func.func @main() -> i32 {{
{newline.join(CONSTANTS)}
%cell = memref.get_global @two : memref<index>
%two = memref.load %cell[] : memref<index>
%x = {"memref.get_global @x" if on_memrefs else f"arith.constant dense<{given[1]}>"} : !t
%y = func.call @steps(%x, %two) : (!t, index) -> !t
{newline.join(lines)}
%low = arith.constant 0xfffffff : i32
%result = arith.andi {total}, %low : i32
return %result : i32
}}
""")
print(wanted & 0xFFFFFFF)
