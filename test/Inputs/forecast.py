"""forecast.py LISTS PLAN: succeeds only if a JSON plan is as the buffer rewrites expect it to be.

LISTS is what `berth-opt --berth-print-access-lists` prints for the same program. Buffers are
matched by the line and column of their allocation.
"""

import json
import re
import sys
from pathlib import Path

plan = json.loads(Path(sys.argv[2]).read_text())
placements: dict[str, set[str]] = {}
for function in [plan, *plan["functions"]]:
    for buffer in function["buffers"]:
        # A callee's arena has the location of its first buffer, and is no temporary.
        if "arena_of" in buffer:
            continue
        location = buffer["location"].rpartition("/")[2]
        placements.setdefault(location, set()).add(buffer["placement"])

faults = []
checked = 0
for text in Path(sys.argv[1]).read_text().split("function @")[1:]:
    uses_heap = "may have heap temporaries: yes" in text
    for location, notes in re.findall(r"(?m)^  \S+ at ([^\s,]+)(.*\n(?:    .*\n)*)", text):
        found = placements.get(location, set())
        checked += bool(found)
        if "heap" in found and not uses_heap and ", returned" not in notes:
            faults.append(f"{location} is on the heap, where no temporary was expected")
        if "rotating" in found and ": yes" in notes:
            faults.append(f"{location} needs several slots, yet was expected to take one")
if faults or not checked:
    sys.exit("\n".join(faults) or "no buffer of the plan is in the lists")
