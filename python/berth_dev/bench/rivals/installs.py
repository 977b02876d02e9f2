"""The rivals' pinned packages. Each rival has a virtual environment of its own."""

import json
import sys
from pathlib import Path

from berth_dev.bench.environments import install_packages

# The arguments of each call to pip.
PINS = {
    "IREE": [["iree-base-compiler==3.14.0"]],
    "XLA": [["jax==0.10.2", "jaxlib==0.10.2"]],
    "ExecuTorch": [
        ["torch==2.15.0", "numpy", "flatbuffers", "packaging", "pyyaml", "ruamel.yaml", "tabulate"],
        # ExecuTorch's other dependencies serve delegates and examples.
        ["--no-deps", "executorch==1.6.0", "torchao==0.18.0"],
    ],
}


class Installs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stamp(self, rival: str) -> Path:
        return self.folder / rival.lower() / "pins.json"

    def has(self, rival: str) -> bool:
        stamp = self.stamp(rival)
        return stamp.exists() and stamp.read_text() == json.dumps(PINS[rival])

    def tool(self, rival: str, name: str) -> Path:
        return self.folder / rival.lower() / "bin" / name

    def install(self, rival: str) -> None:
        if self.has(rival):
            return
        print(f"installing {rival}", file=sys.stderr)
        install_packages(self.stamp(rival).parent, PINS[rival])
        self.stamp(rival).write_text(json.dumps(PINS[rival]))
