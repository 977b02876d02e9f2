"""Take two trained models through the recipes into C programs, and compare their results.

ResNet-18 is compared with PyTorch, and MiniLM with ONNX Runtime. The first run installs 6 GB of
packages with pip and downloads 140 MB of models. CC names the C compiler.
The exit status is 1 if a step fails or a result is too far off.
"""

import argparse
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from array import array
from dataclasses import dataclass
from pathlib import Path

RECIPES = Path(__file__).resolve().parent
BUILD = RECIPES.parent / "build"
BUDGET_BYTES = 2 << 20
TOLERANCE = 1e-4
TOKENS = 128


@dataclass(frozen=True)
class Model:
    """models/NAME.py writes the model, inputs.bin and expected.bin; models/NAME.c calls it."""

    name: str
    reference: str
    arguments: str
    recipe: str


MODELS = [
    Model("resnet18", "PyTorch", "", "from_pytorch.py model.pt2"),
    Model(
        "minilm",
        "ONNX Runtime",
        str(TOKENS),
        f"from_onnx.py model.onnx --dim batch_size=1 --dim sequence_length={TOKENS}",
    ),
]


class Failure(Exception):
    pass


def run(*command: str | Path, folder: Path | None = None, stdin: bytes = b"") -> bytes:
    shown = shlex.join(map(str, command))
    print(f"+ {shown}", file=sys.stderr)
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, stdout=subprocess.PIPE)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise Failure(f"status {done.returncode} from {shown}")
    return done.stdout


def install(venv: Path) -> Path:
    python = venv / "bin/python"
    if not (venv / "bin/pip").exists():
        run(sys.executable, "-m", "venv", venv)
    requirements = RECIPES / "requirements-check.txt"
    run(python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", requirements)
    return python


def largest_error(actual: bytes, expected: bytes) -> float:
    if not expected or len(actual) != len(expected):
        raise Failure(f"the result has {len(actual)} bytes, and the reference {len(expected)}")
    errors = [abs(a - e) for a, e in zip(array("f", actual), array("f", expected), strict=True)]
    # max() would skip a NaN.
    return math.nan if any(map(math.isnan, errors)) else max(errors)


def check(model: Model, python: Path, berth: Path, folder: Path) -> str:
    source = RECIPES / "models" / model.name
    run(python, source.with_suffix(".py"), *model.arguments.split(), folder=folder)
    script, *arguments = model.recipe.split()
    run(python, RECIPES / script, *arguments, "-o", "model.mlir", folder=folder)
    flags = f"--budget {BUDGET_BYTES} --emit obj -o model.o --header model.h --json plan.json"
    run(berth, "compile", "model.mlir", *flags.split(), folder=folder)
    compiler = shlex.split(os.environ.get("CC") or "cc")
    run(*compiler, "-I.", source.with_suffix(".c"), "model.o", "-lm", "-o", "model", folder=folder)
    actual = run(folder / "model", stdin=(folder / "inputs.bin").read_bytes())

    arena = json.loads((folder / "plan.json").read_bytes())["arena_bytes"]
    error = largest_error(actual, (folder / "expected.bin").read_bytes())
    figures = f"arena {arena:,} bytes, largest error {error:.1e} against {model.reference}"
    if arena > BUDGET_BYTES or not error <= TOLERANCE:
        raise Failure(f"{figures}; the limits are {BUDGET_BYTES:,} and {TOLERANCE:.0e}")
    return figures


def main() -> int:
    parser = argparse.ArgumentParser("./dev recipes", description=__doc__)
    add = parser.add_argument
    add("--berth", metavar="FILE", type=Path, default=BUILD / "bin/berth", help="(build/bin/berth)")
    add("--venv", metavar="DIR", type=Path, default=BUILD / "recipes", help="(build/recipes)")
    options = parser.parse_args()
    if not options.berth.is_file():
        parser.error(f"{options.berth} is not a file; run ./dev build, or pass --berth")
    try:
        python = install(options.venv.absolute())
    except Failure as failure:
        print(f"FAILED to install: {failure}")
        return 1

    status, lines = 0, []
    for model in MODELS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                figures = check(model, python, options.berth.absolute(), Path(folder))
                lines.append(f"ok      {model.name}: {figures}")
            except Failure as failure:
                lines.append(f"FAILED  {model.name}: {failure}")
                status = 1
    print(*lines, sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
