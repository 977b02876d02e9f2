"""Runs Berth on one program, under options drawn from its seed, and says what is wrong."""

import json
import random
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from commands import DOES_NOT_FIT, exit_kind, first_error, number_in, run_in

_DIFFERS = "differs from the unplanned program's"
_NEEDED = "too small: .*needs the least, # byte"


class Fault(Exception):
    def __init__(self, kind: str, words: list[str], detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.words = words


@dataclass(frozen=True)
class Choice:
    capacity: int
    flags: tuple[str, ...]
    runs_unchecked: bool

    @property
    def words(self) -> list[str]:
        return [*self.flags, "--scratchpad", str(self.capacity)]


@dataclass(frozen=True)
class Outcome:
    was_refused: bool
    hit_share: float | None
    """None if the function with the nests accessed no array."""


def choose(seed: int, levels: tuple[str, ...]) -> Choice:
    rng = random.Random(f"options {seed}")
    capacities = (128, 192, 256, 320, 384, 512, 512, 768, 1024, 2048, 4096, 16384)
    capacity = rng.choice(capacities) if rng.random() < 0.7 else int(2 ** rng.uniform(7, 14))
    flags = ["--dma", rng.choice(("ops", "copy", "calls"))]
    if rng.random() < 0.7:
        flags += ["--align", f"1={rng.choice((1, 1, 4, 4, 8, 8, 16, 32, 128))}"]
    runs_unchecked = rng.random() < 0.2
    return Choice(capacity, (rng.choice(levels), *flags), runs_unchecked)


@dataclass(frozen=True)
class Trial:
    berth: str
    folder: Path
    timeout: float

    def _run(self, words: list[str], may_refuse: bool = False) -> subprocess.CompletedProcess[str]:
        command = [self.berth, "run", "program.mlir", *words, "--json=plan.json"]
        try:
            run = run_in(command, self.folder, self.timeout)
        except subprocess.TimeoutExpired:
            raise Fault("timeout", words, f"over {self.timeout} s") from None
        if may_refuse and run.returncode == DOES_NOT_FIT and number_in(_NEEDED, run.stderr):
            return run
        if run.returncode or not run.stdout:
            detail = f"status {run.returncode}: {first_error(run.stderr)}"
            kind = "refused" if run.returncode == DOES_NOT_FIT else exit_kind(run.returncode)
            raise Fault("wrong-value" if _DIFFERS in detail else kind, words, detail)
        if doubt := re.search(r"unproven\W*(.*)", run.stderr):
            raise Fault("unproven", words, doubt[1][:200])
        return run

    def attempt(self, text: str, choice: Choice) -> Outcome:
        (self.folder / "program.mlir").write_text(text)
        checked = self._run([*choice.words, "--check"], may_refuse=True)
        needed = number_in(_NEEDED, checked.stderr)
        if needed:
            choice = replace(choice, capacity=needed)
            checked = self._run([*choice.words, "--check"])
        plan = json.loads((self.folder / "plan.json").read_text())
        size = plan["scratchpad_bytes"]
        if size is None or size > choice.capacity:
            raise Fault("over-capacity", choice.words, f"the scratchpad takes {size} bytes")
        if choice.runs_unchecked:
            got, wanted = self._run(choice.words).stdout.strip(), checked.stdout.strip()
            if got != wanted:
                raise Fault("wrong-value", choice.words, f"the checksum is {got}, not {wanted}")
        shares = plan["scratchpad_hit_share"]
        return Outcome(bool(needed), shares.get("kernel" if "@kernel" in text else "main"))
