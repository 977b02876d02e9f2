"""Convert an ONNX model to MLIR that Berth reads. Needs requirements-onnx.txt.

The entry function is `forward`. Its arguments and results are in the order of the graph's.
"""

import argparse
import tempfile
from pathlib import Path

import onnx
import onnxruntime
from torch_mlir import ir, passmanager
from torch_mlir.dialects import torch as torch_dialect
from torch_mlir.extras import onnx_importer

# The importer lacks the older forms of many ops.
LEAST_OPSET = 17
PIPELINE = """builtin.module(
    torch-onnx-to-torch-backend-pipeline,
    torch-backend-to-linalg-on-tensors-backend-pipeline)"""


def fix_dimensions(graph: onnx.GraphProto, sizes: dict[str, int]) -> None:
    values = [*graph.input, *graph.output, *graph.value_info]
    dimensions = [d for value in values for d in value.type.tensor_type.shape.dim if d.dim_param]
    names = {dimension.dim_param for dimension in dimensions}
    if unknown := sizes.keys() - names:
        raise SystemExit(f"no dimension is named '{min(unknown)}'; the model has {sorted(names)}")
    for dimension in dimensions:
        if dimension.dim_param in sizes:
            dimension.dim_value = sizes[dimension.dim_param]


def fold_constants(model: onnx.ModelProto) -> onnx.ModelProto:
    """Resolve computed shapes: the importer gets some ops wrong where a size is unknown."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def write_mlir(model: onnx.ModelProto, path: Path) -> None:
    if any(o.domain in ("", "ai.onnx") and o.version < LEAST_OPSET for o in model.opset_import):
        model = onnx.version_converter.convert_version(model, LEAST_OPSET)
    model = onnx.shape_inference.infer_shapes(fold_constants(model), data_prop=True)
    model.graph.name = "forward"

    context = ir.Context()
    torch_dialect.register_dialect(context)
    info = onnx_importer.ModelInfo(model)
    module = info.create_module(context=context).operation
    onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    passmanager.PassManager.parse(PIPELINE, context).run(module)
    # Text, because MLIR 22 cannot read this importer's bytecode. The locations are the names of
    # the nodes, which Berth gives to their buffers.
    path.write_text(module.get_asm(enable_debug_info=True), encoding="utf-8")


def dimension_size(text: str) -> tuple[str, int]:
    name, _, size = text.rpartition("=")
    if not name or not size.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=N")
    return name, int(size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", metavar="MODEL.onnx", type=Path)
    add("-o", dest="output", metavar="MODEL.mlir", type=Path, required=True)
    add("--dim", metavar="NAME=N", type=dimension_size, action="append", help="fix a dimension")
    options = parser.parse_args()
    model = onnx.load(options.model)
    fix_dimensions(model.graph, dict(options.dim or []))
    write_mlir(model, options.output)


if __name__ == "__main__":
    main()
