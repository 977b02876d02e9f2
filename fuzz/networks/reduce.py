"""Shrinks a failing network. No edit changes a type, so each candidate is valid."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .graph import NAME, Network, Op, Value


def _cost(network: Network) -> tuple[int, int, int, bool]:
    return network.weight, len(network.ops), len(network.results), network.donates


def _bypassed(network: Network, old: Value, new: Value) -> Network:
    def renamed(op: Op) -> Op:
        text = NAME.sub(lambda name: new.name if name[0] == old.name else name[0], op.text)
        return replace(op, text=text)

    results = tuple(new if value.name == old.name else value for value in network.results)
    return replace(network, ops=tuple(map(renamed, network.ops)), results=results)


def _candidates(network: Network) -> Iterator[Network]:
    """The edits that may take out most come first."""
    layers = [op for op in network.ops if op.weight]
    made = [value for op in layers for value in op.results if value.has_data]
    for value in made:
        yield replace(network, results=(value,))
    for number in range(len(network.results) if len(network.results) > 1 else 0):
        yield replace(network, results=network.results[:number] + network.results[number + 1 :])
    for op in reversed(layers):
        if all(value.has_data for value in op.results):
            others = tuple(other for other in network.ops if other is not op)
            yield replace(network, ops=others, arguments=network.arguments + op.results)
    for op in layers:
        for operand in [*network.arguments, *made]:
            for value in op.results:
                if operand.name in op.uses and operand.type == value.type:
                    yield _bypassed(network, value, operand)
    yield replace(network, donates=False)


def reduce(network: Network, fails: Callable[[Network], bool], seconds: float) -> Network:
    deadline = time.monotonic() + seconds
    tried = set()
    while True:
        for candidate in map(Network.pruned, _candidates(network)):
            if time.monotonic() >= deadline:
                return network
            if _cost(candidate) >= _cost(network) or candidate in tried:
                continue
            tried.add(candidate)
            if fails(candidate):
                network = candidate
                break
        else:
            return network
