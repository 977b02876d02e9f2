"""Finds, generates and disguises the problems to measure."""

import csv
import random
import re
from pathlib import Path
from typing import NamedTuple

from berth_dev.bench.solver.solvers import Solvers
from berth_dev.process import Failure, measure


class Recipe(NamedTuple):
    """The arguments of berth-solver-csv."""

    kind: str
    buffers: int
    number: int = 0
    seed: int = 0

    @property
    def name(self) -> str:
        detail = f"{self.number}% reuse" if self.kind == "network" else f"{self.number:,} live"
        return f"{self.kind} {self.buffers:,}" + (f", {detail}" if self.number else "")


# Problems that tile a rectangle, so their least height is known to be the max load.
TILINGS = [Recipe("perfect", count) for count in (30, 40, 50, 60)]
TILINGS += [Recipe("cuts", count) for count in (100, 300, 1000)]

HARD = [
    Recipe("perfect", 100),
    Recipe("perfect", 300),
    Recipe("cuts", 10_000),
    Recipe("network", 20_000),
    Recipe("stream", 400, 60),
    Recipe("stream", 3000, 50),
    Recipe("stream", 20_000, 1000),
    Recipe("steady", 300, 30),
    Recipe("steady", 20_000, 1000),
]


def large(buffers: int) -> list[Recipe]:
    """Returns the recipes of large problems.

    All but the network stay near their peak load throughout.
    """
    return [
        Recipe("cuts", buffers),
        Recipe("network", buffers),
        *(Recipe("stream", buffers, max(buffers // share, 2)) for share in (10, 30, 100, 1000)),
        *(Recipe("steady", buffers, max(buffers // share, 2)) for share in (10, 30, 100, 1000)),
    ]


def generate(solvers: Solvers, recipe: Recipe) -> Path:
    path = solvers.scratch / f"{recipe.name}.csv"
    # Straight to the file, since a child's peak memory starts from that of this process.
    with path.open("w") as file:
        if status := measure([solvers.bin / "berth-solver-csv", *recipe], stdout=file).status:
            raise Failure(f"cannot generate {recipe.name}: status {status}")
    return path


def generate_all(solvers: Solvers, recipes: list[Recipe]) -> list[Path]:
    return [generate(solvers, recipe) for recipe in recipes]


def collect(paths: list[Path]) -> list[Path]:
    files = []
    for path in paths:
        found = sorted(path.glob("*.csv")) if path.is_dir() else [path]
        if not found:
            raise Failure(f"{path} has no CSV files")
        files += found
    return files


def mirror(path: Path, copy: Path) -> Path:
    """Shuffles the rows and reverses time, in a file whose header is as Berth writes it."""
    with path.open(newline="", errors="surrogateescape") as file:
        reader = csv.DictReader(file)
        rows = list(reader)
        columns = list(reader.fieldnames or [])
    if not {"lower", "upper"} <= set(columns):
        raise Failure(f"{path} needs the columns lower and upper, parted by commas")
    last = max((int(row["upper"]) for row in rows), default=0)
    for row in rows:
        row["lower"], row["upper"] = last - int(row["upper"]), last - int(row["lower"])
        if row.get("gaps"):
            row["gaps"] = re.sub(
                r"(-?\d+)-(-?\d+)",
                lambda gap: f"{last - int(gap[2])}-{last - int(gap[1])}",
                row["gaps"],
            )
    random.Random(0).shuffle(rows)
    with copy.open("w", newline="", errors="surrogateescape") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    return copy
