"""links.py SOURCE: checks the manual's relative links, and that the README lists each page."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import find_pages, read_prose


def find_anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)$", read_prose(page), re.M)
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    repeats = {f"{name}-{number}" for name in names for number in range(1, names.count(name))}
    return {*names, *repeats}


def find_links(page: Path) -> list[str]:
    prose = re.sub(r"(`+).+?\1", "", read_prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in link]


def find_problems(source: Path) -> Iterator[str]:
    readme = source / "README.md"
    listed = {readme, *(source / link for link in find_links(readme))}
    for page in find_pages(source):
        name = page.relative_to(source)
        if page not in listed:
            yield f"{name}: error: the README does not list this page"
        for link in find_links(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                yield f"{name}: error: no file for '{link}'"
            elif anchor and anchor not in find_anchors(target):
                yield f"{name}: error: no heading for '{link}'"


if __name__ == "__main__":
    sys.exit("\n".join(find_problems(Path(sys.argv[1]))) or None)
