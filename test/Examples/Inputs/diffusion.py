"""diffusion.py FILE BUDGET...: tries the example at each budget, and prints a line for it."""

import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from revolve import revolve

STEPS, CELLS, K, H = 500, 128, 0.25, 1e-5

# The step is the only place that has a cube, and so the only one that uses the cooling.
COUNT = """
%count.at = memref.get_global @count : memref<i64>
%count.old = memref.load %count.at[] : memref<i64>
%count.one = arith.constant 1 : i64
%count.new = arith.addi %count.old, %count.one : i64
memref.store %count.new, %count.at[] : memref<i64>
"""
TRIAL = f"""
memref.global "private" @count : memref<i64> = dense<0>
func.func @trial() -> (f64, i64, f64, f64) {{
  %k = arith.constant {K:.17e} : f64
  %above = arith.constant {K + H:.17e} : f64
  %below = arith.constant {K - H:.17e} : f64
  %here:2 = call @main(%k) : (f64) -> (f64, f64)
  %at = memref.get_global @count : memref<i64>
  %count = memref.load %at[] : memref<i64>
  %high:2 = call @main(%above) : (f64) -> (f64, f64)
  %low:2 = call @main(%below) : (f64) -> (f64, f64)
  return %here#1, %count, %high#0, %low#0 : f64, i64, f64, f64
}}
"""


def berth(*words):
    return subprocess.run(["berth", *words], stdout=subprocess.PIPE, text=True, check=True).stdout


def counting(planned):
    cooling = re.search(r"(%\w+) = arith.constant 1.0*e-03", planned)[1]
    counted = re.sub(rf"(?m)^(?=.*arith.mulf.* {cooling}\b)", COUNT, planned)
    return counted[: counted.rindex("}")] + TRIAL + "}"


with tempfile.TemporaryDirectory() as folder:
    program, plan_file = Path(folder, "planned.mlir"), Path(folder, "plan.json")
    derivatives = set()
    for budget in sys.argv[2:]:
        berth("compile", sys.argv[1], "--budget", budget, "-o", program, "--json", plan_file)
        plan = json.loads(plan_file.read_text())
        program.write_text(counting(program.read_text()))
        derivative, cells, high, low = map(float, berth("run", program, "--entry", "trial").split())
        assert math.isclose(derivative, (high - low) / (2 * H), rel_tol=1e-7), derivative
        checkpoints = plan.get("checkpoints", 0)
        wanted = revolve(STEPS, checkpoints) if checkpoints else STEPS
        assert cells / CELLS == wanted == plan.get("forward_steps", STEPS), (cells / CELLS, wanted)
        derivatives.add(derivative)
        print(f"{budget}: {plan['arena_bytes']} bytes, {checkpoints} checkpoints, {wanted} steps")
    assert len(derivatives) == 1, derivatives
