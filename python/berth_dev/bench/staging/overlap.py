"""The share of transfer time that double buffering hides, on the reference engine.

It is 1 - (call - computation) / transfers. The computation is timed with no engine at all, so the
cost of the engine's own calls counts as not hidden, and a blocking call comes out below 0.
"No limit" is a call with no bandwidth set. Where it is much longer than the computation, the engine
itself is the limit: it needs a free core, and is slow on short runs.
"""

from pathlib import Path

from berth_dev.bench.staging.tools import HERE, TIMEOUT, Tools
from berth_dev.bench.table import Column, Row, milliseconds
from berth_dev.process import output
from berth_dev.toolchain import ROOT

TITLE = "Overlap, at a bandwidth at which the transfers take half as long as the computation"
SOURCES = [*sorted(HERE.glob("nests/*.mlir")), *sorted(HERE.glob("matmuls/i??.mlir"))]
TIMES = ["transfers", "computation", "no limit", "call", "blocking"]
CAPACITIES = [16 * 1024, 64 * 1024]
COLUMNS = [
    *(Column(title, milliseconds) for title in TIMES),
    *(Column(title, "{:.1%}".format) for title in ("hidden", "hidden, blocking")),
]


def measure(tools: Tools, source: Path, capacity: int, repeat: int) -> Row:
    code, program = tools.folder / "nest.ll", tools.folder / "nest"
    flags = ["--scratchpad", str(capacity), "--dma", "calls", "--emit", "llvm"]
    flags += ["--alloc-fn", "1=take_scratchpad", "--free-fn", "1=leave_scratchpad"]
    output([tools.berth, "compile", source, *flags, "-o", code])
    # The name `main` is needed for C.
    code.write_text(code.read_text().replace("@main(", "@nest("))
    flags = ["-O2", "-w", f"-I{ROOT / 'include'}", "-pthread", "-lm"]
    flags += ["-Wl,--wrap=berth_dma_start,--wrap=berth_dma_wait"]
    output([tools.llvm / "clang", code, HERE / "overlap.c", tools.engine, *flags, "-o", program])

    rank = 2 if "512x512" in source.read_text() else 1
    times = output([program, rank, repeat], timeout=TIMEOUT).split()
    transfers, computation, unlimited, *calls = map(float, times)
    hidden = [1 - (call - computation) / transfers for call in calls]
    return [transfers, computation, unlimited, *calls, *hidden]
