"""Compares each TOSA operator, in each type and on edge values, with the specification."""

import re
import shlex
import sys
from argparse import Namespace
from collections import Counter
from functools import partial
from itertools import zip_longest
from pathlib import Path
from zlib import crc32

# This folder is a package, so that its modules may have the names of those above it.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import command_line
from schedule import outcomes

from tosa import arm, control, conversions, elementwise, layout, reductions, windows
from tosa.case import Case, module_text
from tosa.catalogue import SIGNATURES, Signature
from tosa.trial import PROGRAM, Failure, berth_words, failures_of, run_berth

# Importing these fills SIGNATURES.
MAKERS = (control, conversions, elementwise, layout, reductions, windows)
CASES_IN_A_PROGRAM = 32


def chosen(options: Namespace) -> list[Signature]:
    """The first of each operator come first, so that a few seeds reach them all."""
    found = (each for each in SIGNATURES if re.search(options.only, each.title))
    kept = (each for each in found if not options.arm or arm.supports(each))
    rows: dict[str, list[Signature]] = {}
    for signature in sorted(kept, key=lambda each: crc32(each.title.encode())):
        rows.setdefault(signature.operator, []).append(signature)
    return [each for column in zip_longest(*rows.values()) for each in column if each]


def cases_of(options: Namespace, seed: int) -> list[Case]:
    """Seeds take the signatures in turn."""
    signatures = chosen(options)
    places = range(seed * CASES_IN_A_PROGRAM, (seed + 1) * CASES_IN_A_PROGRAM)
    return [
        signatures[place % len(signatures)].draw(f"c{i}", seed, plain=bool(options.arm))
        for i, place in enumerate(places)
    ]


def keep(failure: Failure, folder: Path, flags: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    command = shlex.join(["berth", *berth_words(failure.cases, folder), *flags])
    (folder / PROGRAM).write_text(
        f"{module_text(failure.cases)}// {failure.message}\n// {command}\n"
    )


def try_seed(options: Namespace, seed: int, folder: Path) -> tuple[list[str], list[str]]:
    """Returns the titles of its cases, and a line for each failure."""
    cases = cases_of(options, seed)
    # The level changes with each round of the signatures.
    rounds = seed * CASES_IN_A_PROGRAM // max(len(chosen(options)), CASES_IN_A_PROGRAM)
    flags = [options.levels[(seed + rounds) % len(options.levels)], *shlex.split(options.flags)]
    if options.arm:
        run = partial(arm.run, options.arm.resolve(), options.timeout)
        cases = [case for case in cases if arm.is_predictable(case)]
    else:
        run = partial(run_berth, options.berth, flags, options.timeout)
    lines = []
    for failure in failures_of(run, cases, folder) if cases else ():
        first = failure.cases[0]
        keep(failure, options.keep / f"{seed}-{first.prefix}", flags)
        title = first.title if len(failure.cases) == 1 else f"{len(failure.cases)} cases together"
        lines.append(f"seed {seed}-{first.prefix}: {title}: {failure.kind}: {failure.message}")
    return [case.title for case in cases], lines


def main() -> int:
    parser = command_line.specialist_parser(__doc__, "tosa", "-O0,-O1,-O2,-Oz")
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="of operators and types, such as 'cast f16'")
    add("--flags", default="", help="more for each command, such as --check")
    add("--arm", type=Path, metavar="DIR", help="try Arm's reference model from here, not Berth")
    options = command_line.parse(parser)
    if not chosen(options):
        parser.error(f"no operator matches '{options.only}'")
    if options.print is not None:
        print(module_text(cases_of(options, options.print)), end="")
        return 0
    tried: Counter[str] = Counter()
    failed = 0
    for _, (titles, lines) in outcomes(partial(try_seed, options), options):
        tried.update(titles)
        failed += len(lines)
        for line in lines:
            print(line, flush=True)
    operators = {title.split()[0] for title in tried}
    print(
        f"operators: {len(operators)}, signatures: {len(tried)},"
        f" cases: {tried.total()}, failed: {failed}"
    )
    if failed:
        print(f"the failures are in {options.keep}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
