"""The edits that shrink a network. None changes a type, so each candidate is valid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from berth_dev.fuzz.networks.graph import NAME, Network, Op, SsaValue
from berth_dev.fuzz.reducer import Edit


def _cost(network: Network) -> tuple[int, int, int, bool]:
    return network.weight, len(network.ops), len(network.results), network.donates


def _if_smaller(old: Network, new: Network) -> Network | None:
    pruned = new.pruned()
    return pruned if _cost(pruned) < _cost(old) else None


def _layers(network: Network) -> list[Op]:
    return [op for op in network.ops if op.weight]


def _computed(network: Network) -> list[SsaValue]:
    return [value for op in _layers(network) for value in op.results if value.has_data]


def _return_less(network: Network) -> Iterator[Edit[Network]]:
    """Returns one earlier value instead of the results, or drops a result."""
    old = network.results
    choices: list[tuple[SsaValue, ...]] = [(value,) for value in _computed(network)]
    choices += [old[:number] + old[number + 1 :] for number in range(len(old)) if len(old) > 1]
    return (partial(_if_smaller, network, replace(network, results=new)) for new in choices)


def _make_arguments(network: Network) -> Iterator[Edit[Network]]:
    """Turns the results of a layer into arguments."""
    for op in reversed(_layers(network)):
        if all(value.has_data for value in op.results):
            others = tuple(other for other in network.ops if other is not op)
            new = replace(network, ops=others, arguments=network.arguments + op.results)
            yield partial(_if_smaller, network, new)


def _bypass(network: Network) -> Iterator[Edit[Network]]:
    """Lets an operand of a layer stand in for its result."""

    def bypassed(old: SsaValue, new: SsaValue) -> Network | None:
        def renamed(op: Op) -> Op:
            text = NAME.sub(lambda name: new.name if name[0] == old.name else name[0], op.text)
            return replace(op, text=text)

        ops = tuple(map(renamed, network.ops))
        results = tuple(new if value.name == old.name else value for value in network.results)
        return _if_smaller(network, replace(network, ops=ops, results=results))

    values = [*network.arguments, *_computed(network)]
    for op in _layers(network):
        for operand in (value for value in values if value.name in op.uses):
            alike = (result for result in op.results if result.type == operand.type)
            yield from (partial(bypassed, result, operand) for result in alike)


def _stop_donating(network: Network) -> Iterator[Edit[Network]]:
    yield partial(_if_smaller, network, replace(network, donates=False))


SIMPLIFICATIONS = (_return_less, _make_arguments, _bypass, _stop_donating)
