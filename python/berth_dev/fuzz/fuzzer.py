"""What a fuzzer supplies to the runner."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.trial import Trial

Program = TypeVar("Program")


@dataclass(frozen=True)
class Case(Generic[Program]):
    """A program and the way to try it, both drawn from one seed."""

    program: Program
    steps: tuple[str, ...] = ()
    """What is tried, in order, in the fuzzer's own words. A fault may need only some of them."""
    flags: tuple[str, ...] = ()
    """Options for Berth. They stay the same while the program is reduced."""


class Fuzzer(Protocol[Program]):
    """A generator of programs with an oracle. Its docstring is the help of its command."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        """Adds its own options to those of the runner."""

    def __init__(self, options: argparse.Namespace) -> None:
        """Raises ValueError if the options are wrong."""

    def generate(self, seed: int) -> Case[Program]:
        """Returns the same case for the same seed and options."""

    def text(self, case: Case[Program]) -> str:
        """Returns the program as MLIR, for --print."""

    def check(self, case: Case[Program], trial: Trial) -> None:
        """Runs Berth on the case, and reports each fault to the trial."""

    def simplifications(self) -> Sequence[Simplification[Program]]:
        """Returns the ways to shrink a failing program, the most effective first."""

    def summarize(self, counts: Counter[str]) -> Iterable[str]:
        """Yields lines for the summary, from the sum of the trials' counts."""
