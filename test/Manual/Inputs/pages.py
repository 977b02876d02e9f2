"""The pages of the manual, as prose and fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^```(\S*)\n(.*?)^```$", re.M | re.S)


@dataclass
class Block:
    line: int
    language: str
    text: str


def find_pages(root: Path) -> list[Path]:
    return sorted([root / "README.md", *root.glob("docs/*.md"), *root.glob("examples/*.md")])


def read_blocks(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(text.count("\n", 0, fence.start()) + 1, fence[1], fence[2])
        for fence in FENCE.finditer(text)
    ]


def read_prose(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))
