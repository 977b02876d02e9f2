"""Runs the solver's benchmark."""

import subprocess
import sys
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"

if __name__ == "__main__":
    sys.exit(subprocess.call([BUILD / "bin" / "berth-solver-bench"]))
