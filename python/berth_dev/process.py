"""Runs other programs, and measures what they cost."""

import os
import re
import resource
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path | int]
Done = subprocess.CompletedProcess[str]


class Failure(Exception):
    """A step gave no result. The message says why, and is meant for the user."""


def run(
    command: Command,
    folder: Path | None = None,
    *,
    timeout: float | None = None,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
) -> Done:
    """Returns the exit status and the output. `environment` adds to that of this process.

    Raises subprocess.TimeoutExpired, and Failure if the program cannot be started.
    """
    try:
        return subprocess.run(
            list(map(str, command)),
            cwd=folder,
            timeout=timeout,
            input=stdin,
            env={**os.environ, **environment} if environment else None,
            capture_output=True,
            errors="replace",
        )
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error


def output(command: Command, *, timeout: float | None = None, stdin: str = "") -> str:
    """Returns the standard output of a command that succeeds, and raises Failure otherwise."""
    name = Path(str(command[0])).name
    try:
        done = run(command, timeout=timeout, stdin=stdin)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{name}: no end after {timeout:g} s") from error
    if done.returncode:
        raise Failure(f"{name}: {error_line(done.stderr)[:300] or f'status {done.returncode}'}")
    return done.stdout


def error_line(stderr: str) -> str:
    """Returns the first line that reports an error, or else the first line."""
    lines = stderr.splitlines() or [""]
    return next((line for line in lines if re.search(r"error\b|Assertion", line, re.I)), lines[0])


@dataclass(frozen=True, order=True)
class Usage:
    """What a process and its children cost."""

    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int
    status: int
    """The exit status, or minus the signal that ended it."""


def measure(
    command: Command,
    *,
    cpu_limit: int | None = None,
    wall_limit: float | None = None,
    stdin: IO[str] | int = subprocess.DEVNULL,
    stdout: IO[str] | int = subprocess.DEVNULL,
    stderr: IO[str] | int = subprocess.DEVNULL,
) -> Usage:
    """Runs a command, and kills it at either limit, in seconds."""
    start = time.perf_counter()
    try:
        child = subprocess.Popen(list(map(str, command)), stdin=stdin, stdout=stdout, stderr=stderr)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if cpu_limit:
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (cpu_limit, cpu_limit))
    timer = threading.Timer(wall_limit or 0, child.kill)
    if wall_limit:
        timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    finally:
        timer.cancel()
    wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    return Usage(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024, child.returncode)
