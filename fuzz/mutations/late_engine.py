"""The commands that run a program with transfers on `late_engine.c`, outside `berth run`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_HERE = Path(__file__).resolve().parent


def _find(berth: str, *names: str) -> str:
    path = os.pathsep.join([str(Path(berth).parent), *os.get_exec_path()])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None) or sys.exit(f"'{names[0]}' is not in PATH")


class LateEngine:
    def __init__(self, berth: str) -> None:
        self._folder = tempfile.TemporaryDirectory()
        library = Path(self._folder.name) / "late_engine.so"
        build = [_find(berth, "clang-22", "cc"), "-shared", "-fPIC", "-O1", "-o", str(library)]
        build += [f"-I{_HERE.parents[1] / 'include'}", str(_HERE / "late_engine.c")]
        subprocess.run(build, check=True)
        # Each is given the program's file.
        self.lower = [_find(berth, "berth-opt"), "--berth-lower-dma", "--berth-lower-to-llvm"]
        self.run = [_find(berth, "mlir-runner-22", "mlir-runner"), "--entry-point-result=i64"]
        self.run.append(f"--shared-libs={library}")
