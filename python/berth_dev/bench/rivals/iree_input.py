"""Restates a program so that IREE can compile it. It computes the same, by the same steps."""

import re
from pathlib import Path

from berth_dev import process
from berth_dev.toolchain import Toolchain

RESOURCE = re.compile(
    r'"(?:arith\.constant|tosa\.const)"\(\) <\{values? = dense_resource<"?(?P<key>[^">]+)"?>'
    r" : (?P<type>tensor<(?P<shape>\w+)>)\}> : \(\) -> tensor<\w+>"
)
WINDOW = re.compile(
    r'(?P<head>%(?P<result>\w+) = "linalg\.\w+_nchw_\w+"\()(?P<input>%\w+)'
    r"(?P<body>, [^\n]*dilations = dense<1>.*?\}\)[^\n]* : \()(?P<type>tensor<\w+>)"
    r"(?P<tail>, tensor<(?P<window>\w+)>, tensor<(?P<output>\w+)>\))",
    re.S,
)


def elided_to_parameters(program: str) -> str:
    """Turns elided weights into parameters: constants of unknown value.

    A splat would be folded away.
    """
    blobs = program.partition("\n{-#")[2]

    def parameter(found: re.Match[str]) -> str:
        if re.search(rf'^ *"?{re.escape(found["key"])}"?: "0x', blobs, re.M):
            return found[0]
        name = f'"weights"::"{found["key"]}_{found["shape"]}"'
        return f"flow.tensor.constant #flow.parameter.named<{name}> : {found['type']}"

    return RESOURCE.sub(parameter, program)


def crop_single_windows(program: str) -> str:
    """Crops the input of a convolution or pooling that has one output pixel.

    IREE rejects one that leaves input rows unread.
    """

    def crop(found: re.Match[str]) -> str:
        *sizes, element = found["type"].removeprefix("tensor<").split("x")
        read = [*sizes[:2], *found["window"].split("x")[-3:-1]]
        if found["output"].split("x")[2:4] != ["1", "1"] or read == sizes:
            return found[0]
        name, cropped = f"%cropped{found['result']}", f"tensor<{'x'.join(read)}x{element}"
        return (
            f"{name} = tensor.extract_slice {found['input']}[0, 0, 0, 0] [{', '.join(read)}]"
            f" [1, 1, 1, 1] : {found['type']} to {cropped}\n"
            f"{found['head']}{name}{found['body']}{cropped}{found['tail']}"
        )

    return WINDOW.sub(crop, program)


def restate(tools: Toolchain, source: Path, output: Path) -> None:
    """Writes the program in a form that IREE reads.

    IREE's MLIR is newer: TOSA has another syntax, and linalg.add is a linalg.elementwise.
    """
    flags = ["--linalg-morph-ops=named-to-category", "--mlir-print-op-generic"]
    process.output([tools.llvm / "mlir-opt", *flags, source, "-o", output])
    output.write_text(crop_single_windows(elided_to_parameters(output.read_text())))
