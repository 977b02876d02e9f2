"""The options that the fuzzers share."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from commands import parse_seeds

LEVELS = ("-O0", "-O1", "-O2", "-Oz")
DEFAULT_SEEDS = 100


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def campaign_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--seeds", type=parse_seeds, metavar="A:B", help="from A up to B; or A: or A (0:100)")
    add("--seconds", type=float, metavar="N", help="start no seed after this; alone, seeds from 0")
    add("--jobs", type=positive, default=1, metavar="N", help="seeds to try at once (1)")
    add("--timeout", type=float, default=60, metavar="N", help="seconds for one command (60)")
    add("--print", type=int, metavar="SEED", help="print this program, and run nothing")
    return parser


def add_reduce(parser: argparse.ArgumentParser, seconds: int) -> None:
    text = "seconds to reduce a failure (%(default)s)"
    parser.add_argument("--reduce", type=float, default=seconds, metavar="N", help=text)


def specialist_parser(
    description: str | None, name: str, levels: str, choices: tuple[str, ...] = LEVELS
) -> argparse.ArgumentParser:
    """For the fuzzer in the folder of this name, which by default tries these levels."""

    def level_list(text: str) -> tuple[str, ...]:
        words = tuple(f"-{word}" if word.startswith("O") else word for word in text.split(","))
        if not set(words) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(choices)}")
        return words

    parser = campaign_parser(description)
    add = parser.add_argument
    keep = Path(tempfile.gettempdir()) / f"berth-{name}"
    add("--berth", default="berth", metavar="PATH", help="the program to try (berth)")
    add("--keep", type=Path, default=keep, metavar="DIR", help="for failures (%(default)s)")
    add("--levels", type=level_list, default=levels, help=f"of {','.join(choices)} ({levels})")
    return parser


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    # argparse takes a value that starts with a dash only after an equals sign.
    rest = iter(sys.argv[1:])
    words = [f"{w}={next(rest, '')}" if w in ("--levels", "--flags") else w for w in rest]
    options = parser.parse_args(words)
    options.seeds = options.seeds or range(sys.maxsize if options.seconds else DEFAULT_SEEDS)
    if "berth" in options and options.print is None:
        berth = shutil.which(options.berth)
        if not berth:
            parser.error(f"cannot run '{options.berth}'; give its path with --berth")
        options.berth = str(Path(berth).absolute())
    return options
