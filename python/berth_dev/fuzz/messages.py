"""Reads what Berth's exit status and standard error say."""

import re

from berth_dev.process import Done, error_line

DOES_NOT_FIT = 3
NOT_FREED = "does not free"


def first_error(stderr: str) -> str:
    """Returns the first error's message, without its location."""
    return error_line(stderr).split("error: ", 1)[-1][:200]


def failure_of(done: Done) -> tuple[str, str]:
    """Returns the kind of fault that a failed command shows, and its message."""
    error = first_error(done.stderr)
    if done.returncode < 0:
        return "crash", f"signal {-done.returncode}"
    if done.returncode == DOES_NOT_FIT:
        return "refused", error
    if "crashed" in error or done.returncode > DOES_NOT_FIT:
        return "crash", error or f"status {done.returncode}"
    if "differs from" in error:
        return "wrong-value", error
    if leak_in(error) or re.search(r"\bleaks\b", error):
        return "leak", error
    return "exit", error or f"status {done.returncode}"


def number_in(pattern: str, text: str) -> int | None:
    """Returns the number that stands where the pattern has `#`."""
    found = re.search(pattern.replace("#", r"([\d,]+)"), text, re.MULTILINE)
    return int(found[1].replace(",", "")) if found else None


def rest_of_line(pattern: str, text: str) -> str:
    """Returns the first match of the pattern with the rest of its line, or nothing."""
    found = re.search(f"{pattern}.*", text)
    return found[0] if found else ""


def leak_in(stderr: str) -> str:
    return rest_of_line(r"leaves [\d,]+ bytes? allocated", stderr)


def only_leaks(done: Done) -> bool:
    """Returns whether a checked run passes, or would but for a leak."""
    errors = [line for line in done.stderr.splitlines() if "error: " in line]
    leaks = any(map(leak_in, errors)) and all(leak_in(e) or "check failed" in e for e in errors)
    return done.returncode == 0 or done.returncode == 1 and leaks


def allocations_in(stderr: str) -> int | None:
    return number_in("^planned .* in # allocation", stderr)


def least_peak_in(stderr: str) -> int | None:
    """Returns the fewest bytes that the planned program's peak, which is rounded, may stand for."""
    found = re.search(r"^planned +([\d.]+) (B|KiB|MiB|GiB) at the peak", stderr, re.MULTILINE)
    if not found:
        return None
    unit = 1024 ** ("B", "KiB", "MiB", "GiB").index(found[2])
    return int(found[1]) if unit == 1 else int((float(found[1]) - 0.005) * unit)


def without_particulars(message: str) -> str:
    """Returns the message without the types, names and numbers that reduction changes."""
    text = re.sub(r"(memref|tensor|!berth\.\w+)<.*>|@\w+|%\w+|-?\d[\d,.]*", "_", message)
    return re.sub(r"\b(byte|block|allocation|element|space)s\b", r"\1", text)
