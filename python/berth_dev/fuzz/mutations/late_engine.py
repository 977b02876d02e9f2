"""The commands that run a program with transfers on `late_engine.c`, outside `berth run`."""

import shutil
import tempfile
from pathlib import Path

from berth_dev import process
from berth_dev.toolchain import ROOT, find_llvm_tool


class LateEngine:
    """Builds the engine. Each of its two commands takes the program's file as its last word."""

    def __init__(self, berth: Path) -> None:
        self._folder = tempfile.TemporaryDirectory()
        source, library = Path(__file__).with_suffix(".c"), Path(self._folder.name, "engine.so")
        flags = ["-shared", "-fPIC", "-O1", f"-I{ROOT / 'include'}"]
        process.output([find_llvm_tool("clang"), *flags, source, "-o", library])
        berth_opt = shutil.which("berth-opt", path=berth.parent) or "berth-opt"
        self.lower = [berth_opt, "--berth-lower-dma", "--berth-lower-to-llvm"]
        self.run = [str(find_llvm_tool("mlir-runner")), "--entry-point-result=i64"]
        self.run.append(f"--shared-libs={library}")
