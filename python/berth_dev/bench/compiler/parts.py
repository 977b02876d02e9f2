"""What each part of the benchmark measures. A ratio below 1 favours Berth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from berth_dev import process
from berth_dev.bench import stock
from berth_dev.bench.compiler.call import Observation
from berth_dev.bench.compiler.subject import Build, Subject
from berth_dev.bench.table import Column, Row, count, milliseconds, ratio
from berth_dev.process import Command, Failure


@dataclass(frozen=True)
class Part:
    title: str
    columns: list[Column]
    measure: Callable[[Subject], Row]


def divide(ours: float | None, theirs: float | None) -> float | None:
    return ours / theirs if ours is not None and theirs else None


def best_of(repeat: int, trials: list[Callable[[], float]]) -> list[float]:
    """Returns the least time of each trial.

    The trials take turns, so that a slow spell of the machine falls on all alike.
    """
    rounds = [[trial() for trial in trials] for _ in range(repeat)]
    return [min(times) for times in zip(*rounds, strict=True)]


def observe(subject: Subject, builds: list[Build]) -> list[Observation]:
    """Calls each build once. Figures mean nothing unless all compute the same."""
    seen = [subject.caller(build).call(counted=True) for build in builds]
    for build, observation in zip(builds, seen, strict=True):
        if observation.digest != seen[0].digest:
            raise Failure(f"the {builds[0].value} and {build.value} builds give different outputs")
    return seen


def measure_plan(subject: Subject) -> Row:
    arena, load, results = (subject.plan[f"{k}_bytes"] for k in ("arena", "max_load", "result"))
    total = None if arena is None or results is None else arena + results
    return [total, arena, load, divide(arena, load)]


def measure_heap(subject: Subject) -> Row:
    seen = observe(subject, [Build.BERTH, Build.STOCK, Build.TIGHT])
    ours, default, tight = (observation.peak_bytes for observation in seen)
    allocations = [seen[0].allocations, seen[1].allocations]
    return [ours, default, tight, divide(ours, default), divide(ours, tight), *allocations]


def measure_compile(subject: Subject) -> Row:
    def seconds(command: Command) -> float:
        usage = process.measure(command)
        if usage.status:
            # A second run raises the reason, from the error that the command prints.
            process.output(command)
            raise Failure(f"{command[0]}: status {usage.status}")
        return usage.wall_seconds

    output = subject.folder / "timed.mlir"
    commands = [
        subject.berth_command(output),
        stock.command(subject.tools, stock.DEFAULT, subject.source, output),
    ]
    ours, theirs = best_of(subject.settings.repeat, [partial(seconds, c) for c in commands])
    return [ours, theirs, divide(ours, theirs)]


def measure_run(subject: Subject) -> Row:
    def seconds(build: Build) -> float:
        return subject.caller(build).call().seconds

    builds = [Build.BERTH, Build.NAIVE, Build.TIGHT]
    observe(subject, builds)
    ours, naive, tight = best_of(subject.settings.repeat, [partial(seconds, b) for b in builds])
    return [ours, naive, tight, divide(ours, tight), divide(naive, tight)]


def measure_trade(subject: Subject) -> Row:
    def seconds(build: Build) -> float:
        return subject.caller(build).call().seconds

    builds = [Build.BERTH, Build.BASELINE]
    observe(subject, builds)
    ours, baseline = best_of(subject.settings.repeat, [partial(seconds, b) for b in builds])
    plans = [subject.plan, subject.compile_baseline(subject.folder / "unused.ll")]
    return [*(plan["arena_bytes"] for plan in plans), ours, baseline, divide(ours, baseline)]


def columns(text: Callable[[float], str], *titles: str) -> list[Column]:
    return [Column(title, text) for title in titles]


PARTS = {
    "plan": Part(
        "Planned memory, in bytes",
        columns(count, "arena + results", "arena", "max load") + columns(ratio, "arena/max load"),
        measure_plan,
    ),
    "heap": Part(
        "Measured heap peak of one call, in bytes, results included",
        columns(count, "berth", "stock", "tight")
        + columns(ratio, "berth/stock", "berth/tight")
        + columns(count, "berth allocations", "stock allocations"),
        measure_heap,
    ),
    "compile": Part(
        "Compile time to MLIR on memrefs, by the wall clock",
        columns(milliseconds, "berth", "stock") + columns(ratio, "berth/stock"),
        measure_compile,
    ),
    "run": Part(
        "Processor time of one call",
        columns(milliseconds, "berth", "naive", "tight")
        + columns(ratio, "berth/tight", "naive/tight"),
        measure_run,
    ),
    "trade": Part(
        "Arena in bytes and processor time of one call, against Berth with the baseline's flags",
        columns(count, "arena", "baseline arena")
        + columns(milliseconds, "berth", "baseline")
        + columns(ratio, "berth/baseline"),
        measure_trade,
    ),
}
