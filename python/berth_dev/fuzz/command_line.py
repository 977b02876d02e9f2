"""The fuzzers by name, and the options that all of them take."""

import argparse
import importlib
import inspect
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from berth_dev.arguments import make_parser, positive
from berth_dev.fuzz.fuzzer import Fuzzer
from berth_dev.toolchain import BUILD

# Each fuzzer is the class FUZZER of berth_dev.fuzz.NAME.fuzzer. The first is the default.
NAMES = ("general", "mutations", "networks", "sequences", "staging", "tapes", "tosa")
LEVELS = ("-O0", "-O1", "-O2", "-Oz")


def _seeds(text: str) -> range:
    first, colon, end = text.partition(":")
    seeds = range(int(first), int(end or sys.maxsize) if colon else int(first) + 1)
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text} has no seed")
    return seeds


def _add_runner_options(parser: argparse.ArgumentParser, name: str) -> None:
    add = parser.add_argument
    add("--seeds", type=_seeds, metavar="A:B", help="from A up to B; or A: or A")
    add("--seconds", type=float, metavar="N", help="start no seed after this; alone, seeds from 0")
    add("--jobs", type=positive, default=1, metavar="N", help="seeds to try at once (1)")
    add("--timeout", type=float, default=60, metavar="N", help="seconds for one command (60)")
    add("--reduce", type=float, default=60, metavar="N", help="seconds to reduce a failure (60)")
    add("--print", type=int, metavar="SEED", help="print this program, and check nothing")
    add(
        "--berth", "--bin", default="berth", metavar="PATH", help="berth, or its folder (build/bin)"
    )
    keep, text = BUILD / "fuzz" / name, f"for failures (build/fuzz/{name})"
    add("--keep", "--out", type=Path, default=keep, metavar="DIR", help=text)
    parser.set_defaults(usual_seeds=range(100))


def add_levels(parser: argparse.ArgumentParser, usual: str, known: Sequence[str] = LEVELS) -> None:
    def levels(text: str) -> tuple[str, ...]:
        words = tuple(f"-{word}" if word.startswith("O") else word for word in text.split(","))
        if not set(words) <= set(known):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}")
        return words

    text = f"of {','.join(known)} ({usual})"
    parser.add_argument("--levels", type=levels, default=usual, help=text)


def add_flags(parser: argparse.ArgumentParser) -> None:
    text = "more options for Berth, as in --flags '--align 4'"
    parser.add_argument("--flags", type=shlex.split, default=[], help=text)


def parse(words: Sequence[str]) -> tuple[Fuzzer[Any], argparse.Namespace]:
    """Returns the fuzzer that the words of `./dev fuzz` ask for, and the runner's options."""
    name, *rest = words if words and words[0] in NAMES else (NAMES[0], *words)
    kind: type[Fuzzer[Any]] = importlib.import_module(f"berth_dev.fuzz.{name}.fuzzer").FUZZER
    parser = make_parser(f"fuzz {name}", inspect.getdoc(kind))
    parser.epilog = "Exit status: 0 if no program fails, 1 if one does, 2 for wrong usage."
    _add_runner_options(parser, name)
    kind.add_options(parser)

    # argparse takes a value that starts with a dash only after an equals sign.
    each = iter(rest)
    options = parser.parse_args(
        [f"{word}={next(each, '')}" if word in ("--levels", "--flags") else word for word in each]
    )
    options.seeds = options.seeds or (
        range(sys.maxsize) if options.seconds else options.usual_seeds
    )
    found = shutil.which(options.berth) or shutil.which("berth", path=options.berth)
    if not found and options.print is None:
        parser.error(f"cannot run '{options.berth}'; run './dev build', or give --berth")
    options.berth = Path(found).absolute() if found else Path(options.berth)
    try:
        return kind(options), options
    except ValueError as error:
        parser.error(str(error))
