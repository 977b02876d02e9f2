"""Prints measurements as a Markdown table, with the geometric mean of each ratio."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

Row = list[float | None]


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[float], str]


def count(value: float) -> str:
    return f"{value:,.0f}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.2f} ms"


def ratio(value: float) -> str:
    return f"{value:.3f}"


def render(columns: list[Column], rows: dict[str, Row]) -> str:
    means: Row = []
    for index, column in enumerate(columns):
        values = [value for row in rows.values() if (value := row[index])]
        means.append(statistics.geometric_mean(values) if values and column.text is ratio else None)

    def cells(row: Row, missing: str) -> list[str]:
        return [missing if v is None else c.text(v) for c, v in zip(columns, row, strict=True)]

    lines = [["program", *(column.title for column in columns)]]
    lines += [[name, *cells(row, "-")] for name, row in rows.items()]
    lines.append(["geometric mean", *cells(means, "")])
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(
        f"| {name.ljust(first)} | {' | '.join(map(str.rjust, rest, widths))} |"
        for name, *rest in lines
    )
