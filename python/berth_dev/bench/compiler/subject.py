"""One program under measurement, and each way to build it. Nothing is built twice."""

import json
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from berth_dev import process
from berth_dev.bench import stock
from berth_dev.bench.compiler import weights
from berth_dev.bench.compiler.call import Caller
from berth_dev.bench.compiler.signature import read_signature, request_c_wrapper
from berth_dev.process import Command
from berth_dev.toolchain import Toolchain

HEAP_COUNTER = Path(__file__).with_name("heap.c")


class Build(Enum):
    BERTH = "berth"  # --emit llvm
    BASELINE = "baseline"  # the same, with other flags
    NAIVE = "naive"  # Berth's MLIR, under stock lowering
    STOCK = "stock"
    TIGHT = "tight"  # stock, and optimize-allocation-liveness


@dataclass(frozen=True)
class CompilerSettings:
    tools: Toolchain
    berth_flags: list[str]
    baseline_flags: list[str]
    repeat: int
    dynamic_size: int


class Subject:
    def __init__(self, source: Path, settings: CompilerSettings, folder: Path) -> None:
        self.source = source
        self.settings = settings
        self.tools = settings.tools
        self.folder = folder
        self.planned = folder / "planned.mlir"
        self.callers: dict[Build, Caller] = {}

    def berth_command(self, output: Path, *flags: str | Path) -> Command:
        flags = (*self.settings.berth_flags, *flags)
        return [self.tools.berth, "compile", self.source, "-o", output, *flags]

    @cached_property
    def plan(self) -> dict[str, Any]:
        path = self.folder / "plan.json"
        process.output(self.berth_command(self.planned, "--json", path))
        return dict(json.loads(path.read_text()))

    def compile_baseline(self, output: Path) -> dict[str, Any]:
        """Writes LLVM IR, and returns the plan."""
        command: Command = [self.tools.berth, "compile", self.source, "-o", output]
        path = self.folder / "baseline.json"
        process.output([*command, *self.settings.baseline_flags, "--emit", "llvm", "--json", path])
        return dict(json.loads(path.read_text()))

    def caller(self, build: Build) -> Caller:
        if build not in self.callers:
            size, entry = self.settings.dynamic_size, self.plan["entry"]
            signature = read_signature(self.planned.read_text(), entry, size)
            self.callers[build] = Caller(self.link(build), signature, size)
        return self.callers[build]

    def close(self) -> None:
        for caller in self.callers.values():
            caller.close()

    def lower(self, build: Build) -> str:
        """Returns the program in the LLVM dialect, by stock passes."""
        memrefs, lowered = self.folder / "memrefs.mlir", self.folder / "lowered.mlir"
        passes = {Build.STOCK: stock.DEFAULT, Build.TIGHT: stock.TIGHT}.get(build)
        if passes:
            process.output(stock.command(self.tools, passes, self.source, memrefs))
        program = (memrefs if passes else self.planned).read_text()
        memrefs.write_text(request_c_wrapper(program, self.plan["entry"]))
        process.output(stock.command(self.tools, stock.TO_LLVM, memrefs, lowered))
        return lowered.read_text()

    def link(self, build: Build) -> Path:
        stem = self.folder / build.value
        code, data, library = (stem.with_suffix(suffix) for suffix in (".ll", ".s", ".so"))
        # Berth's own lowering gives the weights the same names as stock's does.
        lowered = self.lower(build)
        data.write_text(weights.define_elided(lowered, self.folder))
        if build is Build.BERTH:
            process.output(self.berth_command(code, "--emit", "llvm"))
        elif build is Build.BASELINE:
            self.compile_baseline(code)
        else:
            declared = stem.with_suffix(".mlir")
            declared.write_text(weights.declare_elided(lowered))
            process.output(
                [self.tools.llvm / "mlir-translate", "--mlir-to-llvmir", declared, "-o", code]
            )

        runtime = self.tools.llvm.parent / "lib"
        command: list[str | Path] = [self.tools.llvm / "clang", "-O3", "-march=native", "-w"]
        command += ["-shared", "-fPIC", code, data, HEAP_COUNTER, "-o", library]
        command += [f"-L{runtime}", f"-Wl,-rpath,{runtime}", "-lmlir_c_runner_utils", "-lm"]
        command += [f"-Wl,--wrap={name}" for name in ("malloc", "calloc", "aligned_alloc", "free")]
        process.output([*command, "-Wl,-Bsymbolic"])
        return library
