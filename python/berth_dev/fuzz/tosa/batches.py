"""Runs many operator cases as one program, and finds those that fail."""

import re
from collections.abc import Callable, Sequence

from berth_dev.fuzz.messages import failure_of
from berth_dev.fuzz.tosa import npy
from berth_dev.fuzz.tosa.case import OpCase, module_text
from berth_dev.fuzz.trial import PROGRAM, Trial
from berth_dev.process import Done

Backend = Callable[[Sequence[OpCase], Trial], Done]
"""Runs the trial's program, and leaves the results in its folder as y0.npy, y1.npy..."""


def output_names(cases: Sequence[OpCase]) -> list[str]:
    return [f"y{i}.npy" for i in range(sum(len(case.results) for case in cases))]


def run_berth(flags: Sequence[str], cases: Sequence[OpCase], trial: Trial) -> Done:
    words = ["run", PROGRAM]
    for i, argument in enumerate(each for case in cases for each in case.arguments):
        npy.write(trial.folder / f"x{i}.npy", argument.tensor)
        words += ("--input", f"x{i}.npy")
    words += [word for name in output_names(cases) for word in ("--output", name)]
    return trial.berth(*words, *flags)


def _suspects(cases: Sequence[OpCase], stderr: str) -> list[OpCase]:
    """Returns the cases on whose lines there are errors."""
    lines = module_text(cases).splitlines()
    numbers = re.findall(rf"{PROGRAM}:(\d+):\d+: error", stderr)
    names = (re.search(r"\bc\d+(?=_)", lines[int(number) - 1]) for number in numbers)
    prefixes = {name[0] for name in names if name}
    return [case for case in cases if case.prefix in prefixes]


def _wrong_values(cases: Sequence[OpCase], trial: Trial) -> dict[OpCase, str]:
    names = iter(output_names(cases))
    wrong = {}
    for case in cases:
        results = [(wanted, trial.folder / next(names)) for _, wanted in case.results]
        differences = (wanted.difference(npy.read(path, wanted.dtype)) for wanted, path in results)
        if message := next(filter(None, differences), ""):
            wrong[case] = message
    return wrong


def _launch(backend: Backend, cases: Sequence[OpCase], trial: Trial) -> Done:
    for stale in trial.folder.iterdir():
        stale.unlink()
    trial.write(module_text(cases))
    trial.begin(f"in {cases[0].title}" if len(cases) == 1 else f"in {len(cases)} cases together")
    return backend(cases, trial)


def check_batch(backend: Backend, cases: Sequence[OpCase], trial: Trial) -> None:
    """Reports the cases that fail.

    A failing program is split, until the cases that cause it stand alone.
    """
    done = _launch(backend, cases, trial)
    if done.returncode:
        kind, message = failure_of(done)
        suspects = _suspects(cases, done.stderr)
        if not 0 < len(suspects) < len(cases):
            suspects = list(cases[: len(cases) // 2])
        parts = [suspects, [case for case in cases if case not in suspects]]
    elif wrong := _wrong_values(cases, trial):
        kind, message = "wrong-value", next(iter(wrong.values()))
        parts = [[case] for case in wrong]
    else:
        return
    if len(cases) > 1:
        known = len(trial.faults)
        for part in parts:
            check_batch(backend, part, trial)
        if len(trial.faults) > known:
            return
        # The cases fail only together. This puts their files back for the report.
        _launch(backend, cases, trial)
    trial.report(kind, message)
