"""The fuzzer of sequences: runs each level, and compares it with the model."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from berth_dev.fuzz.command_line import add_levels
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.messages import NOT_FREED, allocations_in, failure_of, leak_in, only_leaks
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.sequences.generate import generate
from berth_dev.fuzz.sequences.model import checksum
from berth_dev.fuzz.sequences.print_program import text
from berth_dev.fuzz.sequences.simplify import SIMPLIFICATIONS
from berth_dev.fuzz.sequences.tree import SequenceProgram
from berth_dev.fuzz.trial import PROGRAM, Trial

_COUNTED = ("passed", "in one allocation", "unproven", "not freed")


def _check_level(program: SequenceProgram, wanted: int, level: str, trial: Trial) -> None:
    trial.begin(f"at {level}", level)
    done = trial.berth("run", PROGRAM, level, "--check")
    leak = leak_in(done.stderr)
    # Berth may be unable to free the buffers of a table, but must then say so.
    if leak and not (
        program.aliases and NOT_FREED in trial.berth("compile", PROGRAM, level).stderr
    ):
        trial.fail("leak", f"it {leak}")
    if not only_leaks(done):
        trial.fail(*failure_of(done))
    if (got := done.stdout.strip()) != str(wanted):
        trial.fail("wrong-value", f"the checksum is {got or 'missing'}, not {wanted}")
    holds = (True, allocations_in(done.stderr) in (0, 1), "unproven" in done.stderr, bool(leak))
    for name, count in zip(_COUNTED, holds, strict=True):
        trial.counts[f"{level} {name}"] += count


class SequenceFuzzer(Fuzzer[SequenceProgram]):
    """Compares Berth with a model in Python, on random programs with sequences."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_levels(parser, "-O0,-O1,-O2")

    def __init__(self, options: argparse.Namespace) -> None:
        self.levels = options.levels

    def generate(self, seed: int) -> Case[SequenceProgram]:
        return Case(generate(seed), self.levels)

    def text(self, case: Case[SequenceProgram]) -> str:
        return f"// EXPECT: {checksum(case.program)}\n{text(case.program)}"

    def check(self, case: Case[SequenceProgram], trial: Trial) -> None:
        trial.write(self.text(case))
        wanted = checksum(case.program)
        for level in case.steps:
            _check_level(case.program, wanted, level, trial)

    def simplifications(self) -> Sequence[Simplification[SequenceProgram]]:
        return SIMPLIFICATIONS

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        for level in self.levels:
            yield f"{level}: " + ", ".join(
                f"{name}: {counts[f'{level} {name}']}" for name in _COUNTED
            )


FUZZER = SequenceFuzzer
