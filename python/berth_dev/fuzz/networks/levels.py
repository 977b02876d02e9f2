"""Runs Berth on one network at several levels and budgets, and compares them.

One launch of `berth run` gives a level's outputs, sizes and program. No level is launched twice.
"""

import json
import shlex
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from berth_dev.fuzz.fuzzer import Case
from berth_dev.fuzz.messages import DOES_NOT_FIT, failure_of
from berth_dev.fuzz.networks import results
from berth_dev.fuzz.networks.graph import Network
from berth_dev.fuzz.trial import PROGRAM, Trial

REFERENCE = "-O0"
LEVELS = ("-O1", "-O2", "-Oz")
BUDGET = "budget"
"""The step `budget X` has a place: 0 is the arena of -Oz, 1 that of -O2, and -1 is no bytes."""


@dataclass(frozen=True)
class Launch:
    commands: tuple[str, ...]
    """The command, and those that compare its outputs with the reference's."""
    is_refused: bool = False
    outputs: tuple[NDArray[Any], ...] = ()
    arena: int | None = None
    total: int | None = None
    """The arena and the results together."""
    new_loops: int = 0


class Levels:
    def __init__(self, case: Case[Network], trial: Trial, executed: tuple[str, ...]) -> None:
        """A level that is not in `executed` is only compiled, for its sizes."""
        self.network, self.trial, self.executed = case.program, trial, executed
        self.flags = [*self.network.flags(), *case.flags]
        self.launches: dict[str, Launch] = {}
        self._own_loops = self.network.text().count("scf.for ")

    def check(self, step: str) -> None:
        if step.startswith(BUDGET):
            self._check_budget(step)
            return
        self._check_outputs(step, step)
        if step in LEVELS[1:]:
            previous = LEVELS[LEVELS.index(step) - 1]
            total, limit = self._launch(step).total, self._launch(previous).total
            if total is not None and limit is not None and total > limit:
                message = f"the arena and the results take {total} bytes, but {limit} at {previous}"
                self._report("size", message, step, previous, step)

    def _check_outputs(self, step: str, options: str) -> None:
        wanted = self._launch(REFERENCE).outputs
        for number, got in enumerate(self._launch(options, step).outputs):
            if difference := results.difference(got, wanted[number]):
                self._report(
                    "wrong-value", f"result {number} {difference}", step, REFERENCE, options
                )
                return

    def _check_budget(self, step: str) -> None:
        plain, usual, least = (self._launch(level).arena for level in LEVELS)
        if not plain or least is None:
            return
        # Where -Oz gains nothing on -O2, the budgets reach up to -O1's arena instead.
        largest = usual if usual is not None and usual > least else max(plain, least)
        place = float(step.removeprefix(BUDGET))
        budget = max(1, least + round(place * (largest - least if place > 0 else least)))
        options = f"--budget {budget}"
        if options in self.launches:
            return
        self._check_outputs(step, options)
        launch = self._launch(options)
        if launch.is_refused and budget >= least:
            message = f"it is refused, but the arena of -Oz is {least} bytes"
            self._report("budget-refused", message, step, "-Oz", options)
        if not launch.is_refused and (launch.arena is None or launch.arena > budget):
            self._report("budget-exceeded", f"arena_bytes is {launch.arena}", step, options)

    def _report(self, kind: str, message: str, step: str, *launched: str) -> None:
        """Reports each kind once, since a fault of one level often shows at the later ones too."""
        if all(fault.kind != kind for fault in self.trial.faults):
            commands = [each for options in launched for each in self.launches[options].commands]
            self.trial.begin(f"at {launched[-1]}", step, commands=commands)
            self.trial.report(kind, message)

    def _launch(self, options: str, step: str = "") -> Launch:
        if options not in self.launches:
            self.trial.begin(f"at {options}", step or options)
            self.launches[options] = self._execute(options)
        return self.launches[options]

    def _execute(self, options: str) -> Launch:
        trial, stem = self.trial, options.strip("-").replace(" ", "")
        runs = options not in LEVELS or options in self.executed
        plan, planned = f"{stem}.json", f"{stem}.mlir"
        outputs = [f"{stem}.{number}.npy" for number in range(len(self.network.results)) if runs]
        words = ["run" if runs else "compile", PROGRAM, *options.split(), *self.flags]
        words += ["--json", plan, "-o", planned, *(f"--output={output}" for output in outputs)]
        done = trial.berth(*words)
        if done.returncode == DOES_NOT_FIT and "--budget" in options:
            return Launch((*trial.commands,), is_refused=True)
        if done.returncode:
            trial.fail(*failure_of(done))
        for name in (plan, planned, *outputs):
            if not (trial.folder / name).exists():
                trial.fail("exit", f"it reports success, but does not write {name}")

        sizes = json.loads((trial.folder / plan).read_text())
        arena, returned = sizes["arena_bytes"], sizes["result_bytes"]
        compared = outputs if options != REFERENCE else []
        comparisons = [shlex.join(["cmp", name.replace(stem, "O0"), name]) for name in compared]
        return Launch(
            commands=(*trial.commands, *comparisons),
            outputs=tuple(np.load(trial.folder / output) for output in outputs),
            arena=arena,
            total=None if arena is None or returned is None else arena + returned,
            new_loops=(trial.folder / planned).read_text().count("scf.for ") - self._own_loops,
        )
