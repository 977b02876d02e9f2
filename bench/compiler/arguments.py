"""Types of command-line arguments, for argparse."""

import argparse
from collections.abc import Callable, Collection


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def some_of(known: Collection[str]) -> Callable[[str], list[str]]:
    """Reads names that are parted by commas, and gives them in the order of `known`."""

    def parse(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return [name for name in known if name in names]

    return parse
