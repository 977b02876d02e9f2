"""interaction.py FILE.html: uses the report of pinned.csv, with a capacity of 6.5 KiB."""

import sys
from pathlib import Path

from report import Report, expect


def says_that_it_does_not_fit(page: Report) -> None:
    expect(page.figures()["Height"][0], "7.00 KiB")
    expect(page.figures()["Capacity"], ("6.50 KiB", "does not fit (proven)"))
    expect(page.texts("#map-limit"), ["Capacity 6.50 KiB"])
    assert abs(page.boxes("#map-limit")[0]["y"] - page.height_of(6656)) < 2
    assert "Above the capacity" in page.texts("#legend span")


def hovering_describes_what_is_there(page: Report) -> None:
    page.hover(page.point(0, 1500))
    wanted = {
        "Name": "state",
        "Size": "2.00 KiB (2,048 bytes)",
        "Offset": "0",
        "Live": "0 to 2; 4 to 6",
        "Placement": "pinned: the file gives its offset",
        "Source": "<stdin>:2",
    }
    expect(page.tip(), wanted)
    # A gap is room for others, and so is the part of a buffer that is given up.
    expect(page.name_at(page.point(2, 500)), "guest")
    expect(page.name_at(page.point(2, 1500)), None)
    expect(page.name_at(page.point(4, 1500)), "state")
    expect(page.name_at(page.point(3, 2500)), "frame10")
    expect(page.name_at(page.point(3, 3500)), None)


def lists_what_is_live_and_why(page: Report) -> None:
    expect(page.texts("#load-mark"), ["Peak 7.00 KiB"])
    expect(page.texts(".entry b"), ["frame10", "state", "frame9"])
    reasons = ["Held since 0, needed through 4", "Held since 0, last needed here"]
    expect(page.texts(".entry .quiet"), [*reasons, "Needed only here"])
    page.click((page.point(3, 0)[0], page.centre("#load")[1]))
    expect(page.texts("#live-total"), ["2.00 KiB in 2 buffers, at time 3"])
    page.click("#to-peak")
    expect(page.texts("#live-total"), ["7.00 KiB in 3 buffers, at time 1"])


def sorts(page: Report) -> None:
    expect(page.column("name"), ["frame10", "late", "state", "guest", "frame9"])
    page.click("th.name")
    expect(page.column("name"), ["frame9", "frame10", "guest", "late", "state"])
    page.click("th.name")
    expect(page.column("name"), ["state", "late", "guest", "frame10", "frame9"])
    page.click("th.offset")
    expect(page.column("offset"), ["0", "0", "2,048", "4,096", "6,144"])


def searches(page: Report) -> None:
    points = [page.point(0, 500), page.point(0, 2500)]
    before = [page.colour_at(point) for point in points]
    page.type("#search", "FRAME")
    expect(page.column("name"), ["frame10", "frame9"])
    expect(page.tabs(), {"Arena": "2 of 5"})
    assert page.colour_at(points[0]) != before[0]
    expect(page.colour_at(points[1]), before[1])
    page.type("#search", "frame stdin>:5")
    page.press("Enter")
    expect(page.texts(".selected .name"), ["frame9"])
    page.type("#search", "nothing")
    expect((page.column("name"), page.texts("#count")), ([], ["0 of 5"]))


def zooms_and_pans(page: Report) -> None:
    def axes() -> list[list[float]]:
        return [list(page.ticks(axis)) for axis in ("time", "address")]

    whole = axes()
    point = page.point(2, 500)
    page.wheel(point, -240, shift=True)
    expect(axes(), [[2, 3, 4], whole[1]])
    page.wheel(point, -240)
    assert max(axes()[1]) <= 4096
    expect(page.name_at(point), "guest")
    before = page.height_of(2048)
    page.drag((point[0], point[1] - 100), point)
    assert abs(page.height_of(2048) - before - 100) < 2
    page.click("#zoom-fit")
    expect(axes(), whole)
    page.click("#map")
    page.press("+")
    expect(axes()[0], [2, 3, 4])
    page.press("0")
    expect(axes(), whole)


with Report() as report:
    report.open(Path(sys.argv[1]))
    says_that_it_does_not_fit(report)
    hovering_describes_what_is_there(report)
    lists_what_is_live_and_why(report)
    sorts(report)
    zooms_and_pans(report)
    searches(report)
