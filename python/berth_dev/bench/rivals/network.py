"""One program, and how Berth and each rival come to a figure for it."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from berth_dev import process
from berth_dev.bench.rivals import iree_input, iree_plan
from berth_dev.bench.rivals.architectures import ARCHITECTURES, Architecture
from berth_dev.bench.rivals.cache import Cache
from berth_dev.bench.rivals.figure import Figure
from berth_dev.bench.rivals.installs import PINS, Installs
from berth_dev.process import Failure
from berth_dev.toolchain import ROOT, Toolchain

HERE = Path(__file__).parent
# The script that runs in the rival's environment, then what else its figures depend on.
SCRIPTS = {
    "XLA": ["xla_plan.py", "jax_layers.py", "layers.py"],
    "ExecuTorch": ["executorch_plan.py", "torch_layers.py", "layers.py"],
}
FUNCTION = re.compile(r'"func\.func"\(\) <\{.*sym_name = "([^"]+)"(, sym_visibility = "private")?')


@dataclass(frozen=True)
class RivalSettings:
    tools: Toolchain
    installs: Installs
    cache: Cache


class RivalSubject:
    def __init__(self, source: Path, settings: RivalSettings, folder: Path) -> None:
        self.source = source
        self.settings = settings
        self.folder = folder

    def berth(self, level: str) -> int | None:
        """Returns the bytes that Berth plans, or None if this Berth has no such level."""
        path = self.folder / "plan.json"
        outputs: list[str | Path] = ["-o", self.folder / "planned.mlir", "--json", path]
        try:
            process.output([self.settings.tools.berth, "compile", self.source, level, *outputs])
        except Failure as failure:
            if f"unknown option '{level}'" in str(failure):
                return None
            raise
        plan = json.loads(path.read_text())
        heap = [buffer["bytes"] for buffer in plan["buffers"] if buffer["placement"] == "heap"]
        if None in (plan["arena_bytes"], plan["result_bytes"], *heap):
            raise Failure("its sizes are dynamic")
        if sum(heap) > plan["result_bytes"]:
            raise Failure("some of its temporaries stay on the heap")
        return int(plan["arena_bytes"] + plan["result_bytes"])

    def rival(self, name: str) -> list[Figure]:
        installs = self.settings.installs
        key: list[object]
        if name == "IREE":
            key = [self.restated.read_text(), iree_plan.TARGET, iree_plan.OPTIONS]
        else:
            scripts = [(HERE / script).read_text() for script in SCRIPTS[name]]
            key = [self.architecture().definition(), scripts]

        def measure() -> list[Figure]:
            if name == "IREE":
                compiler = installs.tool(name, "iree-compile")
                return iree_plan.plan(compiler, self.restated, self.entry())
            path = self.folder / "figures.json"
            module = f"{__package__}.{Path(SCRIPTS[name][0]).stem}"
            python: process.Command = [
                "env",
                f"PYTHONPATH={ROOT / 'python'}",
                installs.tool(name, "python"),
            ]
            process.output([*python, "-m", module, self.source.stem, path])
            return [Figure(**fields) for fields in json.loads(path.read_text())]

        found = self.settings.cache.get([PINS[name], key], measure if installs.has(name) else None)
        if found is None:
            raise Failure("not installed; pass --install")
        return found

    @cached_property
    def restated(self) -> Path:
        """The program as IREE reads it, in generic form."""
        path = self.folder / "restated.mlir"
        iree_input.restate(self.settings.tools, self.source, path)
        return path

    def entry(self) -> str:
        """Returns the name of the entry function, by Berth's rule."""
        functions = FUNCTION.findall(self.restated.read_text())
        public = [name for name, private in functions if not private]
        for name in ("main", "forward"):
            if name in public:
                return name
        if len(public) != 1:
            raise Failure("it has no entry function")
        return str(public[0])

    def architecture(self) -> Architecture:
        architecture = ARCHITECTURES.get(self.source.stem)
        if architecture is None:
            raise Failure("no architecture is written for it")
        arguments = ", ".join(f"tensor<{argument}>" for argument in architecture.arguments)
        if f"function_type = ({arguments}" not in self.restated.read_text():
            raise Failure(f"the architecture of this name takes {arguments}")
        return architecture
