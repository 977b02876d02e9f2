"""What the fuzzers in the folders below share: reading their options, and launching Berth."""

import argparse
import re
import subprocess
from pathlib import Path

LEVELS = ("-O0", "-O1", "-O2")


def parse_seeds(text: str) -> range:
    first, colon, end = text.partition(":")
    return range(int(first), int(end) if colon else int(first) + 1)


def parse_levels(text: str) -> tuple[str, ...]:
    levels = tuple(f"-{word.removeprefix('-')}" for word in text.split(","))
    if not set(levels) <= {*LEVELS, "-Oz"}:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(LEVELS)} and -Oz")
    return levels


def attach_values(words: list[str], *options: str) -> list[str]:
    """argparse takes a value that starts with a dash only after an equals sign."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in options else word for word in rest]


def run_in(words: list[str], folder: Path, timeout: float) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, cwd=folder, capture_output=True, errors="replace", timeout=timeout)


def first_error(stderr: str) -> str:
    lines = stderr.splitlines() or [""]
    line = next((line for line in lines if re.search("error|Assertion", line, re.I)), lines[0])
    return line.split("error: ", 1)[-1][:200]
