"""Tries Berth on seeded random programs, whose checksums an interpreter in Python computes.

Exit status: 0 if no program fails, 1 if one does, 2 for wrong usage.
"""

import argparse
import shlex
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

import command_line
import features
import options
from campaign import Campaign
from command_line import positive
from print_program import print_program
from schedule import Failures, outcomes
from trial import REMARKS

BUILD = Path(__file__).resolve().parent.parent / "build"
# The features that stock MLIR cannot lower without Berth.
BERTH_ONLY = {"sequence", "tape", "layout-alloc", "tensor-cf", "alloca-scope"}


def make_parser() -> argparse.ArgumentParser:
    parser = command_line.campaign_parser(__doc__)
    command_line.add_reduce(parser, 60)
    add = parser.add_argument
    add("--bin", type=Path, metavar="DIR", help="the folder of berth (build/bin, else the PATH)")
    add("--size", type=positive, default=4, metavar="N", help="steps that make a program (4)")
    add(
        "--features",
        default="all",
        metavar="LIST",
        help="what programs may have: all,-table leaves one out, and +for is in each one (all)",
    )
    add("--flags", default="", help="more options for run and compile, as in --flags='-O1'")
    add(
        "--fail-on",
        action="append",
        default=[],
        choices=[*REMARKS, "all"],
        help="fail on these programs, which are otherwise only counted",
    )
    add(
        "--only",
        choices=["run", "compile", "stock"],
        help="skip the other steps; stock tries the generator's programs with tasks, without Berth",
    )
    add("--out", type=Path, default=BUILD / "fuzz", metavar="DIR", help="for failures (build/fuzz)")
    add("--list-features", action="store_true", help="print the features, and run nothing")
    return parser


def find_berth(folder: Path | None) -> Path | None:
    found = shutil.which("berth", path=folder or BUILD / "bin")
    found = found or (None if folder else shutil.which("berth"))
    return Path(found).absolute() if found else None


def run(campaign: Campaign, arguments: argparse.Namespace) -> int:
    start, tried, failures = time.monotonic(), 0, Failures(arguments.reduce)
    remarks: Counter[str] = Counter()
    exercised: Counter[str] = Counter()
    for seed, outcome in outcomes(campaign.try_seed, arguments):
        tried += 1
        remarks.update(outcome.remarks)
        exercised.update(outcome.exercised)
        if failure := outcome.failure:
            print(f"seed {seed}: {failure.kind}: {failure.message}", flush=True)
            seconds = failures.add(failure.signature)
            print(f"  {campaign.save(seed, failure, arguments.out, seconds)}", flush=True)
    for line in failures.lines():
        print(line)
    print("exercised:", ", ".join(f"{name}: {n}" for name, n in sorted(exercised.items())))
    counts = ", ".join(f"{kind}: {remarks[kind]}" for kind in REMARKS)
    elapsed, failed = time.monotonic() - start, failures.counts.total()
    print(f"programs: {tried}, failed: {failed}, {counts}, in {elapsed:.0f} s")
    return 1 if failed else 0


def main() -> int:
    parser = make_parser()
    arguments = command_line.parse(parser)
    if arguments.list_features:
        for name, feature in features.FEATURES.items():
            print(f"{name:17}{feature.help}")
        return 0
    try:
        allowed, forced = features.parse(arguments.features)
        flags = tuple(shlex.split(arguments.flags))
    except ValueError as error:
        parser.error(str(error))
    if arguments.only == "stock":
        allowed, forced = allowed - BERTH_ONLY, forced - BERTH_ONLY | {"tasks"}
    berth = find_berth(arguments.bin)
    if not berth and arguments.print is None:
        parser.error("berth is not there; run './dev build', or name its folder with --bin")
    fatal = frozenset(REMARKS if "all" in arguments.fail_on else arguments.fail_on)
    campaign = Campaign(
        berth or Path(),
        allowed,
        forced,
        arguments.size,
        flags,
        fatal,
        arguments.timeout,
        arguments.only,
    )
    if arguments.print is None:
        return run(campaign, arguments)
    program, answer = campaign.generate(arguments.print)
    print(f"{print_program(program)}// EXPECT: {answer.checksum}")
    words = options.spell_out(campaign.trial(arguments.print, program).options, program)
    print(f"// OPTIONS: {shlex.join(words)}")
    for _, array in program.arguments():
        print(f"// ARGUMENT: shape {list(array.sizes)}, values {list(array.contents)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
