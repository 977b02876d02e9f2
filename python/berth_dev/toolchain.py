"""Where the source tree, the build and LLVM's tools are."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from berth_dev.process import Failure

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
_LLVM_VERSION = 22
_DEBIAN_LLVM = Path(f"/usr/lib/llvm-{_LLVM_VERSION}/bin")


def find_llvm_tool(name: str) -> Path:
    """Returns a tool of the LLVM whose mlir-opt is on the PATH, for those who know no build."""
    found = shutil.which(f"mlir-opt-{_LLVM_VERSION}") or shutil.which("mlir-opt")
    if not found:
        raise Failure("mlir-opt is not on the PATH")
    return Path(found).resolve().with_name(name)


@dataclass(frozen=True)
class Toolchain:
    build: Path
    llvm: Path
    """The folder that holds mlir-opt and clang."""

    @staticmethod
    def of_build(build: Path, llvm: Path | None = None) -> "Toolchain":
        """Returns the tools of a build.

        LLVM's are by default those of the MLIR that it was configured with.
        """
        cache = build / "CMakeCache.txt"
        settings = cache.read_text("utf-8") if cache.exists() else ""
        found = re.search(r"^MLIR_DIR:\w+=(.+)$", settings, re.M)
        configured = Path(found[1], "../../../bin").resolve() if found else _DEBIAN_LLVM
        return Toolchain(build.absolute(), llvm or configured)

    @property
    def berth(self) -> Path:
        return self.build / "bin" / "berth"
