"""Puts one program through Berth, and judges what comes out."""

import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import options
import promises
import sizes
import threads
import tree
from commands import (
    DOES_NOT_FIT,
    Done,
    allocations_in,
    exit_kind,
    first_error,
    leak_in,
    likeness,
    only_leaks,
    run_in,
)
from interpret import Answer
from print_program import print_program
from refusals import Negotiation

# Findings that leave the program right, and are only counted unless the user says otherwise.
REMARKS = ("unproven", "not-freed", "allocations")
MAX_REFUSALS = 6

Verdict = tuple[str, str]
"""The kind of a finding, and its message."""


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    step: str
    # The commands so far, to be run in the program's folder. The last one shows the finding.
    commands: tuple[str, ...]

    @property
    def signature(self) -> str:
        """What stays the same while the program is reduced."""
        return f"{self.kind} in {self.step}: {likeness(self.message)}"


def write_files(program: tree.Program, folder: Path, name: str) -> list[str]:
    """Writes the program and its arguments. Returns the options that a run of it needs."""
    (folder / f"{name}.mlir").write_text(print_program(program))
    words = []
    for number, (_, array) in enumerate(program.arguments()):
        (folder / f"{name}.in{number}.npy").write_bytes(array.npy())
        words += ["--input", f"{name}.in{number}.npy"]
    count = len(program.main.result_types)
    for number in range(count and 1 + count):
        words += ["--output", f"{name}.out{number}.npy"]
    return words


def line_with(pattern: str, text: str) -> str:
    """The rest of the first line that has the pattern, from the pattern on."""
    found = re.search(f"{pattern}.*", text)
    return found.group() if found else ""


@dataclass(frozen=True)
class Trial:
    berth: Path
    options: tuple[str, ...]
    steps: tuple[str, ...]
    timeout: float
    exercised: set[str] = field(default_factory=set)

    def findings(
        self, program: tree.Program, answer: Answer, folder: Path, name: str
    ) -> Iterator[Finding]:
        """Runs each command only when the findings of those before it have been taken."""
        source, planned, again = (f"{name}{stage}.mlir" for stage in ("", ".planned", ".again"))
        files, plan = write_files(program, folder, name), folder / f"{name}.json"

        def arguments(step: str, words: list[str]) -> list[str]:
            # A planned program has its transfers and checkpoints, and perhaps another signature.
            unchanging = options.without(words, "--budget", "--scratchpad", "--donate")
            return {
                "run": [
                    "run",
                    source,
                    "--check",
                    *words,
                    *files,
                    "--json",
                    plan.name,
                    "-o",
                    planned,
                ],
                "compile": ["compile", source, *words, "--json", plan.name, "-o", planned],
                "verify": ["verify", planned],
                "recompile": ["compile", planned, *unchanging, "-o", again],
                "rerun": ["run", again, "--check", *files],
            }[step]

        # The steps that run a file on threads, and whether it has yet to be bufferized.
        threaded = {
            "threads": (planned, False),
            "rethreads": (again, False),
            "stock": (source, True),
        }
        inputs = [array.contents[0] for _, array in program.arguments() if array.contents]

        def attempt(step: str, words: list[str]) -> Done:
            if step in threaded:
                return threads.run(folder, *threaded[step], inputs, self.timeout)
            return run_in([self.berth, *arguments(step, words)], folder, self.timeout)

        def command(step: str, words: list[str]) -> str:
            if step in threaded:
                return shlex.join(threads.command(*threaded[step], inputs))
            return shlex.join(["berth", *arguments(step, words)])

        words, negotiation = options.spell_out(self.options, program), Negotiation(program)
        commands: tuple[str, ...] = ()
        # Stock bufferization frees nothing, and a global may keep a buffer.
        may_leak = "stock" in self.steps or promises.keeps_buffers(program)
        for step in self.steps:
            try:
                done = attempt(step, words)
                for _ in range(MAX_REFUSALS):
                    is_refused = done.returncode == DOES_NOT_FIT and step == self.steps[0]
                    if not is_refused or (met := negotiation.answer(words, done.stderr)) is None:
                        break
                    done, words = attempt(step, met), met
                may_leak |= "does not free" in done.stderr
                if step in threaded:
                    found = judge_threads(done, answer, may_leak)
                    self.exercised.add("threads")
                else:
                    found = judge(step, done, program, answer, words, folder / name)
            except subprocess.TimeoutExpired:
                done, found = None, [("timeout", f"no end after {self.timeout:g} s")]
            if done and step == self.steps[0] and not done.returncode and plan.exists():
                stated = json.loads(plan.read_text())
                broken = sizes.broken_promises(stated, words, done.stderr, answer)
                found += [("size", message) for message in broken]
                self.exercised.update(sizes.exercised(stated, words, done.stderr, answer))
            commands += (command(step, words),)
            yield from (Finding(kind, message, step, commands) for kind, message in found)
            if not done or done.returncode:
                return


def judge(
    step: str, done: Done, program: tree.Program, answer: Answer, words: list[str], stem: Path
) -> list[Verdict]:
    may_keep = promises.keeps_buffers(program)
    may_leak = (
        may_keep
        or promises.stores_buffers(program)
        and (step == "rerun" or "does not free" in done.stderr)
    )
    if done.returncode and not (may_leak and only_leaks(done)):
        return [judge_exit(done)]
    found = []
    if step in ("run", "rerun"):
        if not done.returncode:
            found += judge_values(done.stdout, answer, stem)
        found += judge_heap(
            done.stderr, may_leak, allocation_limit(program, words) if step == "run" else None
        )
    return found + ([] if may_keep else judge_remarks(done.stderr))


def judge_threads(done: Done, answer: Answer, may_leak: bool) -> list[Verdict]:
    if done.returncode:
        return [judge_exit(done)]
    checksum, blocks = map(int, done.stdout.split())
    if checksum != answer.checksum:
        return [("wrong-value", f"the checksum is {checksum}, not {answer.checksum}")]
    if blocks < 0:
        return [("crash", f"the program frees {-blocks} blocks more than it allocates")]
    if blocks and not may_leak:
        return [("leak", f"the program leaves {blocks} blocks allocated")]
    return []


def allocation_limit(program: tree.Program, words: list[str]) -> int | None:
    """One for each memory space and result."""
    spaces = promises.static_spaces(program)
    if spaces is None or options.level_of(words) == "-O0":
        return None
    spaces |= {1} if "--scratchpad" in words else set()
    # Under --io arena, the caller's arena and its copies of the results are counted too.
    return None if "--io" in words else len(spaces) + len(program.main.result_types)


def judge_exit(done: Done) -> Verdict:
    error = first_error(done.stderr)
    if done.returncode < 0:
        return "crash", f"signal {-done.returncode}"
    if done.returncode == DOES_NOT_FIT:
        return "refused", error
    if "crashed" in error:
        return "crash", error
    if "differs from" in error:
        return "wrong-value", error
    if leak_in(error) or re.search(r"\bleaks\b", error):
        return "leak", error
    return exit_kind(done.returncode), error or f"status {done.returncode}"


def judge_remarks(stderr: str) -> list[Verdict]:
    found = [
        ("unproven", line_with("unproven: ", stderr).removeprefix("unproven: ")),
        ("not-freed", line_with("does not free", stderr)),
    ]
    return [(kind, message) for kind, message in found if message]


def judge_values(stdout: str, answer: Answer, stem: Path) -> list[Verdict]:
    if stdout.strip() != str(answer.checksum):
        return [("wrong-value", f"the checksum is {stdout.strip()}, not {answer.checksum}")]
    for number, array in enumerate(answer.arrays, start=1):
        path = Path(f"{stem}.out{number}.npy")
        if not path.exists() or not array.equals_npy(path.read_bytes()):
            return [("wrong-value", f"result {number} is not what the interpreter computes")]
        # A later run must write its own.
        path.unlink()
    return []


def judge_heap(stderr: str, may_leak: bool, limit: int | None) -> list[Verdict]:
    # Where something is unproven, Berth only warns of a leak.
    if not may_leak and (leak := leak_in(stderr)):
        return [("leak", f"the program {leak}")]
    count = allocations_in(stderr)
    if count is None:
        return [("exit", "the check does not report its allocations")]
    if limit is not None and count > limit:
        return [("allocations", f"{count} allocations, where {limit} would do")]
    return []
