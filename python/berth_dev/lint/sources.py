"""Finds the C and C++ sources of a tree, and reads their code and includes without compiling."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

_SUFFIXES = (".h", ".c", ".cpp")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.M)
# Plain literals are matched so that a `//` or a quote inside one opens nothing.
_COMMENT_OR_LITERAL = re.compile(
    r'(?P<plain>"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\')'
    r'|R"(?P<tag>\w*)\(.*?\)(?P=tag)"|//[^\n]*|/\*.*?\*/',
    re.S,
)


class Include(NamedTuple):
    line: int
    name: str
    file: Path | None
    """The file that `name` stands for, if it is in one of the folders searched."""


def find_sources(root: Path, *folders: str) -> list[Path]:
    files = (file for folder in folders for file in (root / folder).rglob("*"))
    return sorted(file for file in files if file.suffix in _SUFFIXES)


def read_code(source: Path) -> str:
    """Returns the text without comments and raw strings. Each line keeps its number."""
    return _COMMENT_OR_LITERAL.sub(
        lambda found: found["plain"] or "\n" * found[0].count("\n"), source.read_text("utf-8")
    )


def line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


def includes_of(source: Path, search: Sequence[Path]) -> Iterator[Include]:
    """Yields each include of `source`, looked up beside it and then in the folders of `search`."""
    for found in _INCLUDE.finditer(read_code(source)):
        candidates = (folder / found[1] for folder in (source.parent, *search))
        file = next((candidate.resolve() for candidate in candidates if candidate.is_file()), None)
        yield Include(line_of(found), found[1], file)


def files_reached(sources: Sequence[Path], search: Sequence[Path]) -> set[Path]:
    """Returns `sources` and all that they include from `search`, directly or not."""
    reached, pending = set(sources), list(sources)
    while pending:
        for include in includes_of(pending.pop(), search):
            if include.file and include.file not in reached:
                reached.add(include.file)
                pending.append(include.file)
    return reached
