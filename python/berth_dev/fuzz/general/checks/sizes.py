"""Holds the sizes in Berth's JSON against the options, and against what a run allocates."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from berth_dev.fuzz.general.checks import options
from berth_dev.fuzz.general.interpreter.interpret import Answer
from berth_dev.fuzz.messages import least_peak_in

Plan = dict[str, Any]

DEFAULT_ALIGNMENT = 64


def on_heap(plan: Plan) -> list[dict[str, Any]]:
    return [buffer for buffer in plan["buffers"] if buffer["placement"] == "heap"]


def is_result(buffer: dict[str, Any]) -> bool:
    return "in_result" in buffer or "is a result" in buffer["reason"]


def promised_peak(plan: Plan, words: Sequence[str], answer: Answer) -> int | None:
    """Returns the most that the heap holds, if the plan leaves nothing on it but arenas and
    results."""
    sizes = [plan["result_bytes"], *(arena["bytes"] for arena in plan["arenas"])]
    if None in sizes or not all(map(is_result, on_heap(plan))):
        return None
    # To align a block costs up to its alignment. `berth run` gives its own at least the default.
    asked = [int(value) for value in options.values_of(words, "--align") if value.isdigit()]
    alignments = [each["alignment"] for each in plan["arenas"] + plan["buffers"]]
    padding = max([DEFAULT_ALIGNMENT, *asked, *alignments])
    # Under --io, `berth run` also copies the results out of the arena.
    results = plan["result_bytes"] + (bytes_of(answer) if "--io" in words else 0)
    arenas = [] if "static" in words else [arena["bytes"] for arena in plan["arenas"]]
    return int(results + sum(arenas) + padding * (len(answer.arrays) + len(arenas)))


def bytes_of(answer: Answer) -> int:
    return sum(array.to_numpy().nbytes for array in answer.arrays)


def broken_promises(plan: Plan, words: Sequence[str], stderr: str, answer: Answer) -> Iterator[str]:
    for flag, field in (("--budget", "arena_bytes"), ("--scratchpad", "scratchpad_bytes")):
        limit, size = options.limit_of(words, flag), plan[field]
        if limit is not None and (size is None or size > limit):
            yield f"{field} is {size}, over the {flag} of {limit}"
    unknown = [b for b in on_heap(plan) if b["bytes"] is None and b["memory_space"] == 0]
    if "--budget" in words and not all(map(is_result, unknown)):
        yield "the budget is said to be met, but a buffer of unknown size is on the heap"
    returned = bytes_of(answer)
    counts_all = "--donate" not in words and "--io" not in words
    if counts_all and plan["result_bytes"] is not None and plan["result_bytes"] < returned:
        yield f"result_bytes is {plan['result_bytes']}, but the results take {returned}"
    peak, promised = least_peak_in(stderr), promised_peak(plan, words, answer)
    if peak is not None and promised is not None and peak > promised:
        yield f"the run takes {peak} bytes, but the plan allows {promised}"


def exercised(plan: Plan, words: Sequence[str], stderr: str, answer: Answer) -> set[str]:
    """Returns what the program has made Berth do."""
    placed = [buffer["name"] for buffer in plan["buffers"] if buffer["placement"] != "heap"]
    names = {re.sub(r".*/|#.*", "", name) for name in placed}
    found = {
        "budgets": "--budget" in words,
        "checkpoints": plan.get("checkpoints"),
        "fusion": plan["saved_bytes"].get("fusion"),
        "tiles": plan["saved_bytes"].get("tiles"),
        "transfers": plan.get("dma_bytes"),
        "pools": "sequence" in names,
        "tapes": "tape" in names,
        "peaks": None not in (least_peak_in(stderr), promised_peak(plan, words, answer)),
    }
    return {name for name, holds in found.items() if holds}
