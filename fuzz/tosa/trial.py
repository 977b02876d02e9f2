"""Runs many cases as one program, and finds those that fail."""

import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from commands import Done, exit_kind, first_error, run_in

from tosa import npy
from tosa.case import Case, module_text

PROGRAM = "cases.mlir"

# Runs PROGRAM in a folder, and leaves the results there as y0.npy, y1.npy...
Runner = Callable[[Sequence[Case], Path], Done]


@dataclass
class Failure:
    cases: Sequence[Case]
    kind: str
    message: str


def output_names(cases: Sequence[Case]) -> list[str]:
    return [f"y{i}.npy" for i in range(sum(len(case.results) for case in cases))]


def berth_words(cases: Sequence[Case], folder: Path) -> list[str]:
    """Writes the inputs, and returns the arguments of `berth` that use them."""
    words = ["run", PROGRAM]
    for i, argument in enumerate(each for case in cases for each in case.arguments):
        npy.write(folder / f"x{i}.npy", argument.tensor)
        words += ("--input", f"x{i}.npy")
    return words + [word for name in output_names(cases) for word in ("--output", name)]


def run_berth(
    berth: str, flags: Sequence[str], timeout: float, cases: Sequence[Case], folder: Path
) -> Done:
    return run_in([berth, *berth_words(cases, folder), *flags], folder, timeout)


def suspects(cases: Sequence[Case], text: str, stderr: str) -> list[Case]:
    """The cases on whose lines there are errors."""
    lines = text.splitlines()
    numbers = re.findall(rf"{PROGRAM}:(\d+):\d+: error", stderr)
    names = (re.search(r"\bc\d+(?=_)", lines[int(number) - 1]) for number in numbers)
    prefixes = {name[0] for name in names if name}
    return [case for case in cases if case.prefix in prefixes]


def wrong_values(cases: Sequence[Case], folder: Path) -> list[Failure]:
    names = iter(output_names(cases))
    failures = []
    for case in cases:
        results = [(wanted, folder / next(names)) for _, wanted in case.results]
        differences = (wanted.difference(npy.read(path, wanted.form)) for wanted, path in results)
        if message := next(filter(None, differences), ""):
            failures.append(Failure([case], "wrong-value", message))
    return failures


def failures_of(run: Runner, cases: Sequence[Case], folder: Path) -> Iterator[Failure]:
    """A program that does not run is split, until the cases that cause it stand alone."""
    text = module_text(cases)
    (folder / PROGRAM).write_text(text)
    try:
        done = run(cases, folder)
    except subprocess.TimeoutExpired as expired:
        yield Failure(cases, "timeout", f"no result after {expired.timeout} s")
        return
    if done.returncode == 0:
        yield from wrong_values(cases, folder)
        return
    found: list[Failure] = []
    if len(cases) > 1:
        first = suspects(cases, text, done.stderr)
        if not 0 < len(first) < len(cases):
            first = list(cases[: len(cases) // 2])
        for part in (first, [case for case in cases if case not in first]):
            found += failures_of(run, part, folder)
    yield from found or [Failure(cases, exit_kind(done.returncode), first_error(done.stderr))]
