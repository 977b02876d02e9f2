"""By hand: lit -v -Dbuild=build -Dllvm=/usr/lib/llvm-22/bin test/Random"""

import os
import re
import subprocess
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = Path(lit_config.params["build"]).resolve()
llvm = Path(lit_config.params["llvm"])
python = lit_config.params.get("python", sys.executable)

probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('numpy'))"
if subprocess.run([python, "-c", probe]).returncode:
    lit_config.fatal(
        f"the tests need NumPy, which {python} lacks: install it, configure with"
        " -DPython3_EXECUTABLE=PATH to use another Python, or run ./dev test"
    )

cache = (build / "CMakeCache.txt").read_text()
sanitizers = "".join(re.findall(r"^CMAKE_C_FLAGS:\w+=.*?(-fsanitize=\S+)", cache, re.M))
# A stock tool cannot load sanitized code, nor can another project link it.
if sanitizers:
    config.available_features.add("sanitized")
    # A finding must not pass for the status 1 that many tests expect.
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        config.environment[name] = "exitcode=99:allocator_may_return_null=1"
    # It does not see the atomics by which stock MLIR's threads agree.
    config.environment["TSAN_OPTIONS"] += ":ignore_noninstrumented_modules=1"

config.name = "Berth"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), str(llvm), os.environ["PATH"]])
config.environment["PYTHONPATH"] = str(here.parent / "python")
# Tests start Python hundreds of times. Its compiled modules are kept, but not among the sources.
config.environment["PYTHONPYCACHEPREFIX"] = str(build / "pycache")
# Or each import of NumPy would start a pool of threads.
config.environment["OPENBLAS_NUM_THREADS"] = "1"
config.substitutions += [
    ("%allocates", f"bash {here}/Inputs/allocates.sh"),
    ("%bench", f"{python} -m berth_dev.bench"),
    ("%build", str(build)),
    ("%dma_engine", f"{build}/runtime/libBerthDma.a -pthread {sanitizers}"),
    ("%exits", f"bash {here}/Inputs/exits.sh"),
    ("%examples", str(here.parent / "examples")),
    ("%fuzz", f"{python} -m berth_dev.fuzz"),
    ("%inputs", str(here / "Inputs")),
    ("%llvm_lib", str(llvm.parent / "lib")),
    # ThreadSanitizer would write a temporary file as it starts.
    ("%no_room", "ulimit -f 0; export TMPDIR=/dev/null"),
    ("%npy", f"{python} {here}/Inputs/npy.py"),
    ("%plan", f"{python} {here}/Inputs/plan.py"),
    ("%plugin", str(build / "lib" / "BerthPlugin.so")),
    ("%prints", f"bash {here}/Inputs/prints.sh"),
    ("%python", python),
    ("%returns", f"bash {here}/Inputs/returns.sh"),
    ("%stages", f"bash {here}/Inputs/stages.sh"),
    ("%stock_fails", f"bash {here}/Inputs/stock-fails.sh"),
    ("%stock", f"bash {here}/Inputs/stock.sh"),
]
