"""Tries Berth on seeded random programs, whose checksums an interpreter in Python computes.

Exit status: 0 if no program fails, 1 if one does, 2 for wrong usage.
"""

import argparse
import shlex
import shutil
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

import features
from campaign import Campaign, Outcome
from interpret import answer_of
from print_program import print_program
from trial import REMARKS

BUILD = Path(__file__).resolve().parent.parent / "build"
DEFAULT_SEEDS = 100
MAX_REDUCED_ALIKE = 3


def seed_range(text: str) -> range:
    first, colon, end = text.partition(":")
    seeds = range(int(first), int(end or sys.maxsize) if colon else int(first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, metavar="DIR", help="the folder of berth (build/bin, else the PATH)")
    add("--seeds", type=seed_range, metavar="A:B", help="from A up to B; or A: or A (0:100)")
    add("--seconds", type=positive, metavar="N", help="start no seed after this long")
    add("--jobs", type=positive, default=1, metavar="N", help="seeds to try at once (1)")
    add("--size", type=positive, default=8, metavar="N", help="steps that make a program (8)")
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
    add("--only", choices=["run", "compile"], help="skip the other steps, for more seeds a second")
    add("--timeout", type=float, default=60, metavar="N", help="seconds for one command (60)")
    add("--out", type=Path, default=BUILD / "fuzz", metavar="DIR", help="for failures (build/fuzz)")
    add("--reduce", type=float, default=60, metavar="N", help="seconds to reduce a failure (60)")
    add("--print", type=int, metavar="SEED", help="print this program, and run nothing")
    add("--list-features", action="store_true", help="print the features, and run nothing")
    return parser


def find_berth(folder: Path | None) -> Path | None:
    found = shutil.which("berth", path=folder or BUILD / "bin")
    found = found or (None if folder else shutil.which("berth"))
    return Path(found).absolute() if found else None


def outcomes(campaign: Campaign, seeds: range, seconds: float, jobs: int) -> Iterator[Outcome]:
    """In the order of the seeds, so that the report does not depend on the jobs."""
    deadline = time.monotonic() + seconds
    with ProcessPoolExecutor(jobs) as pool:
        pending: deque[Future[Outcome]] = deque()
        for seed in seeds:
            if time.monotonic() > deadline:
                break
            pending.append(pool.submit(campaign.try_seed, seed))
            if len(pending) >= 2 * jobs - 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def run(campaign: Campaign, arguments: argparse.Namespace) -> int:
    seeds = arguments.seeds or range(sys.maxsize if arguments.seconds else DEFAULT_SEEDS)
    start, tried = time.monotonic(), 0
    remarks: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for outcome in outcomes(campaign, seeds, arguments.seconds or float("inf"), arguments.jobs):
        tried += 1
        remarks.update(outcome.remarks)
        if failure := outcome.failure:
            print(f"seed {outcome.seed}: {failure.kind}: {failure.message}", flush=True)
            # Reduction is slow, and failures that read alike mostly have one cause.
            seconds = arguments.reduce if failures[failure.signature] < MAX_REDUCED_ALIKE else 0
            failures[failure.signature] += 1
            print(f"  {campaign.save(outcome.seed, failure, arguments.out, seconds)}", flush=True)
    for signature, count in failures.most_common():
        print(f"{count:6} {signature}")
    counts = ", ".join(f"{kind}: {remarks[kind]}" for kind in REMARKS)
    elapsed = time.monotonic() - start
    print(f"programs: {tried}, failed: {failures.total()}, {counts}, in {elapsed:.0f} s")
    return 1 if failures else 0


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    if arguments.list_features:
        for name, feature in features.FEATURES.items():
            print(f"{name:17}{feature.help}")
        return 0
    try:
        allowed, forced = features.parse(arguments.features)
        flags = tuple(shlex.split(arguments.flags))
    except ValueError as error:
        parser.error(str(error))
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
    program = campaign.program(arguments.print)
    print(f"{print_program(program)}// EXPECT: {answer_of(program).checksum}")
    for _, array in program.arguments():
        print(f"// ARGUMENT: shape {list(array.sizes)}, values {list(array.contents)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
