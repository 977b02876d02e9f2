"""Writes ExecuTorch's figure for an architecture, in its environment: executorch_plan.py NAME OUT

Nothing is delegated, since a delegate allocates where the plan does not show it. A figure counts
only if ExecuTorch's runtime can load the program, which takes a kernel for each op.
"""

import copy
from collections.abc import Iterator

import torch
from executorch import exir
from executorch.backends.transforms.fuse_batch_norm_with_conv import FuseBatchNormWithConvPass
from executorch.exir.dialects._ops import ops
from executorch.exir.passes import MemoryPlanningPass
from executorch.exir.passes.constant_prop_pass import constant_prop_pass
from executorch.runtime import Runtime

from berth_dev.bench.rivals.architectures import Architecture, split_type
from berth_dev.bench.rivals.figure import Figure
from berth_dev.bench.rivals.layers import Shape, Tensor
from berth_dev.bench.rivals.torch_layers import TorchLayers
from berth_dev.bench.rivals.worker import serve

# Ops that are not decomposed. Whole, `linear` needs no transposed copy of its matrix.
PRESERVED = {"default": [], "whole-linear": [torch.ops.aten.linear.default]}
EDGE = ops.edge.aten
ELEMENTWISE = frozenset(
    [
        op.default
        for op in (EDGE.relu, EDGE.hardtanh, EDGE.clamp, EDGE.sigmoid, EDGE.tanh, EDGE.gelu)
    ]
    + [op.Tensor for op in (EDGE.add, EDGE.sub, EDGE.mul, EDGE.div)]
)


class TorchModule(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, architecture: Architecture, inputs: tuple[Tensor, ...]) -> None:
        super().__init__()
        self.architecture = architecture
        self.weights = torch.nn.ParameterList()

        def draw(shape: Shape) -> Tensor:
            self.weights.append(torch.nn.Parameter(torch.rand(shape), requires_grad=False))
            return self.weights[-1].to("meta")

        architecture.forward(TorchLayers(draw), *(x.to("meta") for x in inputs))

    def forward(self, *inputs: Tensor) -> Tensor:
        remaining = iter(self.weights)
        return self.architecture.forward(TorchLayers(lambda _: next(remaining)), *inputs)


def export(architecture: Architecture) -> torch.export.ExportedProgram:
    types = map(split_type, architecture.arguments)
    # Never touched: Llama's arguments take 26 GB.
    first, *rest = (torch.empty(shape, dtype=getattr(torch, name)) for shape, name in types)
    # A permutation is a view: the argument stays NHWC in memory.
    inputs = (first.permute(0, 3, 1, 2) if architecture.layout == "NHWC" else first, *rest)
    exported = torch.export.export(TorchModule(architecture, inputs).eval(), inputs)
    exported.example_inputs = None
    return exported


def programs(architecture: Architecture) -> Iterator[tuple[str, exir.ExecutorchProgramManager]]:
    """Yields each way to export the architecture, by name.

    The arguments are left out of the arena, and the results are in it.
    """
    exported = export(architecture)
    for flags, preserved in PRESERVED.items():
        config = exir.EdgeCompileConfig(preserve_ops=preserved)
        edge = exir.to_edge(copy.deepcopy(exported), compile_config=config)
        edge = edge.transform([FuseBatchNormWithConvPass(edge.exported_program())])
        constant_prop_pass(edge.exported_program())
        for suffix, in_place in [("", None), (", in-place", ELEMENTWISE)]:
            backend = exir.ExecutorchBackendConfig(
                memory_planning_pass=MemoryPlanningPass(alloc_graph_input=False),
                reinplace_extra_ops=in_place,
            )
            yield flags + suffix, copy.deepcopy(edge).to_executorch(backend)


def flaw(program: exir.ExecutorchProgramManager) -> str | None:
    try:
        Runtime.get().load_program(program.buffer).load_method("forward")
    except RuntimeError as error:
        if "Missing operator" not in str(error):
            raise
        return "the runtime lacks a kernel"
    return None


def figures(architecture: Architecture) -> Iterator[Figure]:
    for flags, program in programs(architecture):
        arenas = program.executorch_program.execution_plan[0].non_const_buffer_sizes
        yield Figure(sum(arenas), flags, flaw(program))


if __name__ == "__main__":
    serve(figures)
