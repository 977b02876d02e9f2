"""Counts verdicts by the kind of mutation."""

from collections import Counter, defaultdict

from mutations.kinds import KINDS
from mutations.trial import Verdict

_COLUMNS = ("made", "changed", "verify", "check", "missed", "harmless", "flagged-harmless")
# These are known only if the mutants that were caught were run too.
_FULL_ONLY = ("changed", "flagged-harmless")


class Table:
    def __init__(self, full: bool) -> None:
        self.columns = [name for name in _COLUMNS if full or name not in _FULL_ONLY]
        self.rows: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, kind: str, verdict: Verdict) -> None:
        if not verdict.caught_by:
            fate = "missed" if verdict.changed else "harmless"
        else:
            fate = "flagged-harmless" if verdict.changed is False else verdict.caught_by
        for name in (kind, "all"):
            self.rows[name].update({"made": 1, "changed": int(bool(verdict.changed)), fate: 1})

    def __str__(self) -> str:
        lines = [f"{'':21}" + "".join(f"  {column}" for column in self.columns)]
        for name in (*(kind for kind in KINDS if kind in self.rows), "all"):
            cells = (f"  {self.rows[name][column]:{len(column)}}" for column in self.columns)
            lines.append(f"{name:21}" + "".join(cells))
        return "\n".join(lines)
