"""plan.py CLAIM...: succeeds only if each claim is true of the JSON plan on standard input.

A claim is a Python expression. It can use each field of the plan, each buffer by its name (with
its fields as attributes), and `share(a, b)`, which says whether two buffers have a byte in common.
"""

import json
import sys
from types import SimpleNamespace


def share(a: SimpleNamespace, b: SimpleNamespace) -> bool:
    return bool(a.offset < b.offset + b.bytes and b.offset < a.offset + a.bytes)


text = sys.stdin.buffer.read().decode()
plan = json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields))
names = {buffer.name: buffer for buffer in plan.buffers} | vars(plan) | {"share": share}
false = [claim for claim in sys.argv[1:] if not eval(claim, names)]
if false or len(sys.argv) < 2:
    sys.exit(f"these claims are false: {false}\n{text}")
