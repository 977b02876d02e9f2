"""plans.py FOLDER: checks the reports of plans.mlir, each against its JSON."""

import json
import sys
from pathlib import Path
from typing import Any

from report import Report, expect

folder = Path(sys.argv[1])


def open_plan(page: Report, name: str) -> Any:
    plan = json.loads((folder / f"{name}.json").read_text())
    page.open(folder / f"{name}.html")
    listed = zip(page.column("name"), page.column("type"), page.column("placement"), strict=True)
    wanted = [(buffer["name"], buffer["type"], buffer["placement"]) for buffer in plan["buffers"]]
    expect(sorted(listed), sorted(wanted))
    return plan


def names_in_rows(page: Report) -> list[str | None]:
    """What is in the two lowest of four rows, at the peak."""
    box, x = page.boxes("#map")[0], page.boxes("#map-mark")[0]["x"]
    return [page.name_at((x, box["bottom"] - box["height"] * (row + 0.5) / 4)) for row in (0, 1)]


with Report() as page:
    # A callee's buffers stand for its arena. The load counts alignment.
    plan = open_plan(page, "calls")
    expect(page.texts("#load-mark"), [f"Peak {plan['max_load_bytes']} B"])
    expect(page.figures()["Budget"], ("1.00 KiB", "fits: 25% used"))
    inner = next(buffer for buffer in plan["buffers"] if buffer["name"] == "@callee/inner")
    page.hover((page.boxes("#map-mark")[0]["x"], page.height_of(inner["offset"] + 50)))
    tip = page.tip()
    expect((tip["Type"], tip["Size"], tip["Source"]), ("memref<25xi32>", "100 B", "net.py:7:3"))

    open_plan(page, "heap")
    expect(page.tabs(), {"Heap": "2"})
    expect(page.figures()["Arena"], ("none", "-O0 keeps each buffer on the heap"))
    expect(names_in_rows(page), ["outer", "@callee/inner"])

    open_plan(page, "reuse")
    expect(page.tabs(), {"Result 0": "2"})
    expect(page.figures()["Results"], ("100 B", "for the caller to free"))

    open_plan(page, "symbolic")
    expect(page.figures()["Arena"][0], "symbolic")
    expect((page.texts("#load-mark"), page.texts("#address-axis span")), (["Peak 2 buffers"], []))
    expect(names_in_rows(page), ["a", "b"])

    open_plan(page, "staged")
    page.choose_tab("Arena in space 1")
    expect(page.texts("#map-limit"), ["Scratchpad 1.00 KiB"])

    open_plan(page, "empty")
    expect(page.texts("#empty, #chart"), ["There are no buffers to place."])

    saved = open_plan(page, "rewritten")["saved_bytes"]
    wanted = [f"{name.replace('_', ' ')}\u2212{size} B" for name, size in saved.items()]
    assert wanted
    expect(page.texts(".step.saved"), wanted)
