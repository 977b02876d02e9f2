"""The fuzzer of staging: draws a scratchpad for each program, and runs it checked."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from berth_dev.fuzz.command_line import add_levels
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.messages import DOES_NOT_FIT, failure_of, number_in, rest_of_line
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.replay import Replayable, leave_out_parts
from berth_dev.fuzz.staging.generate import generate
from berth_dev.fuzz.trial import PROGRAM, Trial
from berth_dev.process import Done

_CAPACITIES = (128, 192, 256, 320, 384, 512, 512, 768, 1024, 2048, 4096, 16384)
_NEEDED = "too small: .*needs the least, # byte"


def _require_success(done: Done, trial: Trial) -> None:
    if done.returncode or not done.stdout:
        trial.fail(*failure_of(done))
    if doubt := rest_of_line("unproven", done.stderr):
        trial.fail("unproven", doubt[:200])


class StagingFuzzer(Fuzzer[Replayable]):
    """Stages random loop nests through a scratchpad, and compares with the unplanned programs."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_levels(parser, "-O0,-O1,-O2,-Oz")

    def __init__(self, options: argparse.Namespace) -> None:
        self.levels = options.levels

    def generate(self, seed: int) -> Case[Replayable]:
        rng = Random(f"options {seed}")
        capacity = rng.choice(_CAPACITIES) if rng.random() < 0.7 else int(2 ** rng.uniform(7, 14))
        flags = ["--dma", rng.choice(("ops", "copy", "calls"))]
        if rng.random() < 0.7:
            flags += ["--align", f"1={rng.choice((1, 1, 4, 4, 8, 8, 16, 32, 128))}"]
        steps = ("checked", "unchecked") if rng.random() < 0.2 else ("checked",)
        level = rng.choice(self.levels)
        return Case(generate(seed), steps, (level, *flags, "--scratchpad", str(capacity)))

    def text(self, case: Case[Replayable]) -> str:
        return f"// berth run {PROGRAM} {' '.join(case.flags)} --check\n{case.program.text}"

    def check(self, case: Case[Replayable], trial: Trial) -> None:
        *flags, capacity = case.flags

        def run(*more: str) -> Done:
            return trial.berth("run", PROGRAM, *flags, capacity, *more)

        trial.write(self.text(case))
        trial.begin("", "checked")
        checked = run("--check", "--json=plan.json")
        if checked.returncode == DOES_NOT_FIT and (needed := number_in(_NEEDED, checked.stderr)):
            capacity, trial.counts["refused"] = str(needed), 1
            checked = run("--check", "--json=plan.json")
        _require_success(checked, trial)
        plan = json.loads((trial.folder / "plan.json").read_text())
        if (size := plan["scratchpad_bytes"]) is None or size > int(capacity):
            trial.fail("over-capacity", f"the scratchpad takes {size} bytes")

        if "unchecked" in case.steps:
            trial.begin("without --check", commands=trial.commands)
            _require_success(unchecked := run(), trial)
            got, wanted = unchecked.stdout.strip(), checked.stdout.strip()
            if got != wanted:
                trial.fail("wrong-value", f"the checksum is {got}, not {wanted}")
        # The function with the nests has no share if it accesses no array.
        function = "kernel" if "@kernel" in case.program.text else "main"
        if (share := plan["scratchpad_hit_share"].get(function)) is not None:
            trial.counts.update({"shares": 1, "hits in a thousand": round(1000 * share)})

    def simplifications(self) -> Sequence[Simplification[Replayable]]:
        return [leave_out_parts]

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        mean = counts["hits in a thousand"] / 1000 / max(counts["shares"], 1)
        yield f"mean hit share: {mean:.0%}"
        yield f"refused, then met at the size named: {counts['refused']}"


FUZZER = StagingFuzzer
