"""Puts one program through Berth, and judges what comes out."""

import re
import shlex
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tree
from interpret import checksum_of
from print_program import print_program

# Findings that leave the program right, and are only counted unless the user says otherwise.
REMARKS = ("unproven", "not-freed", "allocations")


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    # The commands so far, to be run in the program's folder. The last one shows the finding.
    commands: tuple[str, ...]

    @property
    def signature(self) -> str:
        """What stays the same while the program is reduced."""
        text = re.sub(r"(memref|tensor)<.*>|@\w+|%\w+|-?\d[\d,.]*", "_", self.message)
        text = re.sub(r"\b(byte|block|allocation|element|space)s\b", r"\1", text)
        return f"{self.kind} in step {len(self.commands)}: {text}"


def npy_scalar(value: int) -> bytes:
    header = "{'descr': '<i8', 'fortran_order': False, 'shape': (), }".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H118sq", 118, header.encode(), value)


def write_inputs(program: tree.Program, folder: Path) -> list[str]:
    """Returns the options that pass them."""
    words = []
    for value in program.inputs if program.inputs_are_arguments else ():
        (folder / f"{value}.npy").write_bytes(npy_scalar(value))
        words += ["--input", f"{value}.npy"]
    return words


def allocation_limit(program: tree.Program) -> int | None:
    """One for each memory space, if the program is of the kind for which Berth promises that."""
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
    return None if is_recursive(program) else len(spaces)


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
    timeout: float
    # How many of the commands to run; all by default.
    steps: int | None = None

    def findings(self, program: tree.Program, folder: Path, name: str) -> Iterator[Finding]:
        """Runs each command only when the findings of those before it have been taken."""
        source, planned, again = (f"{name}{stage}.mlir" for stage in ("", ".planned", ".again"))
        (folder / source).write_text(print_program(program))
        inputs, expected = write_inputs(program, folder), checksum_of(program)
        may_keep = keeps_buffers(program)
        limit = None if "-O0" in self.options else allocation_limit(program)
        commands: tuple[str, ...] = ()
        for words in (
            ["run", source, "--check", *self.options, *inputs],
            ["compile", source, *self.options, "-o", planned],
            ["verify", planned],
            ["compile", planned, *self.options, "-o", again],
        )[: self.steps]:
            commands += (shlex.join(["berth", *words]),)
            try:
                done = subprocess.run(
                    [self.berth, *words],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    errors="replace",
                    timeout=self.timeout,
                )
            except subprocess.TimeoutExpired:
                yield Finding("timeout", f"no end after {self.timeout:g} s", commands)
                return
            if done.returncode:
                yield Finding(*judge_exit(done), commands)
                return
            found = [] if may_keep else judge_remarks(done.stderr)
            if words[0] == "run":
                found = judge_run(done, expected, may_keep, limit) + found
            for kind, message in found:
                yield Finding(kind, message, commands)


def judge_exit(done: subprocess.CompletedProcess[str]) -> tuple[str, str]:
    error = line_with("error: ", done.stderr).removeprefix("error: ")
    if done.returncode < 0:
        return "crash", f"signal {-done.returncode}"
    if "crashed" in error:
        return "crash", error
    if "differs from" in error:
        return "wrong-value", error
    if "the program leaves" in error:
        return "leak", error
    return "exit", error or f"status {done.returncode}"


def judge_remarks(stderr: str) -> list[tuple[str, str]]:
    found = [
        ("unproven", line_with("unproven: ", stderr).removeprefix("unproven: ")),
        ("not-freed", line_with("does not free", stderr)),
    ]
    return [(kind, message) for kind, message in found if message]


def judge_run(
    done: subprocess.CompletedProcess[str], expected: int, may_keep: bool, limit: int | None
) -> list[tuple[str, str]]:
    found = []
    if done.stdout.strip() != str(expected):
        found.append(("wrong-value", f"the result is {done.stdout.strip()}, not {expected}"))
    if not may_keep and (leak := line_with("the program leaves", done.stderr)):
        found.append(("leak", leak))
    heap = re.search(r"^planned .* in ([\d,]+) allocation", done.stderr, re.MULTILINE)
    if not heap:
        found.append(("exit", "the check does not report its allocations"))
    elif limit is not None and int(heap.group(1).replace(",", "")) > limit:
        found.append(("allocations", f"{heap.group(1)} allocations for {limit} memory spaces"))
    return found
