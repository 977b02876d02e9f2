"""The general fuzzer: its options, and the steps that each seed takes."""

import argparse
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from berth_dev.arguments import positive
from berth_dev.fuzz.command_line import add_flags
from berth_dev.fuzz.fuzzer import Case, Fuzzer
from berth_dev.fuzz.general.checks import options
from berth_dev.fuzz.general.checks.steps import REMARKS, Steps
from berth_dev.fuzz.general.generator import features
from berth_dev.fuzz.general.generator.generate import generate
from berth_dev.fuzz.general.interpreter.interpret import Interpreted
from berth_dev.fuzz.general.printer.print_program import print_program
from berth_dev.fuzz.general.program import promises, tree
from berth_dev.fuzz.general.simplify import SIMPLIFICATIONS
from berth_dev.fuzz.reducer import Simplification
from berth_dev.fuzz.trial import Trial

# The features that stock MLIR cannot lower without Berth.
_BERTH_ONLY = {"sequence", "tape", "layout-alloc", "tensor-cf", "alloca-scope"}
# A run compiles and verifies too, so few seeds go on to the steps that start from its output.
_RECOMPILE_PERIOD = 16
_RERUN_PERIOD = 64
# For programs with tasks, which are all verified.
_REPLAN_PERIOD = 8


class _ListFeatures(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        for name, feature in features.FEATURES.items():
            print(f"{name:17}{feature.help}")
        parser.exit()


class GeneralFuzzer(Fuzzer[Interpreted]):
    """Tries Berth on random programs, whose checksums an interpreter in Python computes."""

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add_flags(parser)
        add = parser.add_argument
        add("--size", type=positive, default=4, metavar="N", help="steps that make a program (4)")
        add(
            "--features",
            default="all",
            metavar="LIST",
            help="what programs may have: all,-table leaves one out, and +for is in each one (all)",
        )
        add(
            "--fail-on",
            action="append",
            default=[],
            choices=[*REMARKS, "all"],
            help="fail on these programs, which are otherwise only counted",
        )
        add(
            "--only",
            choices=["run", "compile", "stock"],
            help="skip the other steps; stock tries the programs with tasks, without Berth",
        )
        add("--list-features", action=_ListFeatures, nargs=0, help="print them, and run nothing")

    def __init__(self, options: argparse.Namespace) -> None:
        self.size, self.flags, self.only = options.size, options.flags, options.only
        self.fatal_remarks = frozenset(REMARKS if "all" in options.fail_on else options.fail_on)
        self.allowed, self.forced = features.parse(options.features)
        if self.only == "stock":
            self.allowed -= _BERTH_ONLY
            self.forced = self.forced - _BERTH_ONLY | {"tasks"}

    def generate(self, seed: int) -> Case[Interpreted]:
        program, answer = generate(seed, self.allowed, self.forced, self.size)
        flags = (*options.draw(seed, program), *self.flags)
        return Case(Interpreted(program, answer), (*self._steps(seed, program),), flags)

    def _steps(self, seed: int, program: tree.Program) -> list[str]:
        if self.only == "stock":
            return ["stock"]
        if self.only == "compile":
            return ["compile", "verify", "recompile"]
        if promises.has_tasks(program):
            steps = ["compile", "threads"]
            later = ["verify"] + ["recompile", "rethreads"] * (seed % _REPLAN_PERIOD == 0)
        else:
            steps = ["run"]
            later = ["verify", "recompile"] * (seed % _RECOMPILE_PERIOD == 0)
            later += ["rerun"] * (seed % _RERUN_PERIOD == 0)
        return steps if self.only else steps + later

    def text(self, case: Case[Interpreted]) -> str:
        program, answer = case.program
        flags = shlex.join(options.spell_out(case.flags, program))
        notes = [f"EXPECT: {answer.checksum}", f"OPTIONS: {flags}"]
        for _, array in program.arguments():
            notes.append(f"ARGUMENT: shape {list(array.sizes)}, values {list(array.contents)}")
        return print_program(program) + "".join(f"// {note}\n" for note in notes)

    def check(self, case: Case[Interpreted], trial: Trial) -> None:
        trial.write(self.text(case))
        Steps(case, trial, self.fatal_remarks).take_all()

    def simplifications(self) -> Sequence[Simplification[Interpreted]]:
        return SIMPLIFICATIONS

    def summarize(self, counts: Counter[str]) -> Iterator[str]:
        exercised = sorted(counts.keys() - REMARKS)
        yield "exercised: " + ", ".join(f"{name}: {counts[name]}" for name in exercised)
        yield ", ".join(f"{remark}: {counts[remark]}" for remark in REMARKS)


FUZZER = GeneralFuzzer
