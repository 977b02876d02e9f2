"""One try of one case: the folder that it runs in, its commands, and what it finds."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from berth_dev import process
from berth_dev.fuzz.messages import without_particulars

PROGRAM = "program.mlir"


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    where: str
    """Such as `at -O2` or `in verify`, or empty."""
    steps: tuple[str, ...] | None
    """The steps of the case that show the fault again. None stands for all."""
    commands: tuple[str, ...]
    """Shell commands that show the fault, in a folder that has the files."""
    files: Mapping[str, bytes]

    def __str__(self) -> str:
        return f"{self.kind} {self.where}".rstrip() + f": {self.message}"

    @property
    def signature(self) -> str:
        """What faults of one cause have in common, and what reduction must keep."""
        heading = re.sub(r" \d+\b", " _", f"{self.kind} {self.where}".rstrip())
        if self.kind == "wrong-value":
            return heading
        return f"{heading}: {without_particulars(self.message)[:100]}"


class TrialEnded(Exception):
    """Unwinds a check after a fault that leaves nothing more to try."""


class Trial:
    """Starts with an empty folder. A fault keeps a copy of the files there when it is found."""

    def __init__(self, berth: Path, folder: Path, timeout: float) -> None:
        self.berth_path, self.folder, self.timeout = berth, folder, timeout
        self.counts: Counter[str] = Counter()
        """What the summary adds up."""
        self.faults: list[Fault] = []
        self.begin("")

    def begin(self, where: str, *steps: str, commands: Sequence[str] = ()) -> None:
        """Starts a step. A fault from here on is reduced under `steps` alone, if there are any,
        and is shown by `commands` and those that run after them."""
        self._where, self._steps = where, steps or None
        self.commands = list(commands)

    def write(self, text: str) -> None:
        (self.folder / PROGRAM).write_text(text)

    def berth(self, *words: str) -> process.Done:
        return self.run([self.berth_path, *words], shown_as=["berth", *words])

    def run(self, command: process.Command, shown_as: Sequence[str] = ()) -> process.Done:
        """Runs a command in the folder. The runner makes a fault of subprocess.TimeoutExpired."""
        self.commands.append(shlex.join(shown_as or map(str, command)))
        return process.run(command, self.folder, timeout=self.timeout)

    def report(self, kind: str, message: str) -> None:
        files = {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}
        self.faults.append(Fault(kind, message, self._where, self._steps, (*self.commands,), files))

    def fail(self, kind: str, message: str) -> NoReturn:
        """Reports a fault, and ends the trial."""
        self.report(kind, message)
        raise TrialEnded
