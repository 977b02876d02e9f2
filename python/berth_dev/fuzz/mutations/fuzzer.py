"""The fuzzer of mutations: its options, and what makes a seed fail."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.mutations import table
from berth_dev.fuzz.mutations.judge import Judge, Mutant
from berth_dev.fuzz.mutations.kinds import KINDS
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.trial import PROGRAM, Trial
from berth_dev.process import Failure


def _kinds(text: str) -> tuple[str, ...]:
    starts = tuple(text.split(","))
    if not all(any(kind.startswith(start) for kind in KINDS) for start in starts):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(KINDS)}")
    return tuple(kind for kind in KINDS if kind.startswith(starts))


def _described(mutant: Mutant) -> str:
    return f"{mutant.text}// {mutant.kind}, in: {mutant.planned.origin}\n"


class MutationFuzzer(Fuzzer[int]):
    """Puts one fault into each planned program. The checks must catch each that matters."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("--kinds", type=_kinds, default="", help="only those that start so: wait,free (all)")
        add("--full", action="store_true", help="also run the mutants that are caught")
        parser.set_defaults(usual_seeds=range(1000))

    def __init__(self, options: argparse.Namespace) -> None:
        self.judge = Judge(options.berth, options.timeout, options.kinds, options.full)

    def generate(self, seed: int) -> Case[int]:
        """Returns the seed alone. To make its mutant takes Berth, and so may be a fault."""
        return Case(seed)

    def text(self, case: Case[int]) -> str:
        if not (mutant := self.judge.make(case.program)):
            raise Failure("this seed's programs have no place for such a mutation")
        return _described(mutant)

    def check(self, case: Case[int], trial: Trial) -> None:
        try:
            if not (mutant := self.judge.make(case.program)):
                return
            trial.write(_described(mutant))
            (trial.folder / "planned.mlir").write_text(mutant.planned.text)
            trial.begin(f"in {mutant.kind}", commands=[f"diff planned.mlir {PROGRAM}"])
            verdict = self.judge.judge(mutant)
        except Failure as failure:
            trial.fail("no-verdict", str(failure))
        trial.counts.update(table.cells_of(mutant.kind, verdict))
        if verdict.is_miss:
            trial.fail("missed", "a result changes, and both checks pass")

    def simplifications(self) -> Sequence[Simplification[int]]:
        """Returns none: the mutation is the difference between two files."""
        return ()

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        return table.render(counts, self.judge.full)


FUZZER = MutationFuzzer
