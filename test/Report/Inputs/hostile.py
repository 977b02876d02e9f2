"""hostile.py FOLDER: checks the names in what `compile` and `solve` made of hostile.mlir."""

import csv
import json
import sys
from pathlib import Path

from report import Report, expect

folder = Path(sys.argv[1])
MARKUP = ["</script><b>", 'a"b*/', "<!--<script>"]
SYMBOL = 'a"b*/</title></script><b>'


def names_in_json(name: str) -> list[str]:
    return [buffer["name"] for buffer in json.loads((folder / name).read_text("utf-8"))["buffers"]]


def names_in_csv(name: str) -> list[str]:
    with (folder / name).open(newline="", encoding="utf-8", errors="surrogateescape") as file:
        return [row["id"] for row in csv.DictReader(file)]


def check_page(page: Report, name: str, more: list[str]) -> None:
    assert (folder / name).read_bytes().isascii()
    page.open(folder / name)
    shown = [*MARKUP, "\\FF\u00e9\\E2\\80\\AE&lt;"]
    expect(page.column("name"), shown + more)
    expect(page.texts(".entry b"), shown)
    page.type("#search", "</script><b>")
    expect(page.column("name"), ["</script><b>"])
    expect(page.name_at(page.centre("td.name")), "</script><b>")
    # No name became an element.
    strays = "document.querySelectorAll('img, :not(.entry, #tip) > b, :is(b, td, h1) *').length"
    expect((page.evaluate(strays), page.evaluate("document.scripts.length")), (0, 2))


expect(names_in_json("compile.json"), [*MARKUP, "\ufffd\u00e9\u202e&lt;", "=1,\n2"])
expect(json.loads((folder / "compile.json").read_text("utf-8"))["entry"], SYMBOL)
expect(names_in_json("solve.json"), [*MARKUP, "\u00ff\u00e9\u202e&lt;"])
for table in ("<b>.csv", "solve.csv"):
    expect(names_in_csv(table), [*MARKUP, "\udcff\u00e9\u202e&lt;"])

with Report() as page:
    check_page(page, "compile.html", ["=1,\\0A2"])
    expect(page.tip()["Source"], "<img src=x>.py:1:2")
    expect(
        (page.texts("h1"), page.evaluate("document.title")), ([f"@{SYMBOL}"], f"@{SYMBOL} - Berth")
    )
    expect(list(page.tabs()), ["Arena", 'Arena in space "</script><i>"'])
    check_page(page, "solve.html", [])
    expect(page.texts("h1"), ["<b>.csv"])

    # Numbers are not rounded to doubles.
    page.open(folder / "huge.html")
    page.hover(page.centre("td.name"))
    expect(page.tip()["Size"], "1.00 EiB (1,152,921,504,606,846,977 bytes)")
    expect(page.tip()["Live"], "-9,000,000,000,000,000,001 to 9,000,000,000,000,000,001")
