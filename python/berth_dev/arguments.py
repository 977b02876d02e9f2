"""The parts that the command lines of the fuzzers and benchmarks share."""

import argparse
from collections.abc import Callable, Collection
from pathlib import Path

from berth_dev.toolchain import BUILD, ROOT, Toolchain


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def some_of(known: Collection[str]) -> Callable[[str], list[str]]:
    """Reads names that are parted by commas, and gives them in the order of `known`."""

    def parse(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return [name for name in known if name in names]

    return parse


def add_toolchain(parser: argparse.ArgumentParser) -> None:
    """Adds the options that `toolchain_of` reads."""
    add = parser.add_argument
    add("--build", metavar="DIR", type=Path, default=BUILD, help="holds bin/berth (build)")
    add("--llvm", metavar="DIR", type=Path, help="holds mlir-opt and clang (the build's)")


def toolchain_of(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Toolchain:
    tools = Toolchain.of_build(options.build, options.llvm)
    require_files(parser, tools.berth, tools.llvm / "mlir-opt")
    return tools


def require_files(parser: argparse.ArgumentParser, *paths: Path) -> None:
    for path in paths:
        if not path.exists():
            parser.error(f"{path} does not exist")


def find_programs(parser: argparse.ArgumentParser, paths: list[Path]) -> list[Path]:
    """Returns the files given and the .mlir files of the folders given, or else the examples."""
    require_files(parser, *paths)
    paths = paths or [ROOT / "examples"]
    files = [
        f for path in paths for f in (sorted(path.glob("*.mlir")) if path.is_dir() else [path])
    ]
    if not files:
        parser.error("there is no .mlir file to measure")
    return files


def make_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    """Returns a parser for `./dev COMMAND`, which keeps the lines of the description."""
    formatter = argparse.RawDescriptionHelpFormatter
    return argparse.ArgumentParser(
        f"./dev {command}", description=description, formatter_class=formatter
    )
