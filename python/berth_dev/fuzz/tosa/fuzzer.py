"""The fuzzer of TOSA's operators: deals the signatures out to the seeds, many to a program."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from zlib import crc32

from berth_dev.fuzz.command_line import add_flags, add_levels
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.tosa import arm, control, conversions, elementwise, layout, reductions, windows
from berth_dev.fuzz.tosa.batches import check_batch, run_berth
from berth_dev.fuzz.tosa.case import OpCase, module_text
from berth_dev.fuzz.tosa.catalogue import SIGNATURES, Signature
from berth_dev.fuzz.trial import Trial

# Importing these fills SIGNATURES.
_MAKERS = (control, conversions, elementwise, layout, reductions, windows)
_CASES_IN_A_PROGRAM = 32


def _interleaved(signatures: list[Signature]) -> list[Signature]:
    """Puts the first signature of each operator first, so that a few seeds reach them all."""
    rows: dict[str, list[Signature]] = {}
    for signature in sorted(signatures, key=lambda each: crc32(each.title.encode())):
        rows.setdefault(signature.operator, []).append(signature)
    return [each for column in zip_longest(*rows.values()) for each in column if each]


class TosaFuzzer(Fuzzer[list[OpCase]]):
    """Compares each TOSA operator, in each type and on edge values, with the specification."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_levels(parser, "-O0,-O1,-O2,-Oz")
        add_flags(parser)
        add = parser.add_argument
        add("--only", default="", metavar="REGEX", help="of operators and types, as in 'cast f16'")
        add("--arm", type=Path, metavar="DIR", help="try Arm's reference model, not Berth")

    def __init__(self, options: argparse.Namespace) -> None:
        self.levels, self.flags = options.levels, options.flags
        self.arm_tools = options.arm.resolve() if options.arm else None
        try:
            found = [each for each in SIGNATURES if re.search(options.only, each.title)]
        except re.error as error:
            raise ValueError(f"--only: {error}") from error
        self.signatures = _interleaved(list(filter(arm.supports, found)) if options.arm else found)
        if not self.signatures:
            raise ValueError(f"no operator matches '{options.only}'")

    def generate(self, seed: int) -> Case[list[OpCase]]:
        first, count = seed * _CASES_IN_A_PROGRAM, len(self.signatures)
        cases = [
            self.signatures[(first + i) % count].draw(f"c{i}", seed, plain=bool(self.arm_tools))
            for i in range(_CASES_IN_A_PROGRAM)
        ]
        # The level changes with each round of the signatures.
        rounds = first // max(count, _CASES_IN_A_PROGRAM)
        return Case(cases, flags=(self.levels[(seed + rounds) % len(self.levels)], *self.flags))

    def text(self, case: Case[list[OpCase]]) -> str:
        return module_text(case.program)

    def check(self, case: Case[list[OpCase]], trial: Trial) -> None:
        cases, backend = case.program, partial(run_berth, case.flags)
        if self.arm_tools:
            cases, backend = [*filter(arm.is_predictable, cases)], partial(arm.run, self.arm_tools)
        trial.counts.update(each.title for each in cases)
        if cases:
            check_batch(backend, cases, trial)

    def simplifications(self) -> Sequence[Simplification[list[OpCase]]]:
        """Returns none: a check itself isolates the cases that fail, and each is one operator."""
        return ()

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        operators = {title.split()[0] for title in counts}
        yield f"operators: {len(operators)}, signatures: {len(counts)}, cases: {counts.total()}"


FUZZER = TosaFuzzer
