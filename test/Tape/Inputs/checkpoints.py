"""checkpoints.py COMMON CASE: succeeds only if the program of both files is replayed under each
budget, returns what the model does, and has the `forward_steps` of Revolve's formula."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from revolve import revolve

MOST = 200
NPY = Path(__file__).parents[2] / "Inputs" / "npy.py"


def model(steps, own_step):
    a, b, tape, digest = 1, 2, [], 0
    for i in range(steps):
        tape.append(31 * a + i if own_step else a)
        a, b = b, 31 * a + i
    while tape:
        digest = 31 * digest + tape.pop()
    return [digest % 2**64, b % 2**64]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", type=Path, nargs=2)
parser.add_argument("--budgets", type=int, nargs="+", required=True, help="from the least up")
parser.add_argument("--steps", type=int, nargs="+", default=[MOST], help="at the first budget")
parser.add_argument("--own-step", action="store_true", help="the step pushes the new b")
options = parser.parse_args()

program, plan_file, argument = map(options.files[1].with_suffix, [".mlir", ".json", ".npy"])
program.write_text("".join(file.read_text() for file in options.files))
fewer = 0
for budget in options.budgets:
    for steps in [MOST] if fewer else options.steps:
        subprocess.run([sys.executable, NPY, "write", argument, "<i8", "", str(steps)], check=True)
        command = ["berth", "run", program, "--check", "--input", argument, "--json", plan_file]
        command += ["--bound", f"0={MOST}", "--budget", str(budget)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        assert run.returncode == 0 and "the program leaves" not in run.stderr, run.stderr
        got = [int(word) % 2**64 for word in run.stdout.split()]
        assert got == model(steps, options.own_step), (budget, steps, got)
    plan = json.loads(plan_file.read_text())
    assert plan["arena_bytes"] <= budget and plan["checkpoints"] > fewer, plan
    fewer = plan["checkpoints"]
    wanted = revolve(MOST, plan["checkpoints"]) + MOST * options.own_step
    assert plan["forward_steps"] == wanted, (plan, wanted)
