"""supermalloc.py SECONDS [CAPACITY] < IN.csv: omnimalloc's SuperMalloc."""

import csv
import importlib
import sys
import time
from typing import Any

# Installed only in the benchmark's own environment.
omnimalloc: Any = importlib.import_module("omnimalloc")
supermalloc: Any = importlib.import_module("omnimalloc.allocators.supermalloc")

# SuperMalloc races its orders, a thread each. On fewer threads, only the first would run.
THREADS = len(supermalloc.DEFAULT_HEURISTICS)


def fit(buffers: tuple[Any, ...], capacity: int, seconds: float) -> tuple[Any, float]:
    """Returns a packing within the capacity, and its time.

    SuperMalloc only minimizes, until its time is up, so this tries longer and longer limits and
    counts only the last.
    """
    limit = 0.01
    while True:
        start = time.process_time()
        deadline = supermalloc.make_deadline(limit)
        base = supermalloc.Partition.from_allocations(buffers)
        orders = [base.reorder("".join(keys)) for keys in supermalloc.DEFAULT_HEURISTICS]
        found = supermalloc._Portfolio(orders, THREADS, deadline).solve((capacity + 1,))
        if found or limit >= seconds:
            return found.allocations if found else None, time.process_time() - start
        limit = min(2 * limit, seconds)


def minimize(buffers: tuple[Any, ...], seconds: float) -> tuple[Any, float]:
    """Returns the lowest packing found, and its time.

    With twice the threads, SuperMalloc also tries the max load.
    """
    start = time.process_time()
    result = supermalloc.SupermallocAllocator(seconds, num_threads=2 * THREADS).solve(buffers)
    return result.allocations, time.process_time() - start


def main() -> None:
    seconds = float(sys.argv[1])
    rows = list(csv.reader(sys.stdin))[1:]
    buffers = tuple(
        omnimalloc.Allocation(id=index, start=int(lower), end=int(upper), size=int(size))
        for index, (_, lower, upper, size) in enumerate(rows)
    )
    if len(sys.argv) > 2:
        placed, cpu = fit(buffers, int(sys.argv[2]), seconds)
    else:
        placed, cpu = minimize(buffers, seconds)
    print(f"cpu {cpu}", file=sys.stderr)
    if placed:
        print("id,lower,upper,size,offset")
        for buffer in placed:
            print(buffer.id, buffer.start, buffer.end, buffer.size, buffer.offset, sep=",")


if __name__ == "__main__":
    main()
