"""Shrinks a failing program by greedy edits, whatever its representation.

Each simplification lists edits of the present program. An edit that keeps the program failing is
kept, and the search goes on from the same place in the new list, so that the edits which were
refused come up again only in the next round. It ends with a round that keeps none.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

Program = TypeVar("Program")

Edit = Callable[[], Program | None]
"""Returns a simpler program, or None if that would be invalid. Listing edits must cost little."""
Simplification = Callable[[Program], Iterable[Edit[Program]]]


def reduce(
    program: Program,
    simplifications: Sequence[Simplification[Program]],
    text_of: Callable[[Program], str],
    still_fails: Callable[[Program], bool],
    seconds: float,
) -> Program:
    """Returns the last program that `still_fails` has accepted. No text is tried twice."""
    deadline, tried = time.monotonic() + seconds, {text_of(program)}

    def first_kept(edits: Iterable[Edit[Program]], start: int) -> tuple[int, Program] | None:
        for number, edit in islice(enumerate(edits), start, None):
            if time.monotonic() >= deadline:
                break
            candidate = edit()
            if candidate is not None and (text := text_of(candidate)) not in tried:
                tried.add(text)
                if still_fails(candidate):
                    return number, candidate
        return None

    while True:
        before = program
        for edits_of in simplifications:
            start = 0
            while kept := first_kept(edits_of(program), start):
                start, program = kept
        if program is before:
            return program
