"""examples.py SOURCE BUILD SCRATCH: runs the examples of the manual.

Each page gets a folder that looks like the checkout, with net.mlir and main.c as the reader's own
files. Its blocks are taken in order:

  sh        Each command must succeed.
  console   What follows `$ ` is run, and must print the other lines. `...` stands for any text.
  c         Must compile, and so must a `cpp` block that starts with `#include`.

A block that starts with `// NAME.c` or `// NAME.mlir` is also saved under that name. One that
calls `./dev`, or starts with `# Needs`, is not run.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from pages import Block, find_pages, read_blocks

COMPILERS = {"c": "clang -x c -std=c11", "cpp": "clang++ -x c++ -std=c++20"}


def run(script: str, folder: Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        cwd=folder,
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def find_failure(script: str, folder: Path, stdin: str = "") -> str | None:
    done = run(script, folder, stdin)
    return f"exit status {done.returncode}\n{done.stdout}" if done.returncode else None


def check_transcript(text: str, folder: Path) -> str | None:
    lines = text.splitlines(keepends=True)
    script = "".join(line[2:] for line in lines if line.startswith("$ "))
    shown = "".join(line for line in lines if not line.startswith("$ "))
    pattern = ".*".join(
        re.escape(part) for part in re.split(r"^ *\.\.\.\n|\.\.\.", shown, flags=re.M)
    )
    done = run(script, folder)
    if done.returncode == 0 and re.fullmatch(pattern, done.stdout, re.S):
        return None
    return f"the page shows\n{shown}but the exit status is {done.returncode}, after\n{done.stdout}"


def check_block(block: Block, folder: Path) -> str | None:
    """What is wrong with the block, if anything."""
    if re.search(r"\A# Needs |^\./dev ", block.text, re.M):
        return None
    if name := re.match(r"// (\w+\.(?:c|mlir))\n", block.text):
        (folder / name[1]).write_text(block.text, encoding="utf-8")
    if block.language == "sh":
        return find_failure(f"set -ex\n{block.text}", folder)
    if block.language == "console":
        return check_transcript(block.text, folder)
    if block.language == "c" or (block.language == "cpp" and block.text.startswith("#include")):
        flags = "-Wall -Werror -fsyntax-only -I. -Iinclude -"
        return find_failure(f"{COMPILERS[block.language]} {flags}", folder, block.text)
    return None


def main() -> None:
    source, build, scratch = (Path(argument).resolve() for argument in sys.argv[1:])
    failed = False
    for page in find_pages(source):
        name = page.relative_to(source)
        folder = scratch / name
        folder.mkdir(parents=True)
        # A copy, since a page regenerates the examples.
        shutil.copytree(source / "examples", folder / "examples")
        (folder / "include").symlink_to(source / "include")
        (folder / "build").symlink_to(build)
        for file in "net.mlir", "main.c":
            shutil.copy(Path(__file__).with_name(file), folder)
        for block in read_blocks(page):
            if problem := check_block(block, folder):
                print(f"{name}:{block.line}: error: {problem}")
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
