"""Runs clang-tidy on each unit of a build that has changed since it was last found clean.

A unity file includes its sources, which would hide them from the checks that see only the main
file. So the sources are joined into one text instead, and each finding is moved back to its own
file and line. A clean verdict is kept in BUILD/tidy, under a digest of the unit's sources, the
project's headers that they reach, its flags, .clang-tidy, and clang-tidy's version.

Each run spends about six seconds on MLIR's precompiled headers. So units whose names cannot clash
are first checked as one batch. If that finds anything, each is checked alone, and only that counts.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from berth_dev import process
from berth_dev.lint.sources import files_reached, includes_of
from berth_dev.toolchain import BUILD, ROOT, Toolchain

MAX_BATCH_BYTES = 200_000
# A definition of a function or a constant that is local to its file.
LOCAL_NAME = re.compile(r"^(?:static|constexpr|const) [^(=;{]*?(\w+)(?:\[\])? ?[(=;{]", re.M)
# A directive that would make names of other units ambiguous.
OWN_NAMESPACE = re.compile(r"^using namespace (llvm|berth::.*);", re.M)


@dataclass(frozen=True)
class Unit:
    """The sources that one command of the build compiles."""

    sources: tuple[Path, ...]
    flags: tuple[str, ...]
    folder: Path
    """The working folder of the command."""

    def include_folders(self) -> list[Path]:
        folders = re.findall(r"^-(?:I|isystem|iquote)\n?(.+)", "\n".join(self.flags), re.M)
        return [(self.folder / folder).resolve() for folder in folders]


def read_units(build: Path) -> Iterator[Unit]:
    """Yields the units that have a source which the build does not generate."""
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        folder = Path(entry["directory"])
        file = (folder / entry["file"]).resolve()
        files = [file]
        if file.parent.name == "Unity":
            files = [include.file for include in includes_of(file, []) if include.file]
        if sources := tuple(each for each in files if not each.is_relative_to(build)):
            words = shlex.split(entry["command"])
            yield Unit(sources, tuple(words[1 : words.index("-o")]), folder)


@dataclass
class Batch:
    """Units that can be joined into one text."""

    key: object
    units: list[Unit] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    size: int = 0


def make_batches(units: list[Unit]) -> list[Batch]:
    """Returns the largest first, so that no core is left idle at the end."""
    batches: list[Batch] = []
    for unit in units:
        text = JoinedText(unit.sources).text
        names = set(LOCAL_NAME.findall(text))
        own = Batch((unit.flags, frozenset(OWN_NAMESPACE.findall(text))))
        fitting = (
            batch
            for batch in batches
            if "-include-pch" in unit.flags
            and batch.key == own.key
            and batch.size + len(text) <= MAX_BATCH_BYTES
            and batch.names.isdisjoint(names)
        )
        chosen = next(fitting, own)
        if chosen is own:
            batches.append(own)
        chosen.units.append(unit)
        chosen.names |= names
        chosen.size += len(text)
    return sorted(batches, key=lambda batch: -batch.size)


class JoinedText:
    """Several sources as one text."""

    def __init__(self, sources: tuple[Path, ...]) -> None:
        texts = [source.read_text("utf-8").removesuffix("\n") + "\n" for source in sources]
        self.text = "".join(texts)
        self._sources = sources
        self._first_lines = [*accumulate((text.count("\n") for text in texts[:-1]), initial=1)]

    def relocate(self, report: str, file: Path) -> str:
        """Rewrites the places in a report on `file`, which holds the text, to the sources' own."""

        def place(found: re.Match[str]) -> str:
            number = bisect_right(self._first_lines, int(found[1])) - 1
            return f"{self._sources[number]}:{int(found[1]) - self._first_lines[number] + 1}"

        # The numbers beside quoted lines would be those of the joined text.
        report = re.sub(r"^ *\d+(?= \|)", lambda number: " " * len(number[0]), report, flags=re.M)
        return re.sub(rf"{re.escape(str(file))}:(\d+)", place, report)


class Linter:
    def __init__(self, root: Path, build: Path) -> None:
        self.own_folders = (root, build)
        self.verdicts = build / "tidy"
        self.verdicts.mkdir(exist_ok=True)
        program, configuration = Toolchain.of_build(build).llvm / "clang-tidy", root / ".clang-tidy"
        self.command = [str(program), "--quiet", f"--config-file={configuration}"]
        self.settings = [process.output([program, "--version"]), configuration.read_text("utf-8")]

    def verdict_of(self, unit: Unit) -> Path:
        """Returns the file that exists if the unit, as it is now, has been found clean."""
        search = [
            folder
            for folder in unit.include_folders()
            if any(map(folder.is_relative_to, self.own_folders))
        ]
        files = sorted(files_reached(unit.sources, search))
        key = [self.settings, unit.flags, [(str(file), file.read_text("utf-8")) for file in files]]
        return self.verdicts / hashlib.sha256(json.dumps(key).encode()).hexdigest()

    def findings_in(self, units: list[Unit]) -> str:
        """Returns clang-tidy's report on units with the same flags; empty if they are clean."""
        sources = tuple(source for unit in units for source in unit.sources)
        joined = JoinedText(sources)
        beside = dict.fromkeys(f"-iquote{source.parent}" for source in sources)
        with tempfile.TemporaryDirectory(dir=self.verdicts) as folder:
            file = Path(folder, "joined").with_suffix(sources[0].suffix)
            file.write_text(joined.text, "utf-8")
            command = [*self.command, str(file), "--", *beside, *units[0].flags]
            done = process.run(command, units[0].folder)
        if not done.returncode:
            return ""
        report = done.stdout or done.stderr or f"clang-tidy failed on {sources[0]}\n"
        return joined.relocate(report, file)

    def clean_units(self, batch: Batch) -> list[Unit]:
        """Returns the units that have no findings, and prints those of the others."""
        if len(batch.units) > 1 and not self.findings_in(batch.units):
            return batch.units
        reports = [self.findings_in([unit]) for unit in batch.units]
        print("".join(reports), end="", flush=True)
        return [unit for unit, report in zip(batch.units, reports, strict=True) if not report]


def main() -> int:
    parser = argparse.ArgumentParser("python -m berth_dev.lint.tidy", description=__doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", type=Path, nargs="*", help="only units with a source here (all)")
    add("--root", metavar="DIR", type=Path, default=ROOT, help="holds .clang-tidy (Berth's)")
    add("--build", metavar="DIR", type=Path, default=BUILD, help="a finished build (build)")
    options = parser.parse_args()
    root, build = options.root.resolve(), options.build.resolve()
    paths = [path.resolve() for path in options.paths] or [root]
    units = [
        unit
        for unit in read_units(build)
        if any(source.is_relative_to(path) for source in unit.sources for path in paths)
    ]
    if not units:
        parser.error("the build compiles no such source")

    linter = Linter(root, build)
    verdicts = {unit: linter.verdict_of(unit) for unit in units}
    changed = [unit for unit, verdict in verdicts.items() if not verdict.exists()]
    failed = len(changed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for clean in pool.map(linter.clean_units, make_batches(changed)):
            failed -= len(clean)
            for unit in clean:
                verdicts[unit].touch()
    print(f"clang-tidy: units: {len(units)}, checked: {len(changed)}, failed: {failed}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
