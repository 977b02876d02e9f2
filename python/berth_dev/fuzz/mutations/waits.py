"""Mutations of the waits for transfers."""

import re
from random import Random

from berth_dev.fuzz.mutations.listing import Listing, Mutants, erase, rewrite


def dropped(listing: Listing, random: Random) -> Mutants:
    return ([erase(wait)] for wait in listing.named("memref.dma_wait"))


def late(listing: Listing, random: Random) -> Mutants:
    for wait in listing.named("memref.dma_wait"):
        after = wait.block[wait.index + 1 :]
        places = [
            place
            for passed, place in zip(after, after[1:], strict=False)
            if any("memref<" in op.text and op.name != wait.name for op in passed.walk())
        ]
        if places:
            yield listing.move_before(wait, random.choice(places[:4]))


def for_another(listing: Listing, random: Random) -> Mutants:
    """Makes a wait name the next element of its tag."""
    for wait in listing.named("memref.dma_wait"):
        found = re.search(r"memref<(\d+)xi32", wait.text)
        if found and int(found[1]) > 1:
            lines = (
                "%one = arith.constant 1 : index",
                f"%count = arith.constant {found[1]} : index",
                f"%next = arith.addi {wait.operands[1]}, %one : index",
                "%mutant = arith.remui %next, %count : index",
            )
            yield [rewrite(wait, *lines, wait.with_operand(1, "%mutant"))]
