"""Reads seeds, launches Berth, and reads what it says."""

import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

DOES_NOT_FIT = 3

Done = subprocess.CompletedProcess[str]


def parse_seeds(text: str) -> range:
    first, colon, end = text.partition(":")
    seeds = range(int(first), int(end or sys.maxsize) if colon else int(first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def run_in(
    words: Sequence[str | Path],
    folder: Path,
    timeout: float,
    input: str = "",
    environment: Mapping[str, str] | None = None,
) -> Done:
    """Raises subprocess.TimeoutExpired."""
    return subprocess.run(
        words,
        cwd=folder,
        input=input,
        env=environment,
        capture_output=True,
        errors="replace",
        timeout=timeout,
    )


def first_error(stderr: str) -> str:
    lines = stderr.splitlines() or [""]
    line = next((line for line in lines if re.search(r"\berror\b|Assertion", line, re.I)), lines[0])
    return line.split("error: ", 1)[-1][:200]


def exit_kind(status: int) -> str:
    return "exit" if 0 <= status <= DOES_NOT_FIT else "crash"


def number_in(pattern: str, text: str) -> int | None:
    """The number that stands where the pattern has `#`."""
    found = re.search(pattern.replace("#", r"([\d,]+)"), text, re.MULTILINE)
    return int(found[1].replace(",", "")) if found else None


def leak_in(stderr: str) -> str:
    found = re.search(r"leaves [\d,]+ bytes? allocated.*", stderr)
    return found[0] if found else ""


def only_leaks(run: Done) -> bool:
    """Whether a checked run passes, or would but for a leak."""
    errors = [line for line in run.stderr.splitlines() if "error: " in line]
    leaks = any(map(leak_in, errors)) and all(leak_in(e) or "check failed" in e for e in errors)
    return run.returncode == 0 or run.returncode == 1 and leaks


def allocations_in(stderr: str) -> int | None:
    return number_in("^planned .* in # allocation", stderr)


def least_peak_in(stderr: str) -> int | None:
    """The fewest bytes that the planned program's peak, which is rounded, may stand for."""
    found = re.search(r"^planned +([\d.]+) (B|KiB|MiB|GiB) at the peak", stderr, re.MULTILINE)
    if not found:
        return None
    unit = 1024 ** ("B", "KiB", "MiB", "GiB").index(found[2])
    return int(found[1]) if unit == 1 else int((float(found[1]) - 0.005) * unit)


def likeness(message: str) -> str:
    """What stays the same in a message while its program is reduced."""
    text = re.sub(r"(memref|tensor|!berth\.\w+)<.*>|@\w+|%\w+|-?\d[\d,.]*", "_", message)
    return re.sub(r"\b(byte|block|allocation|element|space)s\b", r"\1", text)


def signature_of(kind: str, message: str) -> str:
    """Of a fault whose message is Berth's only if the command failed."""
    return f"{kind}: {likeness(message)[:60]}" if kind in ("exit", "crash") else kind
