"""The planned programs that are mutated. They come from the other fuzzers' generators."""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

_FUZZ = Path(__file__).resolve().parent.parent
# Generating and planning cost more than most verdicts, so a program serves this many seeds.
_MUTANTS_EACH = 8
# These programs take no arguments, since seeded ones need not keep them in bounds.
_CLOSED = "all,-entry-arguments,-entry-buffers,-tasks"
_LOOPS = "+for,while,select,if,call,+linalg,copy,subview,elementwise,late-init,parallel,dynamic"


@dataclass(frozen=True)
class Source:
    script: str
    arguments: tuple[str, ...]
    options: tuple[str, ...]
    """To draw one from."""


_SOURCES = (
    Source("main.py", ("--features", _CLOSED), ("-O0",)),
    Source("main.py", ("--features", _CLOSED), ("-O1", "-O2", "-O1 --align 8")),
    Source("main.py", ("--features", _LOOPS), ("-O1", "-O2", "-O1 --workspace arg")),
    Source("main.py", ("--features", f"{_CLOSED},+for,+select"), ("-O0", "-O1", "-O1 --align 1")),
    Source("staging/main.py", (), ("-O1 --scratchpad 1024", "-O2 --scratchpad 512 --align 1=8")),
    Source("networks/main.py", (), ("-O1", "-O2", "-Oz", "-Oz --align 4", "-Oz --results arg")),
    Source("sequences/main.py", (), ("-O0", "-O1", "-O2")),
    Source("tapes/main.py", (), ("-O0", "-O1", "-O2")),
)


@dataclass(frozen=True)
class Subject:
    source: Source
    number: int

    @property
    def generator(self) -> list[str]:
        script = str(_FUZZ / self.source.script)
        return [sys.executable, script, *self.source.arguments, "--print", str(self.number)]

    def options(self, text: str) -> list[str]:
        """A network names the bounds and the donations that suit it."""
        own = re.search(r"^// flags: (-.*)", text, re.M)
        # `berth run` cannot provide the argument for a result of dynamic size.
        is_dynamic = bool(re.search(r"@main\(.*\?", text))
        suitable = [
            each for each in self.source.options if not (is_dynamic and "--results" in each)
        ]
        drawn = Random(f"plan {self.number}").choice(suitable)
        return [*drawn.split(), *shlex.split(own[1] if own else "")]


def subject_of(seed: int, attempt: int) -> Subject:
    """Consecutive seeds take the sources in turn. Each attempt gives another program."""
    turn, source = divmod(seed, len(_SOURCES))
    number = turn // _MUTANTS_EACH * len(_SOURCES) + source
    return Subject(_SOURCES[source], number + attempt * 1_000_003)


def count_arrays(text: str) -> int:
    """How many files a run of the program writes. One that returns a checksum prints it."""
    found = re.search(r"func\.func @main\(.*\) -> (.*)", text)
    return len(re.findall(r"(?:tensor|memref)<", found[1])) if found else 0
