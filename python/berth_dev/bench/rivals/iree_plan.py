"""Compiles a program with IREE, and searches for the flags that give it the least memory.

The search switches one option at a time, and keeps a switch that lowers the peak, until none does.
Flags count only if IREE can lower every dispatch to the LLVM dialect with them.
"""

import contextlib
import math
import re
from pathlib import Path

from berth_dev import process
from berth_dev.bench.rivals import stream
from berth_dev.bench.rivals.figure import Figure, least
from berth_dev.process import Failure

TARGET = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-triple=x86_64-unknown-linux-gnu",
    "--iree-llvmcpu-target-cpu=x86-64-v3",
    "--iree-stream-partitioning-favor=min-peak-memory",
    "--iree-opt-strip-assertions",
]
FUSE = "--iree-dispatch-creation-enable"
PREPROCESS = "--iree-preprocessing-pass-pipeline=builtin.module"
OPTIONS = {
    "O3": ["--iree-opt-level=O3"],
    "aggressive-fusion": [f"{FUSE}-aggressive-fusion"],
    "early-truncation": [f"{FUSE}-early-trunc-fusion"],
    "no-concurrency": ["--iree-stream-partitioning-favor=debug"],
    "max-concurrency": ["--iree-stream-partitioning-favor=max-concurrency"],
    "multi-use-fusion": ["--iree-dispatch-creation-fuse-multi-use"],
    "generalize-matmul": ["--iree-opt-generalize-matmul"],
    "move-transposes": [
        "--iree-opt-aggressively-propagate-transposes",
        "--iree-global-opt-propagate-transposes-through-conv",
        "--iree-global-opt-enable-sink-transpose-through-pad",
    ],
    "channels-last": [f"{PREPROCESS}(iree-preprocessing-transpose-convolution-pipeline)"],
    "no-hoisting": ["--iree-opt-const-expr-hoisting=false"],
    "data-tiling": ["--iree-opt-data-tiling"],
    "pad-into-consumer": [f"{FUSE}-fuse-padding-into-linalg-consumer-ops"],
    "pad-into-producer": [f"{FUSE}-fuse-padding-into-linalg-producer-ops"],
}
# Tried together at the end: some fused pads compile only once the channels are last.
PAIR = {"channels-last", "pad-into-consumer"}
ALLOCA = re.compile(r"llvm\.alloca (%\w+) x (.*?)(?: \{.*\})? : ")


def stack_bytes(lowered: str) -> int:
    """Returns the stack bytes of the dispatch that has most, given code in the LLVM dialect."""

    def frame(function: str) -> int:
        counts = dict(re.findall(r"(%\w+) = llvm\.mlir\.constant\((\d+) :", function))
        total = 0
        for count, element in ALLOCA.findall(function):
            sizes = [int(size) for size in re.findall(r"(\d+) ?x", element)]
            bits = re.search(r"[fi](\d+)>*$", element)
            width = math.ceil(int(bits[1]) / 8) if bits else 8
            total += int(counts.get(count, 1)) * math.prod(sizes) * width
        return total

    return max(map(frame, lowered.split("llvm.func ")))


class Search:
    def __init__(self, compiler: Path, source: Path, entry: str) -> None:
        self.compiler = compiler
        self.source = source
        self.entry = entry
        self.figures: list[Figure] = []

    def compile(self, options: set[str], source: Path, phase: str, *resume: str) -> Path:
        output = self.source.with_name(f"{phase}.mlir")
        flags = [flag for name in OPTIONS if name in options for flag in OPTIONS[name]]
        flags += [*resume, f"--compile-to={phase}"]
        process.output([self.compiler, source, *TARGET, *flags, "-o", output])
        return output

    def improves(self, options: set[str]) -> bool:
        scheduled = self.compile(options, self.source, "stream")
        text = scheduled.read_text()
        try:
            peak, at_load = stream.call_peak(text, self.entry), stream.made_at_load(text)
        except stream.NotStatic as reason:
            raise Failure(str(reason)) from reason
        best = least(self.figures)
        if best and (peak, at_load) >= (best.bytes, best.load_bytes):
            return False
        flags = ", ".join(name for name in OPTIONS if name in options) or "default"
        try:
            code = self.compile(options, scheduled, "executable-targets", "--compile-from=stream")
        except Failure:
            self.figures.append(Figure(peak, flags, "code generation fails"))
            return False
        self.figures.append(Figure(peak, flags, None, stack_bytes(code.read_text()), at_load))
        return True


def plan(compiler: Path, source: Path, entry: str) -> list[Figure]:
    """Returns the figures that the search has found. Leaves files beside `source`."""
    search = Search(compiler, source, entry)
    chosen: set[str] = set()
    failures: list[Failure] = []
    switches: list[set[str]] = [set(), *({name} for name in OPTIONS)]
    tried: list[set[str]] = []
    while any(chosen ^ switch not in tried for switch in switches):
        for switch in switches:
            if (options := chosen ^ switch) in tried:
                continue
            tried.append(options)
            try:
                chosen = options if search.improves(options) else chosen
            except Failure as failure:
                failures.append(failure)
    if chosen | PAIR not in tried:
        with contextlib.suppress(Failure):
            search.improves(chosen | PAIR)
    if not search.figures:
        raise Failure(str(failures[0]).replace(f"{source.parent}/", ""))
    return search.figures
