"""Mutations of where a buffer lies: its offset, its arena's size, its slot or its slice."""

import re
from collections.abc import Iterator
from random import Random

from berth_dev.fuzz.mutations.listing import LineEdit, ListedOp, Listing, Mutants, rewrite


def placed(listing: Listing) -> list[ListedOp]:
    return [view for view in listing.named("memref.view") if view.has("buffer")]


def _alignment(view: ListedOp) -> int:
    found = re.search(r"berth\.alignment = (\d+)", view.text)
    return int(found[1]) if found else 1


def _put_at(view: ListedOp, offset: int) -> list[LineEdit]:
    constant = f"%mutant = arith.constant {offset} : index"
    return [rewrite(view, constant, view.with_operand(1, "%mutant"))]


def _shift(view: ListedOp, step: int) -> Mutants:
    offset = view.constant(view.operands[1])
    if offset is not None and offset + step >= 0:
        yield _put_at(view, offset + step)
    elif offset is None:
        constant = f"%step = arith.constant {step} : index"
        moved = f"%mutant = arith.addi {view.operands[1]}, %step : index"
        yield [rewrite(view, constant, moved, view.with_operand(1, "%mutant"))]


def _arena(view: ListedOp) -> tuple[ListedOp, str]:
    function = next(op for op in view.lineage() if op.name == "func.func")
    return view.maker(view.operands[0]) or function, view.operands[0]


def start_of(view: ListedOp) -> tuple[tuple[ListedOp, str], int | str]:
    """Returns a key that is equal for buffers that start at the same byte."""
    offset = view.constant(view.operands[1])
    return _arena(view), view.operands[1] if offset is None else offset


def onto_neighbour(listing: Listing, random: Random) -> Mutants:
    views = placed(listing)
    for index, view in enumerate(views):
        near = views[max(index - 3, 0) : index + 4]
        for other in (other for other in near if _arena(other) == _arena(view)):
            offset = other.constant(other.operands[1])
            if offset is not None and offset != view.constant(view.operands[1]):
                yield _put_at(view, offset)
            elif offset is None and other.operands[1] != view.operands[1] and view.sees(other):
                yield [rewrite(view, view.with_operand(1, other.operands[1]))]


def nudged(listing: Listing, random: Random) -> Mutants:
    """Moves a view a little.

    The view stays aligned, so that only an overlap or a bound can show the fault.
    """
    for view in placed(listing):
        yield from _shift(view, _alignment(view) * random.choice((-2, -1, -1, 1, 1, 2)))


def misaligned(listing: Listing, random: Random) -> Mutants:
    for view in placed(listing):
        if _alignment(view) > 1:
            yield from _shift(view, random.choice((1, _alignment(view) // 2)))


def past_end(listing: Listing, random: Random) -> Mutants:
    for view in placed(listing):
        if size := re.search(r"} : memref<(\d+)xi8", view.text):
            yield _put_at(view, int(size[1]) - int(size[1]) % -_alignment(view))


def _retype(arena: ListedOp, old: str, new: str) -> list[LineEdit] | None:
    """Returns the edits that change an arena's type, or None if the arena goes somewhere that needs
    the old type."""
    edits = [rewrite(arena, arena.text.replace(old, new))]
    for user in arena.users:
        if user.name == "memref.memory_space_cast" and (more := _retype(user, old, new)):
            edits += more
        elif user.name in ("memref.view", "memref.dealloc"):
            edits.append(rewrite(user, user.text.replace(old, new, 1)))
        else:
            return None
    return edits


def arena_shrunk(listing: Listing, random: Random) -> Mutants:
    for arena in (op for op in listing.named("memref.alloc") if op.has("arena")):
        if arena.operands:
            two = "%two = arith.constant 2 : index"
            half = f"%mutant = arith.divui {arena.operands[0]}, %two : index"
            yield [rewrite(arena, two, half, arena.with_operand(0, "%mutant"))]
        elif (found := re.search(r"memref<(\d+)xi8", arena.text)) and (size := int(found[1])):
            less = random.choice((size - 1, max(size - 64, 0), size // 2))
            if edits := _retype(arena, found[0], f"memref<{less}xi8"):
                yield edits


def _slot_choices(listing: Listing) -> Iterator[ListedOp]:
    for select in listing.named("arith.select"):
        if (slot := select.maker(select.operands[1])) and slot.has("slot"):
            yield select


def slot_fixed(listing: Listing, random: Random) -> Mutants:
    for select in _slot_choices(listing):
        constant = f"%mutant = arith.constant {random.choice(('true', 'false'))}"
        yield [rewrite(select, constant, select.with_operand(0, "%mutant"))]


def slot_repeated(listing: Listing, random: Random) -> Mutants:
    for select in _slot_choices(listing):
        yield [rewrite(select, select.with_operand(2, select.operands[1]))]


def slice_shared(listing: Listing, random: Random) -> Mutants:
    for view in listing.named("memref.view"):
        if view.has("instance") and view.constant(view.operands[1]) is None:
            yield _put_at(view, 0)
