"""How many forward steps Revolve runs (Griewank and Walther, "Algorithm 799")."""

import math


def revolve(steps: int, checkpoints: int) -> int:
    r = next(r for r in range(steps) if math.comb(checkpoints + r, checkpoints) >= steps)
    return r * steps - math.comb(checkpoints + r, checkpoints + 1) + 1
