"""Takes one program through its steps, such as `run` and `verify`, and judges each command."""

import json
import shlex

from berth_dev.fuzz.fuzzer import Case
from berth_dev.fuzz.general.checks import options, sizes, threads
from berth_dev.fuzz.general.checks.refusals import RefusalHistory
from berth_dev.fuzz.general.interpreter.interpret import Interpreted
from berth_dev.fuzz.general.program import promises
from berth_dev.fuzz.messages import (
    DOES_NOT_FIT,
    NOT_FREED,
    allocations_in,
    failure_of,
    leak_in,
    only_leaks,
    rest_of_line,
)
from berth_dev.fuzz.trial import PROGRAM, Trial
from berth_dev.process import Done

# Findings that leave the program right, and are only counted unless the user says otherwise.
REMARKS = ("unproven", "not-freed", "allocations")
_MAX_REFUSALS = 6
_PLAN, _PLANNED, _REPLANNED = "plan.json", "planned.mlir", "replanned.mlir"
# The file that each step on threads runs.
_THREADED = {"stock": PROGRAM, "threads": _PLANNED, "rethreads": _REPLANNED}


class Steps:
    def __init__(self, case: Case[Interpreted], trial: Trial, fatal: frozenset[str]) -> None:
        self.program, self.answer = case.program
        self.steps, self.trial, self.fatal_remarks = case.steps, trial, fatal
        self.flags = options.spell_out(case.flags, self.program)
        self.file_flags = self._write_inputs()
        self.may_keep_buffers = promises.keeps_buffers(self.program)
        self.berth_admits_leak = False

    def _write_inputs(self) -> list[str]:
        """Returns the options that name the inputs and outputs of a run."""
        flags = []
        for number, (_, array) in enumerate(self.program.arguments()):
            array.save(self.trial.folder / f"in{number}.npy")
            flags += ["--input", f"in{number}.npy"]
        arrays = len(self.program.main.result_types)
        # Result 0 is the checksum, which needs a file only if the arrays after it do.
        for number in range(1 + arrays if arrays else 0):
            flags += ["--output", f"out{number}.npy"]
        return flags

    def take_all(self) -> None:
        for number, step in enumerate(self.steps):
            self.trial.begin(f"in {step}", *self.steps[: number + 1], commands=self.trial.commands)
            if step in _THREADED:
                self._run_on_threads(step)
                continue
            done = self._launch(step) if number else self._launch_until_it_fits(step)
            self.berth_admits_leak |= NOT_FREED in done.stderr
            self._judge(step, done)
            if done.returncode:
                return  # It has leaked, as it may, and written no files.
            if number == 0:
                self._judge_sizes(done)

    def _launch(self, step: str) -> Done:
        outputs = ["--json", _PLAN, "-o", _PLANNED]
        # A planned program has its transfers and checkpoints, and perhaps another signature.
        repeatable = options.without(self.flags, "--budget", "--scratchpad", "--donate")
        commands = {
            "run": ["run", PROGRAM, "--check", *self.flags, *self.file_flags, *outputs],
            "compile": ["compile", PROGRAM, *self.flags, *outputs],
            "verify": ["verify", _PLANNED],
            "recompile": ["compile", _PLANNED, *repeatable, "-o", _REPLANNED],
            "rerun": ["run", _REPLANNED, "--check", *self.file_flags],
        }
        return self.trial.berth(*commands[step])

    def _launch_until_it_fits(self, step: str) -> Done:
        """Follows each rightful refusal with the options that its message says will do."""
        done, refusals = self._launch(step), RefusalHistory(self.program)
        for _ in range(_MAX_REFUSALS):
            if done.returncode != DOES_NOT_FIT:
                break
            if (flags := refusals.next_flags(self.flags, done.stderr)) is None:
                break
            self.flags = flags
            self.trial.commands.pop()
            done = self._launch(step)
        return done

    def _remark(self, kind: str, message: str) -> None:
        if kind in self.fatal_remarks:
            self.trial.fail(kind, message)
        self.trial.counts[kind] = 1

    def _judge(self, step: str, done: Done) -> None:
        is_warned = step == "rerun" or NOT_FREED in done.stderr
        may_leak = self.may_keep_buffers or (is_warned and promises.stores_buffers(self.program))
        if done.returncode and not (may_leak and only_leaks(done)):
            self.trial.fail(*failure_of(done))
        if step in ("run", "rerun"):
            if not done.returncode:
                self._judge_checksum(done.stdout.strip())
                self._judge_arrays()
            # Where something is unproven, Berth only warns of a leak.
            if not may_leak and (leak := leak_in(done.stderr)):
                self.trial.fail("leak", f"the program {leak}")
            self._judge_allocations(step, done.stderr)
        if not self.may_keep_buffers:
            if doubt := rest_of_line("(?<=unproven: )", done.stderr):
                self._remark("unproven", doubt)
            if admission := rest_of_line(NOT_FREED, done.stderr):
                self._remark("not-freed", admission)

    def _judge_checksum(self, checksum: str) -> None:
        if checksum != str(self.answer.checksum):
            self.trial.fail(
                "wrong-value", f"the checksum is {checksum}, not {self.answer.checksum}"
            )

    def _judge_arrays(self) -> None:
        for number, array in enumerate(self.answer.arrays, start=1):
            path = self.trial.folder / f"out{number}.npy"
            if not array.is_saved_in(path):
                message = f"result {number} is not what the interpreter computes"
                self.trial.fail("wrong-value", message)
            # A later run must write its own.
            path.unlink()

    def _judge_allocations(self, step: str, stderr: str) -> None:
        """Allows a static program one allocation for each memory space and result."""
        count, spaces = allocations_in(stderr), promises.static_spaces(self.program)
        if count is None:
            self.trial.fail("exit", "the check does not report its allocations")
        if step != "run" or spaces is None or options.level_of(self.flags) == "-O0":
            return
        # Under --io arena, the caller's arena and its copies of the results are counted too.
        if "--io" in self.flags:
            return
        if "--scratchpad" in self.flags:
            spaces.add(1)
        if count > (limit := len(spaces) + len(self.program.main.result_types)):
            self._remark("allocations", f"{count} allocations, where {limit} would do")

    def _judge_sizes(self, done: Done) -> None:
        plan = json.loads((self.trial.folder / _PLAN).read_text())
        for message in sizes.broken_promises(plan, self.flags, done.stderr, self.answer):
            self.trial.fail("size", message)
        self.trial.counts.update(sizes.exercised(plan, self.flags, done.stderr, self.answer))

    def _run_on_threads(self, step: str) -> None:
        trial, is_unplanned = self.trial, step == "stock"
        inputs = [array.contents[0] for _, array in self.program.arguments() if array.contents]
        trial.commands.append(shlex.join(threads.command(_THREADED[step], is_unplanned, inputs)))
        done = threads.run(trial.folder, _THREADED[step], is_unplanned, inputs, trial.timeout)
        trial.counts["threads"] = 1
        if done.returncode:
            trial.fail(*failure_of(done))
        checksum, blocks = done.stdout.split()
        self._judge_checksum(checksum)
        if int(blocks) < 0:
            trial.fail("crash", f"the program frees {-int(blocks)} blocks more than it allocates")
        # Stock bufferization frees nothing, and a global may keep a buffer.
        may_leak = is_unplanned or self.may_keep_buffers or self.berth_admits_leak
        if int(blocks) and not may_leak:
            trial.fail("leak", f"the program leaves {blocks} blocks allocated")
