"""Writes XLA's figure for an architecture, in XLA's environment: xla_plan.py NAME OUTPUT"""

from collections.abc import Callable, Iterator

import jax
import numpy as np

from berth_dev.bench.rivals.architectures import Architecture, split_type
from berth_dev.bench.rivals.figure import Figure
from berth_dev.bench.rivals.jax_layers import JaxLayers
from berth_dev.bench.rivals.layers import Shape, Tensor
from berth_dev.bench.rivals.worker import serve

# YNN's fusions allocate inside that library, where XLA's plan does not show it.
VISIBLE = {"xla_cpu_experimental_ynn_fusion_type": ""}
SCHEDULERS = {
    "memory-scheduler": {"xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED"},
    "concurrency-scheduler": {"xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_CONCURRENCY_OPTIMIZED"},
}


def lowerings(architecture: Architecture) -> Iterator[tuple[str, jax.stages.Lowered]]:
    """Yields each way to lower the architecture, by name.

    XLA can fold constant weights, and may copy them; as arguments, it does neither.
    """

    def call(weight: Callable[[Shape], Tensor], first: Tensor, *rest: Tensor) -> Tensor:
        first = first.transpose(0, 2, 3, 1) if architecture.layout == "NCHW" else first
        return architecture.forward(JaxLayers(weight), first, *rest)

    random = np.random.default_rng(0)
    weights: list[Tensor] = []

    def draw(shape: Shape) -> Tensor:
        weights.append(random.random(shape, np.float32))
        return weights[-1]

    def with_arguments(weights: list[Tensor], *inputs: Tensor) -> Tensor:
        remaining = iter(weights)
        return call(lambda _: next(remaining), *inputs)

    inputs = [jax.ShapeDtypeStruct(*split_type(text)) for text in architecture.arguments]
    yield "constant-weights", jax.jit(lambda *inputs: call(draw, *inputs)).lower(*inputs)
    yield "argument-weights", jax.jit(with_arguments).lower(weights, *inputs)


def planned_bytes(lowered: jax.stages.Lowered, options: dict[str, str]) -> int:
    memory = lowered.compile(options).memory_analysis()
    return int(memory.temp_size_in_bytes + memory.output_size_in_bytes)


def figures(architecture: Architecture) -> Iterator[Figure]:
    for weights, lowered in lowerings(architecture):
        for scheduler, options in SCHEDULERS.items():
            yield Figure(planned_bytes(lowered, VISIBLE | options), f"{weights}, {scheduler}")
        hiding = planned_bytes(lowered, SCHEDULERS["memory-scheduler"])
        yield Figure(hiding, f"{weights}, ynn-fusion", "the plan omits the library's memory")


if __name__ == "__main__":
    jax.config.update("jax_platforms", "cpu")
    serve(figures)
