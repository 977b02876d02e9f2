"""Lowers a program with stock MLIR alone, and runs it on async and OpenMP threads.

It prints the i64 that `main` returns, and then the number of blocks that the program has left
allocated. Each task sleeps before it begins, and a block is overwritten as it is freed, so that
memory given up too soon is read too late.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from berth_dev import process
from berth_dev.fuzz.lines import commas
from berth_dev.process import Done
from berth_dev.toolchain import ROOT, find_llvm_tool

# The analysis takes a task to be over where its region ends, so each write gets a copy instead.
# That option crashes on calls, which are therefore left to a second round.
ONE_SHOT = "--one-shot-bufferize=allow-return-allocs-from-loops "
BUFFERIZE = (
    [ONE_SHOT + "copy-before-write allow-unknown-ops unknown-type-conversion=identity-layout-map"],
    [
        ONE_SHOT
        + "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
        "--convert-bufferization-to-memref",
    ],
)
# There is no pass that counts references, so tokens are never freed, and none too soon.
LOWER = (
    "--expand-realloc",
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--expand-strided-metadata",
    "--lower-affine",
    "--async-func-to-async-runtime",
    "--async-to-async-runtime",
    "--convert-async-to-llvm",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--finalize-memref-to-llvm=use-generic-functions",
)
FINISH = ("--convert-to-llvm", "--reconcile-unrealized-casts")
LIBRARIES = ("libmlir_async_runtime.so", "libmlir_c_runner_utils.so", "libomp.so")
ENVIRONMENT = {
    "OMP_NUM_THREADS": "3",
    "OMP_WAIT_POLICY": "passive",
    "LLVM_DISABLE_SYMBOLIZATION": "1",
}

# Unequal, so that of two tasks either may be the later one.
DELAYS_IN_MICROSECONDS = (2000, 5000, 3500, 6500, 1500)
TASK = re.compile(r"^.*\b(async\.execute|omp\.task)\b.*\{$", re.MULTILINE)
HANDLE_TYPE = re.compile(
    r"!async\.(token|group|value<(?:[^<>]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)*>)"
)


def with_harness(module: str, inputs: Sequence[int]) -> str:
    """Makes the tasks late. Berth has planned by now, so no call to sleep can hold it back."""
    delays = cycle(DELAYS_IN_MICROSECONDS)

    def make_late(task: re.Match[str]) -> str:
        name = f"%delay{task.start()}"
        return (
            f"{task[0]}\n{name} = arith.constant {next(delays)} : i32\n"
            f"llvm.call @usleep({name}) : (i32) -> ()"
        )

    names = [f"%input{number}" for number in range(len(inputs))]
    call = [f"{n} = arith.constant {value} : index" for n, value in zip(names, inputs, strict=True)]
    call += [f"%sum = func.call @main({commas(names)}) : ({commas('index' for _ in names)}) -> i64"]
    harness = Path(__file__).with_suffix(".mlir").read_text().replace("// CALL", "\n".join(call))
    module = TASK.sub(make_late, module)
    return re.sub(r"(?m)^module\b.*\{$", lambda head: f"{head[0]}\n{harness}", module, count=1)


def run(folder: Path, file: str, bufferize: bool, inputs: Sequence[int], timeout: float) -> Done:
    """Returns the run, or the first command that fails."""

    def tool(name: str, words: Sequence[str], text: str) -> Done:
        words = [str(find_llvm_tool(name)), *words]
        words += ["--mlir-disable-threading"] * (name == "mlir-opt")
        return process.run(words, folder, timeout=timeout, stdin=text, environment=ENVIRONMENT)

    module = (folder / file).read_text()
    # Without tensors it is only printed, as a module. The passes refuse some valid programs.
    rounds = BUFFERIZE if "tensor<" in module else ([],)
    for passes in rounds if bufferize else ():
        if (done := tool("mlir-opt", passes, module)).returncode:
            return done
        module = re.sub(r"(to_tensor \S+) :", r"\1 restrict :", done.stdout)
    # Stock lowering leaves the type of a handle that is a block argument or is selected. In an
    # `omp` op it fails on one, so there the last passes wait until the type has been replaced.
    must_wait = "omp." in module and "!async." in module
    done = tool("mlir-opt", LOWER if must_wait else LOWER + FINISH, with_harness(module, inputs))
    module, count = HANDLE_TYPE.subn("!llvm.ptr", done.stdout)
    if not done.returncode and (count or must_wait):
        done = tool("mlir-opt", FINISH, module)
    if done.returncode:
        return done
    folder_of_libraries = find_llvm_tool("mlir-runner").parents[1] / "lib"
    libraries = ",".join(str(folder_of_libraries / name) for name in LIBRARIES)
    words = ["-O0", "-e", "harness", "--entry-point-result=void", f"--shared-libs={libraries}"]
    return tool("mlir-runner", words, done.stdout)


def command(file: str, bufferize: bool, inputs: Sequence[int]) -> list[str]:
    """Returns the command line that does what `run` does."""
    python = ["env", f"PYTHONPATH={ROOT / 'python'}", sys.executable]
    return [*python, "-m", __name__, *["--bufferize"] * bufferize, file, *map(str, inputs)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bufferize", action="store_true", help="for a program that is unplanned")
    parser.add_argument("file")
    parser.add_argument("inputs", type=int, nargs="*", help="the index arguments of main")
    arguments = parser.parse_args()
    done = run(Path(), arguments.file, arguments.bufferize, arguments.inputs, timeout=60)
    sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    return 1 if done.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
