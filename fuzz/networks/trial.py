"""Runs Berth on one network at several levels, and says what is wrong.

One launch of `berth run` gives a level's outputs, sizes and program. No level is launched twice.
"""

import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

from commands import DOES_NOT_FIT, exit_kind, first_error, run_in

from . import npy
from .graph import Network

REFERENCE = "-O0"
LEVELS = ("-O1", "-O2", "-Oz")
BUDGET = "budget"

Step = str | float
"""A level, or a budget by its place: 0 is the arena of -Oz, 1 that of -O2, and -1 is nothing."""


@dataclass(frozen=True)
class Settings:
    berth: str
    levels: tuple[str, ...]
    flags: tuple[str, ...]
    timeout: float


@dataclass(frozen=True)
class Failure:
    kind: str
    step: Step
    options: str
    """Those that set the level or the budget."""
    detail: str


@dataclass(frozen=True)
class Launch:
    status: int | None
    """None if it ran out of time."""
    message: str = ""
    outputs: tuple[bytes, ...] = ()
    arena: int | None = None
    total: int | None = None
    """The arena and the results together."""
    loops: int = 0


def steps_for(seed: int, levels: tuple[str, ...]) -> list[Step]:
    """-O1 is always among them, since the checks of sizes start from it."""
    steps: list[Step] = [REFERENCE, "-O1", *(level for level in LEVELS[1:] if level in levels)]
    if BUDGET in levels:
        random = Random(seed)
        edge = random.choice([0.0, 0.0, 0.3 * random.random(), -0.5 * random.random()])
        steps += [random.random(), edge]
    return steps


class Trial:
    def __init__(self, network: Network, settings: Settings, folder: Path) -> None:
        self.network, self.settings, self.folder = network, settings, folder
        self.launches: dict[str, Launch] = {}
        text = network.text()
        self._own_loops = text.count("scf.for ")
        (folder / "network.mlir").write_text(text)

    def command(self, file: str, options: str) -> str:
        """One for a shell, which shows the sizes and fails if the outputs differ."""
        numbers = range(len(self.network.results))

        def run(options: str, stem: str) -> str:
            outputs = "".join(f" --output {stem}{number}.npy" for number in numbers)
            return shlex.join(self._words("run", file, options)) + outputs

        if options == REFERENCE:
            return run(REFERENCE, "want")
        runs = [run(REFERENCE, "want"), f"{run(options, 'got')} --json plan.json"]
        return " && ".join([*runs, *(f"cmp want{n}.npy got{n}.npy" for n in numbers)])

    def check(self, step: Step) -> list[Failure]:
        if not isinstance(step, str):
            return self._check_budget(step)
        failures = self._check_outputs(step, step)
        if step in LEVELS[1:] and (total := self._launch(step).total) is not None:
            previous = LEVELS[LEVELS.index(step) - 1]
            most = self._launch(previous).total
            if most is not None and total > most:
                detail = f"the arena and the results take {total} bytes, but {most} at {previous}"
                failures.append(Failure("size", step, step, detail))
        return failures

    def _check_outputs(self, step: Step, options: str) -> list[Failure]:
        launch = self._launch(options)
        if launch.status is None:
            return [Failure("timeout", step, options, f"over {self.settings.timeout} s")]
        if launch.status:
            kind = exit_kind(launch.status)
            return [Failure(kind, step, options, f"status {launch.status}: {launch.message}")]
        pairs = zip(launch.outputs, self._launch(REFERENCE).outputs, strict=False)
        for number, (got, wanted) in enumerate(pairs):
            if got != wanted:
                detail = f"result {number} {npy.difference(got, wanted)}"
                return [Failure("wrong-value", step, options, detail)]
        return []

    def _check_budget(self, place: float) -> list[Failure]:
        plain, free, least = (self._launch(level).arena for level in LEVELS)
        if not plain or least is None:
            return []
        # Where -Oz gains nothing on -O2, the budgets reach up to -O1's arena instead.
        most = free if free is not None and free > least else max(plain, least)
        budget = max(1, least + round(place * (most - least if place > 0 else least)))
        options = f"--budget {budget}"
        if options in self.launches:
            return []
        launch = self._launch(options)
        if launch.status == DOES_NOT_FIT:
            detail = f"it is refused, but the arena of -Oz is {least} bytes"
            return [Failure("budget-refused", place, options, detail)] if budget >= least else []
        failures = self._check_outputs(place, options)
        if launch.status == 0 and (launch.arena is None or launch.arena > budget):
            detail = f"arena_bytes is {launch.arena}"
            failures.append(Failure("budget-exceeded", place, options, detail))
        return failures

    def _words(self, command: str, file: str, options: str) -> list[str]:
        flags = [*self.network.flags(), *self.settings.flags]
        return [self.settings.berth, command, file, *options.split(), *flags]

    def _launch(self, options: str) -> Launch:
        if options not in self.launches:
            self.launches[options] = self._execute(options)
        return self.launches[options]

    def _execute(self, options: str) -> Launch:
        """A level that was not asked for is only compiled, for its sizes."""
        runs = options not in LEVELS or options in self.settings.levels
        plan, program = self.folder / "plan.json", self.folder / "planned.mlir"
        outputs = [self.folder / f"{n}.npy" for n in range(len(self.network.results)) if runs]
        words = self._words("run" if runs else "compile", "network.mlir", options)
        words += ["--json", plan.name, "-o", program.name]
        words += [word for output in outputs for word in ("--output", output.name)]
        for file in [plan, program, *outputs]:
            file.unlink(missing_ok=True)
        try:
            process = run_in(words, self.folder, self.settings.timeout)
        except subprocess.TimeoutExpired:
            return Launch(None)
        if process.returncode:
            return Launch(process.returncode, first_error(process.stderr))
        if missing := [file.name for file in [plan, program, *outputs] if not file.exists()]:
            return Launch(1, f"it reports success, but does not write {missing[0]}")
        sizes = json.loads(plan.read_text())
        arena, results = sizes["arena_bytes"], sizes["result_bytes"]
        return Launch(
            status=0,
            outputs=tuple(output.read_bytes() for output in outputs),
            arena=arena,
            total=None if arena is None or results is None else arena + results,
            loops=program.read_text().count("scf.for ") - self._own_loops,
        )
