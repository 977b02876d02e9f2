"""Succeeds only if the MLIR on standard input frees its buffers of memory space 1 as a stack."""

import re
import sys

live, casts, deepest = [], {}, 0
for line in sys.stdin:
    if found := re.search(r"(%\w+) = memref.alloc\(.*, 1>$", line):
        live.append(found[1])
        deepest = max(deepest, len(live))
    elif found := re.search(r"(%\w+) = memref.memory_space_cast (%\w+)", line):
        casts[found[1]] = found[2]
    elif (found := re.search(r"memref.dealloc (%\w+)", line)) and found[1] in casts:
        assert casts.pop(found[1]) == live.pop(), line
assert deepest > 2
assert not live, live
