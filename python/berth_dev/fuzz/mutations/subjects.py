"""The planned programs that are mutated. They come from the other fuzzers' generators."""

import re
import shlex
from dataclasses import dataclass
from random import Random

from berth_dev.fuzz import command_line

# Generating and planning cost more than most verdicts, so a program serves this many seeds.
_MUTANTS_EACH = 8
# Features for programs without arguments, since seeded ones need not keep them in bounds.
_CLOSED = "all,-entry-arguments,-entry-buffers,-tasks"
_LOOPS = "+for,while,select,if,call,+linalg,copy,subview,elementwise,late-init,parallel,dynamic"


@dataclass(frozen=True)
class Source:
    fuzzer: str
    arguments: tuple[str, ...]
    options: tuple[str, ...]
    """Berth's, of which each program gets one entry."""


_SOURCES = (
    Source("general", ("--features", _CLOSED), ("-O0",)),
    Source("general", ("--features", _CLOSED), ("-O1", "-O2", "-O1 --align 8")),
    Source("general", ("--features", _LOOPS), ("-O1", "-O2", "-O1 --workspace arg")),
    Source("general", ("--features", f"{_CLOSED},+for,+select"), ("-O0", "-O1", "-O1 --align 1")),
    Source("staging", (), ("-O1 --scratchpad 1024", "-O2 --scratchpad 512 --align 1=8")),
    Source("networks", (), ("-O1", "-O2", "-Oz", "-Oz --align 4", "-Oz --results arg")),
    Source("sequences", (), ("-O0", "-O1", "-O2")),
    Source("tapes", (), ("-O0", "-O1", "-O2")),
)


@dataclass(frozen=True)
class MutationSubject:
    source: Source
    number: int

    @property
    def words(self) -> list[str]:
        """The arguments of `./dev fuzz` that print the program."""
        return [self.source.fuzzer, *self.source.arguments, "--print", str(self.number)]

    def text(self) -> str:
        fuzzer, _ = command_line.parse(self.words)
        return fuzzer.text(fuzzer.generate(self.number))

    def options(self, text: str) -> list[str]:
        """Returns Berth's options, with the bounds and donations that a network names for
        itself."""
        own = re.search(r"^// flags: (-.*)", text, re.M)
        # `berth run` cannot provide the argument for a result of dynamic size.
        is_dynamic = bool(re.search(r"@main\(.*\?", text))
        suitable = [
            each for each in self.source.options if not (is_dynamic and "--results" in each)
        ]
        drawn = Random(f"plan {self.number}").choice(suitable)
        return [*drawn.split(), *shlex.split(own[1] if own else "")]


def subject_of(seed: int, attempt: int) -> MutationSubject:
    """Returns the program that a seed mutates.

    Consecutive seeds take the sources in turn. Each attempt gives another program.
    """
    turn, source = divmod(seed, len(_SOURCES))
    number = turn // _MUTANTS_EACH * len(_SOURCES) + source
    return MutationSubject(_SOURCES[source], number + attempt * 1_000_003)


def count_arrays(text: str) -> int:
    """Returns how many files a run of the program writes. A checksum is printed instead."""
    found = re.search(r"func\.func @main\(.*\) -> (.*)", text)
    return len(re.findall(r"(?:tensor|memref)<", found[1])) if found else 0
