"""Where the source tree, the build and LLVM's tools are."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
_DEBIAN_LLVM = Path("/usr/lib/llvm-22/bin")


@dataclass(frozen=True)
class Toolchain:
    build: Path
    llvm: Path
    """The folder that holds mlir-opt and clang."""

    @staticmethod
    def of_build(build: Path, llvm: Path | None = None) -> "Toolchain":
        """Without `llvm`, the tools are those of the MLIR that `build` was configured with."""
        cache = build / "CMakeCache.txt"
        settings = cache.read_text("utf-8") if cache.exists() else ""
        found = re.search(r"^MLIR_DIR:\w+=(.+)$", settings, re.M)
        configured = Path(found[1], "../../../bin").resolve() if found else _DEBIAN_LLVM
        return Toolchain(build.absolute(), llvm or configured)

    @property
    def berth(self) -> Path:
        return self.build / "bin" / "berth"
