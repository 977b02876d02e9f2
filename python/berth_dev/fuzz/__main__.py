"""`python -m berth_dev.fuzz [NAME] [OPTION]...`, which `./dev fuzz` runs."""

import sys

from berth_dev.fuzz import command_line
from berth_dev.fuzz.runner import Runner
from berth_dev.process import Failure


def main() -> int:
    fuzzer, options = command_line.parse(sys.argv[1:])
    if options.print is None:
        return Runner(fuzzer, options).run()
    print(fuzzer.text(fuzzer.generate(options.print)), end="")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"error: {failure}")
