"""The benchmark's parts. Each prints a Markdown table, row by row."""

from pathlib import Path

from berth_dev.bench.solver import problems
from berth_dev.bench.solver.solvers import Run, Solvers
from berth_dev.process import Failure

ALONE = ("--threads", "1")


def print_header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row("problem", *columns)
    print("|---|" + "--:|" * len(columns), flush=True)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def excess(run: Run | None) -> str:
    if not run:
        return "-"
    if not run.digest:
        return "none"
    if run.height == run.max_load:
        return "0"
    return f"{run.height / max(run.max_load, 1) - 1:.3%}"


def milliseconds(runs: list[Run | None]) -> str:
    """Returns the total time, which is only a lower bound if a solver found no packing."""
    done = [run for run in runs if run]
    if len(done) < len(runs):
        return "-"
    sign = "" if all(run.digest for run in done) else "> "
    return f"{sign}{1000 * sum(run.cpu for run in done):,.0f}"


def fit(solvers: Solvers, paths: list[Path], capacity: int | None, seconds: float) -> None:
    title = f"CPU milliseconds to fit {f'{capacity:,} bytes' if capacity else 'the max load'}"
    names = ["Berth", "shuffled and reversed", "SuperMalloc", "MiniMalloc"]
    print_header(title, "greedy, over max load", *names)
    rows: list[list[Run | None]] = []
    for path in paths:
        goal = capacity or solvers.berth(path, "--time-limit", "0").max_load
        flags = (*ALONE, "--capacity", str(goal), "--time-limit", f"{seconds}s")
        row = [
            solvers.berth(path, *flags),
            solvers.berth(problems.mirror(path, solvers.scratch / "mirror.csv"), *flags),
            solvers.supermalloc(path, goal, seconds),
            solvers.minimalloc(path, goal, seconds),
        ]
        if any(run and run.height > goal for run in row):
            raise Failure(f"a packing of {path} is above the capacity")
        rows.append(row)
        print_row(path.stem, excess(solvers.greedy(path)), *(milliseconds([run]) for run in row))
    columns = [list(column) for column in zip(*rows, strict=True)]
    print_row("sum", "", *map(milliseconds, columns))
    sums = [sum(run.cpu for run in column if run) for column in columns]
    ratios = [f"{s / sums[0]:,.1f}" if all(c) else "-" for s, c in zip(sums, columns, strict=True)]
    print_row("sum / Berth's", "", *ratios)


def least(solvers: Solvers, paths: list[Path], seconds: float) -> None:
    names = ["greedy", "SuperMalloc", "Berth", "Berth's CPU ms", "on two threads", "its wall ms"]
    print_header(f"Height over max load after at most {seconds:g} s", *names)
    for path in paths:
        limit = ("--time-limit", f"{seconds}s")
        one = solvers.berth(path, *limit, *ALONE)
        two = solvers.berth(path, *limit, "--threads", "2")
        peers = [solvers.greedy(path), solvers.supermalloc(path, None, seconds)]
        ours = [excess(one), milliseconds([one]), excess(two), f"{1000 * two.wall:,.0f}"]
        print_row(path.stem, *map(excess, peers), *ours)


def scale(solvers: Solvers, buffers: int) -> None:
    names = ["over max load", "CPU s", "MiB", "CPU / a tenth's", "gain from two threads"]
    print_header("Large problems, with no time limit", *names)
    for recipe, tenth in zip(problems.large(buffers), problems.large(buffers // 10), strict=True):
        small = solvers.berth(problems.generate(solvers, tenth), *ALONE)
        path = problems.generate(solvers, recipe)
        one = solvers.berth(path, *ALONE)
        two = solvers.berth(path, "--threads", "2")
        path.unlink()
        if one.digest != two.digest:
            raise Failure(f"{recipe.name} has another answer on two threads")
        costs = [f"{one.cpu:.1f}", f"{max(one.peak_bytes, two.peak_bytes) / 2**20:.0f}"]
        ratios = [f"{one.cpu / small.cpu:.1f}", f"{one.wall / two.wall:.2f}"]
        print_row(recipe.name, excess(one), *costs, *ratios)
