"""Writes docs/passes.md and docs/ops.md from the TableGen files in include/berth."""

import argparse
import re
import sys
from pathlib import Path

from berth_dev import process
from berth_dev.toolchain import BUILD, ROOT, Toolchain

PASSES = """\
# Passes

Generated from `include/berth/Passes.td` by `./dev docs`. [Commands](commands.md#passes) has the
tools that run these passes, the two pipelines, and the flags that the options stand for.
"""

OPS = """\
# Ops and types

Generated from `include/berth/Dialect.td` by `./dev docs`. [Sequences](sequences.md) and
[Tapes](tapes.md) show them in use.
"""

# The ops that exist only within one run of `berth-bufferize`.
INTERNAL_OPS = r"berth\.seq\.(from|to)_table"


def tablegen(llvm: Path, action: str, source: str) -> str:
    """Returns the Markdown that `mlir-tblgen` writes, from its first section on."""
    folder = ROOT / "include/berth"
    includes = [f"-I{llvm.parent}/include", f"-I{folder}", f"-I{folder.parent}"]
    text = process.output([llvm / "mlir-tblgen", action, *includes, folder / source])
    return text[text.index("\n##") :]


def describe_passes(llvm: Path) -> str:
    text = tablegen(llvm, "-gen-pass-doc", "Passes.td")
    text = re.sub(r"^### `-", "## `", text, flags=re.M)
    text = text.replace("#### Options", "Options:")
    # In a pipeline, an option has no dash.
    return PASSES + re.sub(r"^-(?=[\w-]+ +: )", "", text, flags=re.M)


def describe_ops(llvm: Path) -> str:
    text = tablegen(llvm, "-gen-dialect-doc", "Dialect.td")
    text = re.sub(rf"^### `{INTERNAL_OPS}`.*?(?=^###? )", "", text, flags=re.M | re.S)
    text = re.sub(r" \(::berth::\w+\)$", "", text, flags=re.M)
    # Each table's first column is already headed with the same word.
    return OPS + re.sub(r"^#### \w+:\n", "", text, flags=re.M)


def main() -> None:
    parser = argparse.ArgumentParser("./dev docs", description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=ROOT / "docs", help="a folder (docs)")
    parser.add_argument("--llvm", type=Path, help="the folder of mlir-tblgen (the build's)")
    options = parser.parse_args()
    llvm = Toolchain.of_build(BUILD, options.llvm).llvm.resolve()
    options.out.mkdir(parents=True, exist_ok=True)
    for name, describe in ("passes.md", describe_passes), ("ops.md", describe_ops):
        text = re.sub(r"\n{3,}", "\n\n", describe(llvm))
        (options.out / name).write_text(text.rstrip() + "\n", encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except process.Failure as failure:
        sys.exit(str(failure))
