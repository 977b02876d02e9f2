"""Judges an exit status of 3, and finds the options under which the program can run after all."""

import re
from collections.abc import Sequence

from berth_dev.fuzz.general.checks import options
from berth_dev.fuzz.general.program import promises, tree
from berth_dev.fuzz.messages import first_error, number_in


class RefusalHistory:
    """Follows one program's refusals, each with the options that its message says will do."""

    def __init__(self, program: tree.Program) -> None:
        self.is_static = promises.static_spaces(program) is not None
        self.has_tape = any(isinstance(s, tree.Push | tree.Pop) for s in program.statements())
        self.last_reason = ""

    def next_flags(self, words: Sequence[str], stderr: str) -> list[str] | None:
        """Returns None if the manual rules the refusal out, or the last one named too little."""
        error = first_error(stderr)
        for flag, reason in (
            ("--budget", "the least arena reached is # byte"),
            ("--scratchpad", "needs the least, # byte"),
            ("--scratchpad", "need # byte"),
        ):
            if (size := number_in(reason, stderr)) is not None:
                is_new = reason != self.last_reason and size > (options.limit_of(words, flag) or 0)
                self.last_reason = reason
                return [*options.without(words, flag), flag, str(size)] if is_new else None
        self.last_reason = ""
        if re.search("any budget|replayed", error) and "--budget" in words:
            is_allowed = self.has_tape if "replayed" in error else not self.is_static
            return options.without(words, "--budget") if is_allowed else None
        if "is unbounded" in error and "--scratchpad" in words and not self.is_static:
            return options.without(words, "--scratchpad")
        return None
