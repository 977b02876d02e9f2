"""Tries a seed, saves and reduces the networks that fail, and counts what happened."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from commands import DOES_NOT_FIT, signature_of
from schedule import Failures

from . import npy
from .generate import generate
from .graph import Network
from .reduce import reduce
from .trial import BUDGET, LEVELS, REFERENCE, Failure, Settings, Trial, steps_for


class Outcome(NamedTuple):
    counts: Counter[str]
    failures: list[Failure]


def try_seed(settings: Settings, seed: int, folder: Path) -> Outcome:
    trial = Trial(generate(seed), settings, folder)
    # A fault of one level often shows at the later ones too, so each kind is reported once.
    failures: dict[str, Failure] = {}
    for step in steps_for(seed, settings.levels):
        for failure in trial.check(step):
            failures.setdefault(failure.kind, failure)
        if failures and step == REFERENCE:
            break
    counts = Counter(networks=1, failed=int(bool(failures)))
    counts["dull"] += any(map(npy.is_dull, trial.launches[REFERENCE].outputs))
    plain = trial.launches["-O1"].total if "-O1" in trial.launches else None
    for options, launch in trial.launches.items():
        level = options if options in (REFERENCE, *LEVELS) else BUDGET
        counts["refused"] += launch.status == DOES_NOT_FIT
        counts[f"{level} ran"] += launch.status == 0
        counts[f"{level} loops"] += launch.loops > 0
        if plain is not None and launch.total is not None:
            counts[f"{level} smaller"] += launch.total < plain
    return Outcome(counts, list(failures.values()))


class Campaign:
    def __init__(self, settings: Settings, keep: Path, reduce_seconds: float) -> None:
        self.counts: Counter[str] = Counter()
        self._settings, self._keep, self._failures = settings, keep, Failures(reduce_seconds)

    def record(self, seed: int, outcome: Outcome) -> None:
        self.counts.update(outcome.counts)
        for failure in outcome.failures:
            with tempfile.TemporaryDirectory() as folder:
                self._report(seed, Trial(generate(seed), self._settings, Path(folder)), failure)

    def summary(self) -> str:
        counts = self.counts
        lines = [
            f"networks: {counts['networks']}, failed: {counts['failed']}, dull: {counts['dull']}"
        ]
        lines += [
            f"{level}: ran: {counts[f'{level} ran']}, smaller than at -O1:"
            f" {counts[f'{level} smaller']}, with loops: {counts[f'{level} loops']}"
            + (f", refused: {counts['refused']}" if level == BUDGET else "")
            for level in self._settings.levels
        ]
        return "\n".join(lines + self._failures.lines())

    def _report(self, seed: int, trial: Trial, failure: Failure) -> None:
        signature, original = signature_of(failure.kind, failure.detail), trial.network

        def fails(network: Network) -> bool:
            nonlocal trial, failure
            attempt = Trial(network, self._settings, trial.folder)
            for found in attempt.check(failure.step):
                if signature_of(found.kind, found.detail) == signature:
                    trial, failure = attempt, found
                    return True
            return False

        if seconds := self._failures.add(signature):
            reduce(original, fails, seconds)
        self._keep.mkdir(parents=True, exist_ok=True)
        file = self._keep / f"seed{seed}-{failure.kind}.mlir"
        command = trial.command(str(file), failure.options)
        finding = f"seed {seed}: {failure.kind} at {failure.options}: {failure.detail}"
        file.write_text(f"{trial.network.text()}\n// {finding}\n// {command}\n")
        ops = f"{trial.network.weight} of {original.weight} ops"
        print(f"{finding} ({ops}): {command}", flush=True)
