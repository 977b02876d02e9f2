"""The fuzzer of networks: its options, the steps of a seed, and what it counts."""

import argparse
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from berth_dev.fuzz.command_line import add_flags, add_levels
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.networks.generate import generate
from berth_dev.fuzz.networks.graph import Network
from berth_dev.fuzz.networks.levels import BUDGET, LEVELS, REFERENCE, Levels
from berth_dev.fuzz.networks.results import is_dull
from berth_dev.fuzz.networks.simplify import SIMPLIFICATIONS
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.trial import Trial


class NetworkFuzzer(Fuzzer[Network]):
    """Compares Berth's levels and budgets with -O0 on random tensor networks."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_levels(parser, "-O2,-Oz,budget", (*LEVELS, BUDGET))
        add_flags(parser)

    def __init__(self, options: argparse.Namespace) -> None:
        self.levels, self.flags = options.levels, tuple(options.flags)

    def generate(self, seed: int) -> Case[Network]:
        # -O1 is always among the steps, since the checks of sizes start from it.
        steps = [REFERENCE, "-O1", *(level for level in LEVELS[1:] if level in self.levels)]
        if BUDGET in self.levels:
            random = Random(seed)
            edge = random.choice([0.0, 0.0, 0.3 * random.random(), -0.5 * random.random()])
            steps += [f"{BUDGET} {random.random()}", f"{BUDGET} {edge}"]
        return Case(generate(seed), tuple(steps), self.flags)

    def text(self, case: Case[Network]) -> str:
        return f"{case.program.text()}\n// flags: {shlex.join(case.program.flags()) or 'none'}\n"

    def check(self, case: Case[Network], trial: Trial) -> None:
        trial.write(self.text(case))
        levels = Levels(case, trial, self.levels)
        for step in case.steps:
            levels.check(step)
        counts, plain = trial.counts, levels.launches.get("-O1")
        for options, launch in levels.launches.items():
            level = options if options in (REFERENCE, *LEVELS) else BUDGET
            counts["dull"] += level == REFERENCE and any(map(is_dull, launch.outputs))
            counts["refused" if launch.is_refused else f"{level} ran"] += 1
            counts[f"{level} loops"] += launch.new_loops > 0
            if plain and plain.total is not None and launch.total is not None:
                counts[f"{level} smaller"] += launch.total < plain.total

    def simplifications(self) -> Sequence[Simplification[Network]]:
        return SIMPLIFICATIONS

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        for level in self.levels:
            ran, smaller, loops = (
                counts[f"{level} {each}"] for each in ("ran", "smaller", "loops")
            )
            refused = f", refused: {counts['refused']}" if level == BUDGET else ""
            gains = f"smaller than at -O1: {smaller}, with loops: {loops}"
            yield f"{level}: ran: {ran}, {gains}{refused}"
        yield f"dull: {counts['dull']}"


FUZZER = NetworkFuzzer
