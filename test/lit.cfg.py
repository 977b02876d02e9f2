"""By hand: lit -v -Dbuild=build -Dllvm=/usr/lib/llvm-22/bin test/Place"""

import os
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = Path(lit_config.params["build"]).resolve()
llvm = Path(lit_config.params["llvm"])
python = lit_config.params.get("python", sys.executable)

config.name = "Berth"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), str(llvm), os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.substitutions += [
    ("%allocates", f"bash {here}/Inputs/allocates.sh"),
    ("%dma_engine", f"{build}/runtime/libBerthDma.a -pthread"),
    ("%exits", f"bash {here}/Inputs/exits.sh"),
    ("%examples", str(here.parent / "examples")),
    ("%inputs", str(here / "Inputs")),
    ("%llvm_lib", str(llvm.parent / "lib")),
    ("%npy", f"{python} {here}/Inputs/npy.py"),
    ("%plan", f"{python} {here}/Inputs/plan.py"),
    ("%plugin", str(build / "lib" / "BerthPlugin.so")),
    ("%prints", f"bash {here}/Inputs/prints.sh"),
    ("%python", python),
    ("%returns", f"bash {here}/Inputs/returns.sh"),
    ("%stages", f"bash {here}/Inputs/stages.sh"),
    ("%stock", f"bash {here}/Inputs/stock.sh"),
]
