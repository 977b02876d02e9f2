"""`python -m berth_dev.bench [NAME] [OPTION]...`, which `./dev bench` runs."""

import importlib
import sys

from berth_dev.process import Failure

# Each benchmark has a function `main` in berth_dev.bench.NAME.main. The first is the default.
NAMES = ("compiler", "rivals", "scaling", "solver", "staging")
# The names that are the first argument of the benchmark `containers`.
CONTAINERS = ("sequences", "tapes")


def main(words: list[str]) -> int:
    name = NAMES[0]
    if words and words[0] in CONTAINERS:
        name = "containers"
    elif words and words[0] in NAMES:
        name, *words = words
    return int(importlib.import_module(f"berth_dev.bench.{name}.main").main(words))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
