"""Installs a peer's Python packages apart from Berth's own."""

import sys
from pathlib import Path

from berth_dev import process


def install_packages(venv: Path, installs: list[list[str]]) -> Path:
    """Runs `pip install` in a virtual environment on each list of arguments. Returns its Python."""
    python = venv / "bin" / "python"
    if not python.exists():
        process.output([sys.executable, "-m", "venv", venv])
    for words in installs:
        process.output([python, "-m", "pip", "install", "-q", "--no-cache-dir", *words])
    return python
