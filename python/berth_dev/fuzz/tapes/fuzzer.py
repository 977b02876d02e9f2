"""The fuzzer of tapes: runs each level and some budgets, and compares them with the model."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from berth_dev.fuzz.command_line import add_levels
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.messages import DOES_NOT_FIT, failure_of, leak_in
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.replay import Replayable, leave_out_parts
from berth_dev.fuzz.tapes.generate import checksum_of, generate
from berth_dev.fuzz.trial import PROGRAM, Trial

_BUDGETS = "budgets at "
"""The step `budgets at LEVEL` follows the step LEVEL, whose arena it takes shares of."""
_BUDGET_SHARES = (0.8, 0.4, 0.15)
# A tape whose length is not known is outside the arena's fixed size.
_UNKNOWN_ARENA = 16384


def _run(trial: Trial, wanted: str, *flags: str) -> int:
    """Returns the size of the arena, or 0 if that is not known or the budget is missed."""
    done = trial.berth("run", PROGRAM, *flags, "--check", "--json=plan.json")
    has_budget = "--budget" in flags
    if has_budget and done.returncode == DOES_NOT_FIT:
        reason = re.search(r"be replayed\W*(.*)", done.stderr)
        trial.counts[f"refused: {reason[1] if reason else 'it does not fit'}"] += 1
        return 0
    got = done.stdout.strip()
    if got and got != wanted:
        trial.fail("wrong-value", f"the checksum is {got}, not {wanted}")
    if leak := leak_in(done.stderr):
        trial.fail("leak", f"it {leak}")
    if done.returncode or not got:
        trial.fail(*failure_of(done))
    plan = json.loads((trial.folder / "plan.json").read_text())
    if has_budget:
        trial.counts["met by checkpoints" if plan.get("checkpoints") else "met otherwise"] += 1
    return int(plan["arena_bytes"] or 0)


class TapeFuzzer(Fuzzer[Replayable]):
    """Compares Berth with a model in Python, on random programs with tapes."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_levels(parser, "-O0,-O1,-O2")

    def __init__(self, options: argparse.Namespace) -> None:
        self.levels = options.levels

    def generate(self, seed: int) -> Case[Replayable]:
        planned = [level for level in dict.fromkeys(self.levels) if level != "-O0"]
        budgets = [_BUDGETS + Random(seed).choice(planned)] if seed % 2 and planned else []
        return Case(generate(seed), (*self.levels, *budgets))

    def text(self, case: Case[Replayable]) -> str:
        return case.program.text

    def check(self, case: Case[Replayable], trial: Trial) -> None:
        trial.write(case.program.text)
        wanted, arenas = checksum_of(case.program), dict[str, int]()
        for step in case.steps:
            level = step.removeprefix(_BUDGETS)
            if level == step:
                trial.begin(f"at {level}", level)
                arenas[level] = _run(trial, wanted, level) or _UNKNOWN_ARENA
                continue
            for share in _BUDGET_SHARES:
                budget = str(max(int(share * arenas[level]), 1))
                trial.begin(f"at {level} --budget {budget}", level, step)
                if not _run(trial, wanted, level, "--budget", budget):
                    break

    def simplifications(self) -> Sequence[Simplification[Replayable]]:
        return [leave_out_parts]

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        return (f"budgets: {count} {outcome}" for outcome, count in counts.most_common())


FUZZER = TapeFuzzer
