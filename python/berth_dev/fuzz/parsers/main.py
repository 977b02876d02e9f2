"""Builds the libFuzzer targets for Berth's own parsers, and runs each for a while."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from berth_dev.arguments import make_parser
from berth_dev.fuzz.parsers.seeds import TARGETS, Seeds
from berth_dev.process import measure
from berth_dev.toolchain import BUILD, find_llvm_tool

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = make_parser("fuzz parsers", __doc__)
    parser.add_argument("targets", nargs="*", metavar="|".join(TARGETS), help="(all)")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (60)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="for the build")
    parser.add_argument(
        "--build",
        type=Path,
        default=BUILD / "fuzz-parsers",
        help="the folder for the targets, their corpora and what fails (build/fuzz-parsers)",
    )
    options = parser.parse_args()
    if not set(options.targets) <= set(TARGETS):
        parser.error(f"choose targets from {', '.join(TARGETS)}")
    if options.seconds < 1:
        parser.error("--seconds takes a positive number")
    return options


def build(folder: Path, targets: list[str], jobs: int) -> bool:
    configure = ["cmake", "-S", str(HERE), "-B", str(folder), "-G", "Ninja", "--log-level=WARNING"]
    configure += [f"-DCMAKE_C_COMPILER={find_llvm_tool('clang')}"]
    configure += [f"-DCMAKE_CXX_COMPILER={find_llvm_tool('clang++')}"]
    make = ["cmake", "--build", str(folder), "-j", str(jobs), "--target", *targets]
    steps = [make] if (folder / "build.ninja").exists() else [configure, make]
    return all(subprocess.run(step, stdout=sys.stderr).returncode == 0 for step in steps)


def write_seeds(seeds: Seeds, corpus: Path, dictionary: Path) -> None:
    corpus.mkdir(exist_ok=True)
    for number, content in enumerate(seeds.inputs):
        (corpus / f"seed-{number}").write_bytes(content)
    words = (word.encode() for word in seeds.words.split(" "))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in words)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))


def fuzz(name: str, folder: Path, seconds: int) -> bool:
    corpus, dictionary, log = (folder / f"{name}.{part}" for part in ("corpus", "dict", "log"))
    write_seeds(TARGETS[name], corpus, dictionary)
    command = [str(folder / name), str(corpus), f"-dict={dictionary}", "-timeout=10"]
    command += [f"-max_total_time={seconds}", f"-max_len={TARGETS[name].longest}"]
    # A parser's own messages would drown libFuzzer's, which keeps a copy of the descriptor.
    command += [f"-artifact_prefix={folder / name}.", "-close_fd_mask=2"]
    with log.open("w") as file:
        status = measure(command, stderr=file).status
    text = log.read_text(errors="replace")
    if status == 0 and (done := re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", text)):
        print(f"{name}: {int(done[1]):,} inputs, {int(done[2]):,} edges, no fault", flush=True)
        return True
    print(*(line for line in text.splitlines()[-60:] if not re.match(r"#\d+\t", line)), sep="\n")
    saved = re.search(r"Test unit written to (.*)", text)
    advice = f"to repeat it: {folder / name} {saved[1]}" if saved else f"see {log}"
    print(f"{name}: failed; {advice}", flush=True)
    return False


def main() -> int:
    options = parse_arguments()
    folder, targets = options.build.resolve(), options.targets or list(TARGETS)
    if not build(folder, targets, options.jobs):
        return 1
    passed = [fuzz(name, folder, options.seconds) for name in targets]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
