"""Which accesses of a program with tasks happen before which, so that a race can be refused.

The interpreter runs a task to its end where it starts. That gives the only possible result if
each two accesses to a byte, of which one writes, are ordered by starts and waits.

A segment is the part of a task, or of `main`, from one start of a task to the next. A set of
segments is an integer with a bit for each.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


class Order:
    def __init__(self) -> None:
        self.latest = self.running = 1
        # The running segment, and those that are sure to be over.
        self.past = 1
        # What an `omp.taskwait` would add to the past, and what the end of a taskgroup would.
        self.children = self.descendants = 0

    def has_passed(self, segments: int) -> bool:
        return not segments & ~self.past

    @property
    def has_tasks(self) -> bool:
        return self.latest > 1

    @property
    def is_all_over(self) -> bool:
        return self.has_passed(2 * self.latest - 1)

    def wait(self, segments: int) -> None:
        self.past |= segments

    def begin_segment(self) -> None:
        self.running = self.latest = 2 * self.latest
        self.past |= self.running

    @contextmanager
    def task(self, is_omp: bool) -> Iterator[None]:
        """Opens a task, which is concurrent with what follows it."""
        past, children = self.past, self.children
        self.children = 0
        self.begin_segment()
        yield
        if is_omp:
            children |= self.past
            self.descendants |= self.past
        self.past, self.children = past, children
        self.begin_segment()

    @contextmanager
    def task_region(self, is_team: bool) -> Iterator[None]:
        """Opens a region whose end waits for each `omp.task` that starts inside, at any depth."""
        children, descendants = self.children, self.descendants
        self.children, self.descendants = 0 if is_team else children, 0
        yield
        self.wait(self.descendants)
        self.children, self.descendants = children, descendants


@dataclass
class History:
    """The segments that have touched each cell of an allocation, and that have written it."""

    order: Order
    touched: dict[int, int] = field(default_factory=dict)
    written: dict[int, int] = field(default_factory=dict)

    def record(self, cells: Iterable[int], writes: bool) -> bool:
        """Adds an access by the running segment. Returns whether it races with an earlier one."""
        conflicting = 0
        for cell in cells if self.order.has_tasks else ():
            conflicting |= (self.touched if writes else self.written).get(cell, 0)
            self.touched[cell] = self.touched.get(cell, 0) | self.order.running
            if writes:
                self.written[cell] = self.order.running
        return not self.order.has_passed(conflicting)

    @property
    def is_in_use(self) -> bool:
        """Whether a task that may still be running has touched the allocation."""
        return not all(map(self.order.has_passed, self.touched.values()))
