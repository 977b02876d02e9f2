"""Reduces the programs of a generator that writes text, and so has no tree to edit.

The generator marks its optional parts. To simplify a program, it runs again with one more part
left out. Each other part starts from the random state that it first had, so it changes only where
it depended on the missing one. Every candidate is the generator's own work, and so is valid.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from berth_dev.fuzz.reducer import Edit

T = TypeVar("T")
State = tuple[Any, ...]
PartPath = tuple[tuple[Hashable, int], ...]
"""The way to a part: at each level, a key, and how often that key has come before."""


@dataclass(frozen=True)
class Recording:
    states: dict[PartPath, tuple[State, State]] = field(default_factory=dict)
    """The random state before and after each part."""
    kept: list[PartPath] = field(default_factory=list)
    """The optional parts that are not left out."""


class PartedRandom(Random):
    """Draws what `Random(seed)` draws, and records the parts. Given a recording, it replays it."""

    def __init__(self, seed: int = 0, replayed: Recording | None = None) -> None:
        super().__init__(seed)
        self._replayed = replayed
        self.start_recording()

    def start_recording(self) -> None:
        self.recording = Recording()
        self._path: PartPath = ()
        self._occurrences: Counter[tuple[PartPath, Hashable]] = Counter()

    @contextmanager
    def part(self, key: Hashable) -> Iterator[None]:
        """Keeps the draws inside apart from those before and after, in a replay."""
        outer = self._path
        self._path = path = (*outer, (key, self._occurrences[outer, key]))
        self._occurrences[outer, key] += 1
        recorded = self._replayed.states.get(path) if self._replayed else None
        if recorded:
            self.setstate(recorded[0])
        before = self.getstate()
        yield
        if recorded:
            self.setstate(recorded[1])
        self.recording.states[path] = before, self.getstate()
        self._path = outer

    def optional(self, items: Iterable[T]) -> Iterator[T]:
        """Yields the items that are kept. The loop's body for each item is a part."""
        with self.part("optional"):
            for number, item in enumerate(items):
                with self.part(number):
                    if not self._replayed or self._path in self._replayed.kept:
                        self.recording.kept.append(self._path)
                        yield item


@dataclass(frozen=True)
class Replayable:
    """A program's text, and what it takes to write the program again."""

    text: str
    write: Callable[[PartedRandom], str | None]
    """Returns None if what it has drawn is no program."""
    recording: Recording

    @staticmethod
    def draw(write: Callable[[PartedRandom], str | None], rng: PartedRandom) -> "Replayable | None":
        rng.start_recording()
        with rng.part("program"):
            text = write(rng)
        return None if text is None else Replayable(text, write, rng.recording)

    @staticmethod
    def first(write: Callable[[PartedRandom], str | None], seed: int) -> "Replayable":
        """Returns the first program that `write` draws from the seed."""
        rng = PartedRandom(seed)
        while not (program := Replayable.draw(write, rng)):
            pass
        return program


def leave_out_parts(program: Replayable) -> Iterator[Edit[Replayable]]:
    """Yields an edit for each optional part, the outer ones first."""

    def without(omitted: PartPath) -> Replayable | None:
        kept = [path for path in program.recording.kept if path != omitted]
        rng = PartedRandom(replayed=replace(program.recording, kept=kept))
        shorter = Replayable.draw(program.write, rng)
        return shorter if shorter and len(shorter.text) < len(program.text) else None

    return (partial(without, path) for path in sorted(program.recording.kept, key=len))
