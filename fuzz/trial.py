"""Puts one program through Berth, and judges what comes out."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tree
from interpret import Answer, answer_of
from print_program import print_program

# Findings that leave the program right, and are only counted unless the user says otherwise.
REMARKS = ("unproven", "not-freed", "allocations")
# Each of the last three needs the ones from "compile" on.
STEPS = ("run", "compile", "verify", "recompile", "rerun")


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
        text = re.sub(r"(memref|tensor)<.*>|@\w+|%\w+|-?\d[\d,.]*", "_", self.message)
        text = re.sub(r"\b(byte|block|allocation|element|space)s\b", r"\1", text)
        return f"{self.kind} in {self.step}: {text}"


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


def bounds_of(program: tree.Program) -> list[str]:
    """`--bound` options that the arguments meet, some of them exactly."""
    words = []
    for number, (parameter, array) in enumerate(program.arguments()):
        if not isinstance(parameter, tree.Value):
            words += ["--bound", f"{number}={array.contents[0] + number % 2}"]
            continue
        for axis, size in enumerate(parameter.type.shape):
            if size is None:
                words += ["--bound", f"{number}:{axis}={array.sizes[axis] + number % 2}"]
    return words


def allocation_limit(program: tree.Program) -> int | None:
    """One for each memory space and result, for the programs of which Berth promises that."""
    if not all(type.is_static for type in program.main.result_types):
        return None
    spaces = set()
    for statement in program.statements():
        if isinstance(statement, tree.Parallel | tree.Realloc):
            return None
        for type in (result.type for result in statement.results):
            allocates = type.is_tensor or isinstance(statement, tree.Alloc)
            if type.is_table or allocates and not type.is_static:
                return None
            if allocates:
                spaces.add(type.space)
    return None if is_recursive(program) else len(spaces) + len(program.main.result_types)


def is_recursive(program: tree.Program) -> bool:
    callers = {
        function: {s.callee for s in tree.statements_in(function.body) if isinstance(s, tree.Call)}
        for function in program.functions()
    }
    while leaves := [name for name, callees in callers.items() if callees.isdisjoint(callers)]:
        for leaf in leaves:
            del callers[leaf]
    return bool(callers)


def keeps_buffers(program: tree.Program) -> bool:
    """A buffer in a global outlives the call, and rightly so."""
    statements = program.statements()
    return any(isinstance(s, tree.GetGlobal) and s.symbol.type.is_table for s in statements)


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

    def findings(self, program: tree.Program, folder: Path, name: str) -> Iterator[Finding]:
        """Runs each command only when the findings of those before it have been taken."""
        source, planned, again = (f"{name}{stage}.mlir" for stage in ("", ".planned", ".again"))
        files = write_files(program, folder, name)
        options = [word for word in self.options if word != "BOUNDS"]
        options += bounds_of(program) if "BOUNDS" in self.options else []
        arguments = {
            "run": ["run", source, "--check", *options, *files],
            "compile": ["compile", source, *options, "-o", planned],
            "verify": ["verify", planned],
            "recompile": ["compile", planned, *options, "-o", again],
            "rerun": ["run", again, "--check", *files],
        }
        may_keep = keeps_buffers(program)
        levels = [word for word in options if word.startswith("-O")]
        limit = None if levels[-1:] == ["-O0"] else allocation_limit(program)
        commands: tuple[str, ...] = ()
        for step in self.steps:
            commands += (shlex.join(["berth", *arguments[step]]),)
            done = self.execute(arguments[step], folder)
            if not done or done.returncode:
                timeout = "timeout", f"no end after {self.timeout:g} s"
                yield Finding(*(judge_exit(done) if done else timeout), step, commands)
                return
            found = []
            if step in ("run", "rerun"):
                found += judge_values(done.stdout, answer_of(program), folder / name)
                found += judge_heap(done.stderr, may_keep, limit if step == "run" else None)
            found += [] if may_keep else judge_remarks(done.stderr)
            for kind, message in found:
                yield Finding(kind, message, step, commands)

    def execute(self, words: list[str], folder: Path) -> subprocess.CompletedProcess[str] | None:
        try:
            return subprocess.run(
                [self.berth, *words],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired:
            return None


def judge_exit(done: subprocess.CompletedProcess[str]) -> tuple[str, str]:
    error = line_with("error: ", done.stderr).removeprefix("error: ")
    if done.returncode < 0:
        return "crash", f"signal {-done.returncode}"
    if "crashed" in error:
        return "crash", error
    if "differs from" in error:
        return "wrong-value", error
    if re.search("the program leaves|leaks", error):
        return "leak", error
    return "exit", error or f"status {done.returncode}"


def judge_remarks(stderr: str) -> list[tuple[str, str]]:
    found = [
        ("unproven", line_with("unproven: ", stderr).removeprefix("unproven: ")),
        ("not-freed", line_with("does not free", stderr)),
    ]
    return [(kind, message) for kind, message in found if message]


def judge_values(stdout: str, answer: Answer, stem: Path) -> list[tuple[str, str]]:
    if stdout.strip() != str(answer.checksum):
        return [("wrong-value", f"the checksum is {stdout.strip()}, not {answer.checksum}")]
    for number, array in enumerate(answer.arrays, start=1):
        path = Path(f"{stem}.out{number}.npy")
        if not path.exists() or not array.equals_npy(path.read_bytes()):
            return [("wrong-value", f"result {number} is not what the interpreter computes")]
        # A later run must write its own.
        path.unlink()
    return []


def judge_heap(stderr: str, may_keep: bool, limit: int | None) -> list[tuple[str, str]]:
    # Where something is unproven, Berth only warns of a leak.
    if not may_keep and (leak := line_with("the program leaves", stderr)):
        return [("leak", leak)]
    heap = re.search(r"^planned .* in ([\d,]+) allocation", stderr, re.MULTILINE)
    if not heap:
        return [("exit", "the check does not report its allocations")]
    if limit is not None and int(heap.group(1).replace(",", "")) > limit:
        return [("allocations", f"{heap.group(1)} allocations, where {limit} would do")]
    return []
