"""Convert a PyTorch module to MLIR that Berth reads. Needs requirements-pytorch.txt.

Call write_mlir from your own code, or run this file on a program that torch.export.save wrote.
The entry function is `forward`.
"""

import argparse
from pathlib import Path

import torch
from torch_mlir import fx


def write_mlir(program: torch.export.ExportedProgram, path: str | Path) -> None:
    """Write `torch.export.export(model.eval(), example_inputs)`, with its weights."""
    module = fx.export_and_import(program, output_type="linalg-on-tensors", func_name="forward")
    # Text, because MLIR 22 cannot read this importer's bytecode.
    Path(path).write_text(module.operation.get_asm(), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="MODEL.pt2", type=Path)
    parser.add_argument("-o", dest="output", metavar="MODEL.mlir", type=Path, required=True)
    options = parser.parse_args()
    write_mlir(torch.export.load(options.program), options.output)


if __name__ == "__main__":
    main()
