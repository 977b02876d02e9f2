"""large.py FILE.html: uses a report of many buffers, and prints how long each action takes.

A time runs from the input event until the next frame is drawn.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from report import Report, expect


def timed(name: str, action: Callable[[], None]) -> None:
    start = time.perf_counter()
    action()
    print(f"{name:8}{1000 * (time.perf_counter() - start):6.0f} ms")


def hover(page: Report, point: tuple[float, float]) -> None:
    page.hover(point)
    page.settle()


def scroll_to_end(page: Report) -> None:
    page.each("#scroller", "it.scrollTop = it.scrollHeight")
    page.settle()


with Report() as page:
    timed("load", lambda: page.open(Path(sys.argv[1])))
    # What keeps it quick: the number of elements does not follow that of the buffers.
    assert page.evaluate("document.querySelectorAll('*').length") < 2000
    x, y = page.centre("#map")
    timed("hover", lambda: hover(page, (x, y)))
    timed("zoom", lambda: page.wheel((x, y), -60))
    timed("pan", lambda: page.drag((x, y), (x + 40, y)))
    heading = page.centre("th.name")
    timed("sort", lambda: page.click(heading))

    # The end of the scroll bar is the end of the table.
    timed("scroll", lambda: scroll_to_end(page))
    last = page.column("name")[-1]
    page.click(heading)
    expect(page.column("name")[0], last)

    timed("search", lambda: page.type("#search", last))
    page.press("Enter")
    expect(page.texts(".selected .name"), [last])
    print(f"found {last}: {page.texts('#count')[0]}")
    print("times", *page.texts("#time-axis span"))
