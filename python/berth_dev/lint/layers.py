"""Checks that the includes of lib/ and tools/ follow the arrows that CMake declares.

A layer is a folder whose CMakeLists.txt calls `berth_layer` or `berth_mlir_layer`, with the folders
below it that are not layers themselves. The public header include/berth/NAME.h belongs to the layer
NAME if there is one, and otherwise any layer may include it. The files of tools/ that are in no
layer are programs, which may include any layer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from berth_dev.lint.sources import Include, files_reached, find_sources, includes_of

# The verifier is worth having only while it shares no analysis with the planner.
_ALLOWED_USES = {"Verify": ("Dialect", "Support")}
# The public headers that do not belong to the layer of their name. Options.h has only plain values.
_IMPLEMENTED_BY = {
    "Compiler": "Driver",
    "Policy": "Builders",
    "PassOptions": "Options",
    "Options": "",
}
_DECLARATION = re.compile(r"^\s*berth_(mlir_)?layer\(([^)]*)\)", re.M)
_UPSTREAM_HEADER = re.compile(r"(mlir|llvm)(-c)?/")


@dataclass(frozen=True)
class LibraryLayer:
    declared_in: Path
    uses: tuple[str, ...]
    has_mlir: bool

    @property
    def name(self) -> str:
        return self.declared_in.parent.name


def read_layers(root: Path) -> Iterator[LibraryLayer]:
    for file in sorted(
        [*root.glob("lib/**/CMakeLists.txt"), *root.glob("tools/**/CMakeLists.txt")]
    ):
        if found := _DECLARATION.search(re.sub(r"#.*", "", file.read_text("utf-8"))):
            uses = found[2].partition("USES")[2].partition("LINKS")[0].split()
            yield LibraryLayer(file, tuple(uses), has_mlir=bool(found[1]))


class LayerGraph:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.by_folder = {layer.declared_in.parent: layer for layer in read_layers(root)}
        self.by_name = {layer.name: layer for layer in self.by_folder.values()}
        above_layers = (folder.parent for folder in self.by_folder)
        self.search = [*dict.fromkeys([root / "lib", root / "include", *above_layers])]

    def layer_of(self, file: Path) -> LibraryLayer | None:
        if file.parent == self.root / "include" / "berth":
            return self.by_name.get(_IMPLEMENTED_BY.get(file.stem, file.stem))
        return next(filter(None, map(self.by_folder.get, file.parents)), None)

    def error(self, file: Path, message: str, line: int | None = None) -> str:
        return f"{file.relative_to(self.root)}{f':{line}' if line else ''}: error: {message}"

    def check_declarations(self) -> Iterator[str]:
        for layer in self.by_folder.values():
            for name in layer.uses:
                if message := self._fault_in_use(layer, name):
                    yield self.error(layer.declared_in, message)
        try:
            TopologicalSorter({name: layer.uses for name, layer in self.by_name.items()}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = f"the layers form a cycle: {' -> '.join(cycle)}"
            yield self.error(self.by_name[cycle[0]].declared_in, message)

    def _fault_in_use(self, layer: LibraryLayer, name: str) -> str | None:
        if name not in self.by_name:
            return f"{layer.name} USES {name}, which is not a layer; other libraries go under LINKS"
        if (allowed := _ALLOWED_USES.get(layer.name)) and name not in allowed:
            return f"{layer.name} USES {name}, but may use only {' and '.join(allowed)}"
        if self.by_name[name].has_mlir and not layer.has_mlir:
            return f"{layer.name} is built without MLIR, but USES {name}, which needs it"
        return None

    def check_includes(self) -> Iterator[str]:
        arrows: set[tuple[str, str]] = set()
        for source in find_sources(self.root, "lib", "tools", "include"):
            layer = self.layer_of(source)
            if not layer:
                if source.is_relative_to(self.root / "lib"):
                    yield self.error(source, "this file is in no layer")
                continue
            for include in includes_of(source, self.search):
                target = self.layer_of(include.file) if include.file else None
                if target:
                    arrows.add((layer.name, target.name))
                if message := self._fault_in_include(layer, include, target):
                    yield self.error(source, message, include.line)
        for layer in self.by_folder.values():
            for name in layer.uses:
                if name in self.by_name and (layer.name, name) not in arrows:
                    message = f"{layer.name} USES {name}, but includes none of its headers"
                    yield self.error(layer.declared_in, message)

    def _fault_in_include(
        self, layer: LibraryLayer, include: Include, target: LibraryLayer | None
    ) -> str | None:
        if target and target != layer and target.name not in layer.uses:
            return f"{layer.name} includes {include.name}, but its USES lacks {target.name}"
        if not target and not layer.has_mlir and self._reaches_upstream(include):
            return f"{layer.name} is built without MLIR and LLVM, which {include.name} needs"
        return None

    def _reaches_upstream(self, include: Include) -> bool:
        files = files_reached([include.file], self.search) if include.file else ()
        includes = [include, *(each for file in files for each in includes_of(file, self.search))]
        return any(_UPSTREAM_HEADER.match(each.name) for each in includes)


def check_layers(root: Path) -> list[str]:
    """Returns an error for each broken rule."""
    graph = LayerGraph(root)
    return [*graph.check_declarations(), *graph.check_includes()]
