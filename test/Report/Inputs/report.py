"""A report in a browser, as its reader sees it: by its texts, its axes and its pixels."""

from browser import Browser

UNITS = {"B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


def expect(got: object, wanted: object) -> None:
    assert got == wanted, f"\n   got {got!r}\nwanted {wanted!r}"


def number_in(label: str) -> float:
    digits, _, unit = label.replace(",", "").partition(" ")
    return float(digits) * UNITS[unit or "B"]


class Report(Browser):
    def __enter__(self) -> "Report":
        super().__enter__()
        return self

    def figures(self) -> dict[str, tuple[str, str]]:
        parts = self.each(".figure", "[...it.children].map(part => part.textContent)")
        return {label: (value, remark) for label, value, remark in parts}

    def tabs(self) -> dict[str, str]:
        return dict(self.each("#tabs button", "[...it.childNodes].map(part => part.textContent)"))

    def choose_tab(self, name: str) -> None:
        self.click(f"#tabs button:nth-child({list(self.tabs()).index(name) + 1})")

    def column(self, name: str) -> list[str]:
        return self.texts(f"td.{name}")

    def tip(self) -> dict[str, str]:
        """Empty if none is shown."""
        terms = self.texts("#tip dt")
        names = self.texts("#tip b")
        return dict(zip(["Name"] * len(names) + terms, self.texts("#tip b, #tip dd"), strict=True))

    def ticks(self, axis: str) -> dict[float, float]:
        """For each label of "time" or "address", its place on the screen."""
        start, size = ("x", "width") if axis == "time" else ("y", "height")
        labels = f"#{axis}-axis span"
        pairs = zip(self.texts(labels), self.boxes(labels), strict=True)
        return {number_in(text): box[start] + box[size] / 2 for text, box in pairs}

    def height_of(self, address: float) -> float:
        (low, bottom), *_, (high, top) = self.ticks("address").items()
        return bottom + (top - bottom) * (address - low) / (high - low)

    def point(self, after: int, address: float) -> tuple[float, float]:
        """Just to the right of a time that has a label."""
        return self.ticks("time")[after] + 8, self.height_of(address)

    def name_at(self, point: tuple[float, float]) -> str | None:
        self.hover(point)
        return self.tip().get("Name")

    def colour_at(self, point: tuple[float, float]) -> str:
        box = self.boxes("#map")[0]
        x, y = point[0] - box["x"], point[1] - box["y"]
        read = f"""{{
          const copy = new OffscreenCanvas(1, 1).getContext("2d");
          copy.drawImage(it, {-int(x)}, {-int(y)});
          return [...copy.getImageData(0, 0, 1, 1).data];
        }}"""
        return bytes(self.each("#map canvas", read)[0]).hex()
