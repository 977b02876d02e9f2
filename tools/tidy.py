"""tidy.py BUILD SOURCE...: runs clang-tidy on each source, and fails if it finds anything.

Nearly all of clang-tidy's time goes to MLIR's headers, once for each file. So sources that have
the same flags and no local name in common are checked as one file. If that finds anything, each is
checked by itself, and only that verdict counts.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

TIDY = ("clang-tidy-22", "--quiet")
MAX_SOURCES = 16
# A definition that starts in the first column, or whose name is wrapped to it.
LOCAL_NAME = re.compile(
    r"^(?:struct|class|enum class|enum|using) (?!namespace)(\w+)"
    r"|^(?:static|constexpr|const) [^(=;{]*?(\w+)(?:\[\])? ?[(=;{]",
    re.M,
)


@dataclass
class Batch:
    flags: tuple[str, ...]
    namespaces: frozenset[str]
    sources: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def read_flags(build: Path) -> dict[Path, tuple[str, ...]]:
    """Returns the compiler's flags for each source, without the source and the object."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"])] = tuple(words[1 : words.index("-o")])
    return flags


def make_batches(sources: list[Path], flags: dict[Path, tuple[str, ...]]) -> list[Batch]:
    batches: list[Batch] = []
    for source in sources:
        text = source.read_text()
        names = {kind or value for kind, value in LOCAL_NAME.findall(text)}
        own = Batch(
            flags.get(source, ()),
            frozenset(re.findall(r"^using namespace (llvm|berth::.*);", text, re.M)),
        )
        fitting = (
            batch
            for batch in batches
            if "-include-pch" in own.flags
            and (batch.flags, batch.namespaces) == (own.flags, own.namespaces)
            and len(batch.sources) < MAX_SOURCES
            and batch.names.isdisjoint(names)
        )
        chosen = next(fitting, own)
        if chosen is own:
            batches.append(own)
        chosen.sources.append(source)
        chosen.names |= names
    return sorted(batches, key=lambda batch: -len(batch.sources))


def is_clean_as_one(batch: Batch, build: Path) -> bool:
    # Within the project, so that clang-tidy finds its configuration.
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=build) as joined:
        joined.writelines(source.read_text() for source in batch.sources)
        joined.flush()
        command = [*TIDY, joined.name, "--", *batch.flags]
        return subprocess.run(command, capture_output=True).returncode == 0


def check(batch: Batch, build: Path) -> bool:
    if len(batch.sources) > 1 and is_clean_as_one(batch, build):
        return True
    runs = [subprocess.run([*TIDY, "-p", build, source]) for source in batch.sources]
    return all(run.returncode == 0 for run in runs)


def main() -> None:
    build, *sources = (Path(word).resolve() for word in sys.argv[1:])
    batches = make_batches(sources, read_flags(build))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda batch: check(batch, build), batches))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
