"""against_cp_sat.py BUILD COUNT: compares `berth solve` with OR-Tools CP-SAT on seeded problems.

It installs OR-Tools from PyPI in BUILD/venv-ortools, and runs itself there.
"""

import importlib
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ORTOOLS = "ortools==9.15.6755"


@dataclass
class Buffer:
    lower: int
    size: int
    alignment: int
    pin: int | None
    # The bytes taken at each time from `lower` on.
    windows: list[tuple[int, int]]


def generate(seed: int) -> list[Buffer]:
    rng = random.Random(seed)
    largest = rng.choice([6, 20, 1000])
    alignments = rng.choice([[1], [1], [4], [1, 2, 8], [1, 3]])
    gaps, partial, pins = (rng.choice([0, chance]) for chance in (0.2, 0.3, 0.25))
    buffers = []
    for _ in range(rng.randint(6, 13)):
        size, alignment = rng.randint(1, largest), rng.choice(alignments)
        windows = [(0, size)] * rng.randint(1, 6)
        for time in range(len(windows)):
            if rng.random() < gaps:
                windows[time] = (0, 0)
            elif rng.random() < partial:
                low = rng.randrange(size)
                windows[time] = (low, rng.randint(low + 1, size))
        pin = rng.randint(0, 3 * largest) // alignment * alignment if rng.random() < pins else None
        buffers.append(Buffer(rng.randint(0, 8), size, alignment, pin, windows))
    return buffers


def to_csv(buffers: list[Buffer]) -> str:
    lines = ["id,lower,upper,size,alignment,gaps,offset"]
    for index, b in enumerate(buffers):
        gaps = " ".join(
            f"{time}-{time + 1}" + (f"@{low}:{high}" if high else "")
            for time, (low, high) in enumerate(b.windows, b.lower)
            if (low, high) != (0, b.size)
        )
        upper, pin = b.lower + len(b.windows), "" if b.pin is None else b.pin
        lines.append(f"{index},{b.lower},{upper},{b.size},{b.alignment},{gaps},{pin}")
    return "\n".join(lines)


def find_least_height(buffers: list[Buffer], offsets: list[int] | None = None) -> int | None:
    """None if there is no packing, or with `offsets` given, if they are not one."""
    cp_model: Any = importlib.import_module("ortools.sat.python.cp_model")
    model = cp_model.CpModel()
    most = sum(b.size + b.alignment + (b.pin or 0) for b in buffers)
    height = model.new_int_var(0, most, "")
    live: dict[int, list[Any]] = {}
    for index, b in enumerate(buffers):
        offset = b.alignment * model.new_int_var(0, most, "")
        model.add(offset + b.size <= height)
        for fixed in (b.pin, offsets[index] if offsets else None):
            if fixed is not None:
                model.add(offset == fixed)
        for time, (low, high) in enumerate(b.windows, b.lower):
            if low < high:
                taken = model.new_fixed_size_interval_var(offset + low, high - low, "")
                live.setdefault(time, []).append(taken)
    for intervals in live.values():
        model.add_no_overlap(intervals)
    model.minimize(height)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return solver.value(height) if status == cp_model.OPTIMAL else None


def compare(berth: Path, buffers: list[Buffer]) -> str:
    """Returns the kind of problem that it was."""

    def solve(*flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(berth), "solve", "-", "-o", os.devnull, "--json", "-", *flags]
        return subprocess.run(command, input=to_csv(buffers), capture_output=True, text=True)

    def expect_misfit(*flags: str) -> None:
        result = solve(*flags)
        assert result.returncode == 3 and "(proven)" in result.stderr, result

    least = find_least_height(buffers)
    if least is None:
        expect_misfit()
        return "with pins that clash"
    for flags in (["--capacity", str(least)], []):
        result = solve(*flags)
        assert result.returncode == 0, result
        plan = json.loads(result.stdout)
        offsets = [buffer["offset"] for buffer in plan["buffers"]]
        assert plan["arena_bytes"] == least == find_least_height(buffers, offsets), result
    assert plan["proven"], result
    expect_misfit("--capacity", str(least - 1))
    return "at max load" if least == plan["max_load_bytes"] else "above max load"


def enter_environment(venv: Path) -> None:
    if Path(sys.prefix).resolve() == venv.resolve():
        return
    python = str(venv / "bin" / "python")
    if not os.path.exists(python):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["-m", "pip", "install", "-q", "--disable-pip-version-check", ORTOOLS]
    subprocess.run([python, *install], check=True)
    os.execv(python, [python, *sys.argv])


def main() -> None:
    build = Path(sys.argv[1])
    enter_environment(build / "venv-ortools")
    kinds = []
    for seed in range(int(sys.argv[2])):
        try:
            kinds.append(compare(build / "bin" / "berth", generate(seed)))
        except AssertionError:
            print(f"seed {seed}:\n{to_csv(generate(seed))}", file=sys.stderr)
            raise
    for kind in sorted(set(kinds)):
        print(f"agreed on {kinds.count(kind)} {kind}")


if __name__ == "__main__":
    main()
