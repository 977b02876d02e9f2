"""Finds Berth and LLVM's tools, and runs them."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]

DEBIAN_LLVM = Path("/usr/lib/llvm-22/bin")


class Failure(Exception):
    """One program cannot be measured; the others still can."""


@dataclass(frozen=True)
class Toolchain:
    berth: Path
    llvm: Path


def llvm_of(build: Path) -> Path:
    """The tools of the MLIR that `build` was configured with."""
    cache = build / "CMakeCache.txt"
    found = re.search(r"^MLIR_DIR:\w+=(.+)$", cache.read_text() if cache.exists() else "", re.M)
    return (Path(found[1]) / "../../../bin").resolve() if found else DEBIAN_LLVM


def run(command: Command) -> None:
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {name}: {error}") from error
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "error" in line]
        raise Failure(f"{name}: {errors[0][:300] if errors else f'status {done.returncode}'}")
