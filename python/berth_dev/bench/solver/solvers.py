"""Runs each solver as a process, and has `berth verify` check what it wrote."""

import hashlib
import os
import re
import signal
from dataclasses import dataclass
from pathlib import Path

from berth_dev import process
from berth_dev.bench.environments import install_packages
from berth_dev.process import Failure

OMNIMALLOC = "omnimalloc==1.0.0"

# The peers can run far past their own time limits.
GRACE_SECONDS = 10


@dataclass
class Run:
    cpu: float
    wall: float
    peak_bytes: int
    # The rest is 0 or empty if the solver wrote no packing.
    height: int = 0
    max_load: int = 0
    digest: str = ""


class Solvers:
    def __init__(self, build: Path, scratch: Path, minimalloc: Path | None) -> None:
        self.build = build
        self.bin = build / "bin"
        self.scratch = scratch
        self.minimalloc_path = minimalloc.resolve() if minimalloc else None
        self.omnimalloc_python: Path | None = None
        self.output = scratch / "solved.out"
        self.log = scratch / "log"

    def install_omnimalloc(self) -> None:
        self.omnimalloc_python = install_packages(self.build / "venv-omnimalloc", [[OMNIMALLOC]])

    def berth(self, problem: Path, *flags: str) -> Run:
        return self._run([self.bin / "berth", "solve", problem, *flags], {0, 3})

    def greedy(self, problem: Path) -> Run:
        return self._run([self.bin / "berth-solver-csv", "greedy"], {0, 3}, stdin=problem)

    def minimalloc(self, problem: Path, capacity: int, seconds: float) -> Run | None:
        if not self.minimalloc_path:
            return None
        flags = [f"--input={problem}", f"--capacity={capacity}", f"--timeout={seconds}s"]
        command: list[str | Path] = [self.minimalloc_path, *flags, "--output=/dev/stdout"]
        return self._run(command, {0, 1}, seconds=seconds)

    def supermalloc(self, problem: Path, capacity: int | None, seconds: float) -> Run | None:
        """Runs SuperMalloc.

        The time is that of the solve alone, without Python's start or the files.
        """
        with problem.open("rb") as file:
            if not self.omnimalloc_python or file.readline().strip() != b"id,lower,upper,size":
                return None
        script = Path(__file__).with_name("supermalloc.py")
        command: list[str | Path] = [self.omnimalloc_python, script, str(seconds)]
        bound = [] if capacity is None else [str(capacity)]
        run = self._run([*command, *bound], {0}, stdin=problem, seconds=3 * seconds)
        if reported := re.search(r"^cpu (\S+)$", self.log.read_text(), re.MULTILINE):
            run.cpu = float(reported[1])
        return run

    def _run(
        self,
        command: list[str | Path],
        statuses: set[int],
        stdin: Path = Path(os.devnull),
        seconds: float | None = None,
    ) -> Run:
        limit = None if seconds is None else seconds + GRACE_SECONDS
        with stdin.open() as source, self.output.open("w") as out, self.log.open("w") as log:
            usage = process.measure(command, wall_limit=limit, stdin=source, stdout=out, stderr=log)
        stopped = limit is not None and usage.status == -signal.SIGKILL
        if usage.status not in statuses and not stopped:
            log_text = self.log.read_text(errors="replace").strip()
            raise Failure(f"{command[0]} exited with {usage.status}: {log_text}")
        run = Run(usage.cpu_seconds, usage.wall_seconds, usage.peak_bytes)
        if usage.status == 0 and self.output.stat().st_size > 0:
            self._verify(command[0], run)
        return run

    def _verify(self, solver: str | Path, run: Run) -> None:
        verdict = process.run([self.bin / "berth", "verify", self.output])
        found = re.search(r"height (\d+) bytes? max load (\d+)", verdict.stderr.replace(",", ""))
        if verdict.returncode != 0 or not found:
            raise Failure(f"{solver} wrote a wrong packing: {verdict.stderr.strip()}")
        run.height, run.max_load = int(found[1]), int(found[2])
        with self.output.open("rb") as file:
            run.digest = hashlib.file_digest(file, "sha256").hexdigest()
