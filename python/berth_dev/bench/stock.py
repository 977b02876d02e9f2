"""The pass pipelines of stock MLIR that Berth is measured against."""

from pathlib import Path

from berth_dev.process import Command
from berth_dev.toolchain import Toolchain

TO_LINALG = [
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg)",
    "func.func(tosa-to-arith{include-apply-rescale},tosa-to-tensor)",
    "convert-elementwise-to-linalg",
]
DEFAULT = [
    *TO_LINALG,
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map}",
    "buffer-deallocation-pipeline",
]
TIGHT = [*DEFAULT, "func.func(optimize-allocation-liveness)"]
TO_LLVM = [
    "expand-realloc",
    "convert-bufferization-to-memref",
    "func.func(convert-linalg-to-loops,scf-forall-to-for)",
    "expand-strided-metadata",
    "convert-vector-to-scf",
    "lower-affine",
    "convert-scf-to-cf",
    "arith-expand",
    "convert-complex-to-standard",
    "convert-vector-to-llvm",
    "convert-math-to-llvm",
    "convert-math-to-libm",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]


def command(tools: Toolchain, passes: list[str], source: Path, output: Path) -> Command:
    pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
    return [tools.llvm / "mlir-opt", pipeline, source, "-o", output]
