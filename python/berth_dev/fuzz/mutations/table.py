"""Counts verdicts by the kind of mutation."""

from collections import Counter
from collections.abc import Iterator

from berth_dev.fuzz.mutations.judge import Verdict
from berth_dev.fuzz.mutations.kinds import KINDS

_COLUMNS = ("made", "changed", "verify", "check", "missed", "harmless", "flagged-harmless")
# The columns that are known only if the mutants that were caught were run too.
_FULL_ONLY = ("changed", "flagged-harmless")


def cells_of(kind: str, verdict: Verdict) -> list[str]:
    """Returns the cells, each a row and a column, that one mutant adds to."""
    if not verdict.caught_by:
        outcome = "missed" if verdict.changed else "harmless"
    else:
        outcome = "flagged-harmless" if verdict.changed is False else verdict.caught_by
    columns = ["made", outcome, *(["changed"] if verdict.changed else [])]
    return [f"{row} {column}" for row in (kind, "all") for column in columns]


def render(counts: Counter[str], full: bool) -> Iterator[str]:
    columns = [name for name in _COLUMNS if full or name not in _FULL_ONLY]
    yield f"{'':21}" + "".join(f"  {column}" for column in columns)
    for row in (*(kind for kind in KINDS if counts[f"{kind} made"]), "all"):
        cells = (f"  {counts[f'{row} {column}']:{len(column)}}" for column in columns)
        yield f"{row:21}" + "".join(cells)
