"""Ops that stand between layers and are none: calls, loops, branches, scalars and assertions."""

from berth_dev.fuzz.lines import commas
from berth_dev.fuzz.networks.builder import Builder, need, whole
from berth_dev.fuzz.networks.graph import (
    NAME,
    Op,
    SsaValue,
    block,
    function,
    live_ops,
    typed,
    types,
)
from berth_dev.fuzz.networks.layers.blocks import branch, residual
from berth_dev.fuzz.networks.layers.elementwise import activation, moderate, tamed
from berth_dev.fuzz.networks.scalars import Body


def _element(b: Builder, x: SsaValue) -> SsaValue:
    indices = commas(b.scalar(b.random.randrange(max(size, 1)), "index") for size in x.shape)
    return b.op(f"tensor.extract {x}[{indices}] : {x.type}", None, x.element, x.bound)


def _holding(
    b: Builder, result: SsaValue, text: str, inner: list[Op], callee: str = ""
) -> SsaValue:
    b.ops.append(Op((result,), text, 1 + sum(op.weight for op in inner), callee))
    return result


def _yielding(ops: list[Op], result: SsaValue) -> str:
    return block([*live_ops(ops, [result]), f"scf.yield {typed([result])}"])


def call(b: Builder, x: SsaValue) -> SsaValue:
    with b.region(isolated=True) as ops:
        y = b.random.choice([branch, residual])(b, x)
    own = {value.name for op in ops for value in op.results}
    names = dict.fromkeys(name for op in ops for name in NAME.findall(op.text))
    arguments = [b.values[name] for name in names if name not in own]
    result = b.value(y.shape, y.element, y.bound)
    name = f"@layers{result.name[2:]}"
    text = f"func.call {name}({commas(arguments)}) : ({types(arguments)}) -> {y.type}"
    return _holding(b, result, text, ops, function(f"private {name}", arguments, ops, [y]))


def loop(b: Builder, x: SsaValue) -> SsaValue:
    zero, one, trips = (b.scalar(number, "index") for number in (0, 1, b.random.randint(1, 3)))
    step, carried = b.value(None, "index"), b.value(x.shape, x.element, max(x.bound, 1))
    with b.region() as ops:
        y = b.random.choice([branch, residual])(b, carried)
        if y.is_float:
            y = tamed(b, y)
    need(y.type == x.type)
    text = (
        f"scf.for {step} = {zero} to {trips} step {one} iter_args({carried} = {x})"
        f" -> ({x.type}) {_yielding(ops, y)}"
    )
    return _holding(b, b.value(x.shape, x.element), text, ops)


def choice(b: Builder, x: SsaValue) -> SsaValue:
    test = "arith.cmpf ogt" if x.is_float else "arith.cmpi sgt"
    operands = f"{_element(b, x)}, {_element(b, x)}"
    condition = b.op(f"{test}, {operands} : {x.element}", None, "i1", weight=0)
    with b.region() as first:
        y = branch(b, x)
    with b.region() as second:
        z = x if b.chance(0.5) else activation(b, x)
    need(y.type == x.type)
    text = f"scf.if {condition} -> ({x.type}) {_yielding(first, y)} else {_yielding(second, z)}"
    return _holding(b, b.value(x.shape, x.element, max(y.bound, z.bound)), text, first + second)


def late_scalar(b: Builder, x: SsaValue) -> SsaValue:
    """Takes one element of `x`, and uses it after other layers."""
    scalar = _element(b, x)
    y = moderate(b, branch(b, x))
    need(y.element == x.element)
    body = Body(y.element)
    is_operand = b.chance(0.4)
    inputs = [whole(y), whole(scalar)] if is_operand else [whole(y)]
    result = body.arith("sub", "%a0", "%a1" if is_operand else scalar.name)
    return b.elementwise(inputs, body, result, y.bound + x.bound)


def assertion(b: Builder, x: SsaValue) -> SsaValue:
    need(x.is_float)
    scalar = _element(b, x)
    holds = b.op(f"arith.cmpf ord, {scalar}, {scalar} : {x.element}", None, "i1", weight=0)
    b.ops.append(Op((), f'cf.assert {holds}, "an element is NaN"'))
    return activation(b, x)
