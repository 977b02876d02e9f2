"""Prints the figures as a Markdown table, with Berth's losses and the reason for each dash."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from berth_dev.bench.rivals.figure import Figure, least
from berth_dev.bench.table import Column, Row, count, ratio, render

BLANK = math.nan


@dataclass
class NetworkFigures:
    """The figures of one network, by level or by rival."""

    # The bytes at each level, or None where Berth lacks the level.
    berth: dict[str, int | None] = field(default_factory=dict)
    rivals: dict[str, list[Figure]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)

    def best(self) -> dict[str, Figure]:
        return {rival: best for rival, figures in self.rivals.items() if (best := least(figures))}


def count_or_blank(value: float) -> str:
    return "" if math.isnan(value) else count(value)


def table(outcomes: dict[str, NetworkFigures], levels: list[str], rivals: list[str]) -> str:
    compared = [level for level in levels if any(o.berth.get(level) for o in outcomes.values())]
    columns = [Column(rival, count) for rival in rivals]
    columns += [Column(f"Berth {level}", count_or_blank) for level in levels]
    columns += [Column(f"{level} / best", ratio) for level in compared]

    def row(outcome: NetworkFigures) -> Row:
        theirs = {rival: figure.bytes for rival, figure in outcome.best().items()}
        best = min(theirs.values(), default=None)
        ours = {level: BLANK if size is None else size for level, size in outcome.berth.items()}
        return [
            *map(theirs.get, rivals),
            *map(ours.get, levels),
            *(ours[level] / best if best and level in ours else None for level in compared),
        ]

    return render(columns, {name: row(outcome) for name, outcome in outcomes.items()})


def losses(outcomes: dict[str, NetworkFigures]) -> list[str]:
    lines = []
    for name, outcome in outcomes.items():
        for level, ours in outcome.berth.items():
            excess = [
                f"{rival} by {count(ours - figure.bytes)}"
                for rival, figure in outcome.best().items()
                if ours is not None and ours > figure.bytes
            ]
            lines += [f"- {name} at {level}: {'; '.join(excess)}"] if excess else []
    return lines


def reasons(outcomes: dict[str, NetworkFigures]) -> list[str]:
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, outcome in outcomes.items():
        flaws = {r: str(f[0].flaw) for r, f in outcome.rivals.items() if least(f) is None}
        for column_and_reason in (outcome.reasons | flaws).items():
            names[column_and_reason].append(name)
    return [f"- {who} on {', '.join(each)}: {why}" for (who, why), each in sorted(names.items())]


def flags(outcomes: dict[str, NetworkFigures]) -> list[str]:
    return [
        f"- {name}: " + "; ".join(f"{rival}: {figure.flags}" for rival, figure in best.items())
        for name, outcome in outcomes.items()
        if (best := outcome.best())
    ]


def flawed(outcomes: dict[str, NetworkFigures]) -> list[str]:
    lines = []
    for name, outcome in outcomes.items():
        for rival, figures in outcome.rivals.items():
            best, lower = least(figures), least(figures, flawed=True)
            if lower and (best is None or lower.bytes < best.bytes):
                size = count(lower.bytes)
                lines.append(f"- {rival} on {name}: {size} with {lower.flags}; {lower.flaw}")
    return lines


def omitted(outcomes: dict[str, NetworkFigures]) -> list[str]:
    return [
        f"- {rival} on {name}: {count(figure.stack_bytes or 0)} of stack,"
        f" {count(figure.load_bytes or 0)} computed at load"
        for name, outcome in outcomes.items()
        for rival, figure in outcome.best().items()
        if figure.stack_bytes or figure.load_bytes
    ]
